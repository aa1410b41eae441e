/* A name gives itself away by its shape (quotes, digits, slashes, underscores, inner capitals) or,
 * if it is a plain word, by its place: after "variable", before "is not defined", alone between
 * colons. Masking a word of the fixed wording costs little, as it is masked in every instance;
 * keeping a name splits a pattern. So a doubtful word is masked. */
#include "mine/fingerprint_mask.h"

enum { MAX_TOKENS = 96, MAX_WORD_BYTES = 24, MAX_STATUS_DIGITS = 5 };

typedef enum {
    WORDING = 1 << 0,
    LEVEL = 1 << 1,
    BEFORE_NAME = 1 << 2,
    PREPOSITION = 1 << 3,
    BEFORE_STATUS = 1 << 4,
    NEAR_HTTP_STATUS = 1 << 5,
    BEFORE_SYMBOL = 1 << 6,
    STARTS_PHRASE = 1 << 7,
} Role;

struct TmVocabulary {
    GHashTable *roles; /* of lower-case words */
    char **after_name; /* phrases */
};

typedef struct {
    TmText before, core, after; /* the punctuation around a word, or around a quotation */
    gboolean quoted, subject;
    guint roles;
} Token;

typedef struct {
    Token tokens[MAX_TOKENS];
    guint count;
    const char *end;
} Sentence;

static void add_role(TmVocabulary *vocabulary, char *word, guint role) {
    role |= GPOINTER_TO_UINT(g_hash_table_lookup(vocabulary->roles, word));
    g_hash_table_insert(vocabulary->roles, word, GUINT_TO_POINTER(role));
}

TmVocabulary *tm_vocabulary_new(const TmJson *lists) {
    static const struct {
        const char *name;
        guint role;
    } kinds[] = {
        {"wording", WORDING},
        {"levels", LEVEL | WORDING},
        {"before_name", BEFORE_NAME},
        {"prepositions", PREPOSITION | WORDING},
        {"before_status", BEFORE_STATUS | WORDING},
        {"near_http_status", NEAR_HTTP_STATUS},
        {"before_symbol", BEFORE_SYMBOL | WORDING},
    };
    TmVocabulary *vocabulary = g_new0(TmVocabulary, 1);
    vocabulary->roles = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autofree char **words = g_strsplit(tm_json_string(lists, kinds[i].name), " ", 0);
        for (char **word = words; *word; word++) add_role(vocabulary, *word, kinds[i].role);
    }
    vocabulary->after_name = g_strsplit(tm_json_string(lists, "after_name"), ", ", 0);
    for (char **phrase = vocabulary->after_name; *phrase; phrase++)
        add_role(vocabulary, g_strndup(*phrase, strcspn(*phrase, " ")), STARTS_PHRASE);
    return vocabulary;
}

void tm_vocabulary_free(TmVocabulary *vocabulary) {
    if (!vocabulary) return;
    g_hash_table_unref(vocabulary->roles);
    g_strfreev(vocabulary->after_name);
    g_free(vocabulary);
}

/* A compound such as "non-zero" or "HTTP/1.1" has the roles of its first part. */
static guint roles_of(const TmVocabulary *vocabulary, TmText word) {
    char lower[MAX_WORD_BYTES + 1];
    gsize length = 0;
    for (; length < word.length && word.data[length] != '-' && word.data[length] != '/'; length++) {
        char letter = word.data[length];
        if (length == MAX_WORD_BYTES) return 0;
        lower[length] = (char)(g_ascii_isupper(letter) ? letter - 'A' + 'a' : letter);
    }
    lower[length] = '\0';
    guint roles = GPOINTER_TO_UINT(g_hash_table_lookup(vocabulary->roles, lower));
    return length < word.length ? roles & (WORDING | NEAR_HTTP_STATUS) : roles;
}

/* Splitting into tokens */

static gboolean is_quote(char c) {
    return c == '\'' || c == '"' || c == '`';
}

static gboolean is_opener(char c) {
    return c == '(' || c == '[' || c == '{' || c == '<';
}

static gboolean is_closer(char c) {
    return c == ')' || c == ']' || c == '}' || c == '>' || c == ':' || c == ',' || c == ';' ||
           c == '.' || c == '!' || c == '?';
}

static TmText between(const char *start, const char *end) {
    return tm_text_of(start, end - start);
}

static gboolean holds(TmText text, char c) {
    for (gsize i = 0; i < text.length; i++)
        if (text.data[i] == c) return TRUE;
    return FALSE;
}

/* Just past the quote that closes the one at `open`, or NULL. It ends a word, and is outside any
 * square brackets, as in Command '['a', 'b']'. */
static const char *quotation_end(const char *open, const char *end) {
    const char *first = NULL;
    int depth = 0;
    for (const char *at = open + 1; at < end; at++) {
        depth += (*at == '[') - (*at == ']');
        gboolean closes = *at == *open || (*open == '`' && *at == '\'');
        if (!closes || (at + 1 < end && g_ascii_isalnum(at[1]))) continue;
        if (depth <= 0 || at == open + 2) return at + 1;
        if (!first) first = at + 1;
    }
    return first;
}

/* Reads the token at `at`, which is no space, and returns its end. */
static const char *read_token(const char *at, const char *end, Token *token) {
    const char *start = at;
    while (at < end && is_opener(*at)) at++;
    const char *core = at, *least = at;
    *token = (Token){.before = between(start, core)};
    while (at < end && !g_ascii_isspace(*at)) {
        gboolean opens = is_quote(*at) && (at == core || !g_ascii_isalnum(at[-1]));
        const char *closed = opens ? quotation_end(at, end) : NULL;
        if (closed) least = closed;
        token->quoted |= closed != NULL;
        at = closed ? closed : at + 1;
    }
    const char *core_end = at;
    while (core_end > least && is_closer(core_end[-1])) core_end--;
    /* The brackets of a call or an index belong to the name. */
    TmText word = between(core, core_end);
    while (core_end < at &&
           ((*core_end == ')' && holds(word, '(')) || (*core_end == ']' && holds(word, '[')) ||
            (*core_end == '>' && holds(word, '<'))))
        core_end++;
    token->core = between(core, core_end);
    token->after = between(core_end, at);
    return at;
}

static void split(const TmVocabulary *vocabulary, TmText message, TmText subject, Sentence *out) {
    out->count = 0;
    out->end = message.data + message.length;
    for (const char *at = message.data; at < out->end;) {
        if (g_ascii_isspace(*at)) {
            at++;
            continue;
        }
        /* The end of a very long message says more than its middle. */
        Token *token = &out->tokens[out->count < MAX_TOKENS ? out->count++ : MAX_TOKENS - 1];
        const char *start = at;
        at = read_token(at, out->end, token);
        token->subject =
            subject.length && subject.data < at && start < subject.data + subject.length;
        if (!token->quoted) token->roles = roles_of(vocabulary, token->core);
    }
}

/* Shapes */

static gboolean ends_with(TmText text, const char *suffix) {
    gsize length = strlen(suffix);
    return text.length >= length && memcmp(text.data + text.length - length, suffix, length) == 0;
}

static gsize span(TmText text, gsize from, guint16 kinds) {
    while (from < text.length && g_ascii_table[(guchar)text.data[from]] & kinds) from++;
    return from;
}

/* "word", "Word", "WORD", "can't", "type(s)", "I/O", and "non-zero" if its first part is wording.
 */
static gboolean is_plain(const Token *token) {
    TmText word = token->core;
    gsize at = span(word, 0, G_ASCII_UPPER);
    if (at <= 1) at = span(word, at, G_ASCII_LOWER);
    if (at == 0 || at == word.length) return at > 0;
    TmText rest = tm_text_of(word.data + at, word.length - at);
    if (tm_text_is(rest, "(s)") || tm_text_is(rest, "/O") || tm_text_is(rest, "/output"))
        return TRUE;
    if (rest.data[0] == '\'') return span(rest, 1, G_ASCII_LOWER) == rest.length;
    if (!(token->roles & WORDING)) return FALSE;
    while (at < word.length && word.data[at] == '-') at = span(word, at + 1, G_ASCII_ALPHA);
    return at == word.length;
}

/* The last part of a qualified name such as java.io.IOException or Errno::ENOENT, else nothing. */
static TmText unqualified(TmText word) {
    gsize start = 0;
    for (gsize i = 0; i < word.length; i++) {
        char c = word.data[i];
        if (c == '.' || c == ':' || c == '\\' || c == '$')
            start = i + 1;
        else if (!g_ascii_isalnum(c) && c != '_')
            return tm_text("");
    }
    return tm_text_of(word.data + start, word.length - start);
}

/* E0308, TS2322, ORA-00942, error[E0308]; ERR_REQUIRE_ESM; -Werror=format. */
static gboolean is_code(const Token *token, const Token *previous) {
    TmText word = token->core;
    if (tm_text_starts(word, "ERR_") || tm_text_starts(word, "error[")) return TRUE;
    if (tm_text_starts(word, "SQLSTATE") || tm_text_starts(word, "-W")) return TRUE;
    gsize letters = span(word, 0, G_ASCII_UPPER);
    gsize digits = letters + (letters < word.length && word.data[letters] == '-');
    if (!letters || word.length < digits + 3 || span(word, digits, G_ASCII_DIGIT) < word.length)
        return FALSE;
    return !previous || (previous->roles & (LEVEL | BEFORE_STATUS) && !previous->after.length) ||
           (token->before.length && token->after.length);
}

static gboolean is_status(const Sentence *sentence, guint i) {
    const Token *token = &sentence->tokens[i];
    TmText word = token->core;
    gsize sign = word.data[0] == '-';
    if (word.length > MAX_STATUS_DIGITS || span(word, sign, G_ASCII_DIGIT) < word.length)
        return FALSE;
    const Token *previous = i ? token - 1 : NULL;
    if (previous && previous->roles & BEFORE_STATUS &&
        !(previous->roles & LEVEL && previous->after.length))
        return TRUE;
    if (word.length != 3 || (word.data[0] != '4' && word.data[0] != '5')) return FALSE;
    return (previous && previous->roles & NEAR_HTTP_STATUS) ||
           (i + 1 < sentence->count && token[1].roles & NEAR_HTTP_STATUS &&
            g_ascii_isupper(token[1].core.data[0]) && !holds(token->after, ':'));
}

/* Places */

static gboolean ends_clause(const Sentence *sentence, guint i) {
    return i + 1 == sentence->count || holds(sentence->tokens[i].after, ':');
}

static gboolean phrase_follows(const TmVocabulary *vocabulary, const Sentence *sentence, guint i) {
    if (ends_clause(sentence, i) || !(sentence->tokens[i + 1].roles & STARTS_PHRASE)) return FALSE;
    TmText rest = between(sentence->tokens[i + 1].core.data, sentence->end);
    for (char **phrase = vocabulary->after_name; *phrase; phrase++) {
        gsize length = strlen(*phrase);
        if (tm_text_starts(rest, *phrase) && span(rest, length, G_ASCII_ALPHA) == length)
            return TRUE;
    }
    return FALSE;
}

static gboolean names_an_error(const Token *token) {
    return token->roles & LEVEL || ends_with(token->core, "Error") ||
           ends_with(token->core, "Exception");
}

static gboolean stands_as_name(const TmVocabulary *vocabulary, const Sentence *sentence, guint i) {
    const Token *token = &sentence->tokens[i];
    if (token->roles & WORDING) return FALSE;
    gboolean noun = (token->roles & BEFORE_NAME) != 0, last = ends_clause(sentence, i);
    if (!noun && phrase_follows(vocabulary, sentence, i)) return TRUE;
    if (i == 0) return FALSE;
    const Token *previous = token - 1;
    if (ends_clause(sentence, i - 1)) {
        if (last) return i + 1 < sentence->count || !names_an_error(previous);
        return !noun && token[1].before.length; /* "no such column: total (1)" */
    }
    if (token->before.length && token->after.length) return TRUE;
    if (noun) return FALSE;
    if (previous->roles & BEFORE_NAME && !previous->after.length) return TRUE;
    return previous->roles & PREPOSITION && (last || token->after.length);
}

/* What is left of a token; no data if it is masked. */
static TmText kept_of(const TmVocabulary *vocabulary, const Sentence *sentence, guint i,
                      gboolean prose) {
    const Token *token = &sentence->tokens[i], *previous = i ? token - 1 : NULL;
    TmText word = token->core, masked = {0};
    if (token->quoted) {
        gboolean symbol = word.length > 2 && span(word, 0, G_ASCII_PUNCT) == word.length;
        return symbol && previous && previous->roles & BEFORE_SYMBOL
                   ? tm_text_of(word.data + 1, word.length - 2)
                   : masked;
    }
    if (span(word, 0, G_ASCII_PUNCT) == word.length) return holds(word, '/') ? masked : word;
    gboolean heads = holds(token->after, ':') && (!previous || names_an_error(previous));
    TmText type = unqualified(word);
    if (type.length && g_ascii_isupper(type.data[0]) &&
        (ends_with(type, "Error") || ends_with(type, "Exception") ||
         (heads && !previous && !holds(type, '_'))))
        return type;
    if (is_plain(token)) return !prose && stands_as_name(vocabulary, sentence, i) ? masked : word;
    if (is_code(token, previous) || is_status(sentence, i)) return word;
    return masked;
}

/* Writing */

typedef struct {
    TmLine *line;
    gsize after_mask; /* where the last * ends, if only punctuation has followed; else 0 */
} Writer;

static void write_token(Writer *writer, const Token *token, TmText kept) {
    TmLine *line = writer->line;
    if (!kept.data && !line->length) return; /* a place or a program's path before the message */
    if (!kept.data && writer->after_mask) {
        /* Lists and command lines of any length are one mask. */
        line->length = writer->after_mask;
    } else {
        if (line->length) tm_line_append(line, tm_text(" "));
        if (kept.data) tm_line_append(line, token->before);
        gboolean requoted = kept.data && token->quoted && !token->subject;
        if (requoted) tm_line_append(line, tm_text("'"));
        tm_line_append(line, kept.data ? kept : tm_text("*"));
        if (requoted) tm_line_append(line, tm_text("'"));
        if (!kept.data)
            writer->after_mask = line->length;
        else if (token->quoted || span(kept, 0, G_ASCII_PUNCT) < kept.length)
            writer->after_mask = 0;
    }
    for (gsize i = 0; i < token->after.length; i++) {
        /* A mask swallows the brackets that it opened. */
        gboolean bracket = strchr(")]}>", token->after.data[i]) != NULL;
        if (!kept.data && bracket &&
            !(i == 0 && !token->before.length && holds(tm_line_text(line), '(')))
            continue;
        tm_line_append(line, tm_text_of(token->after.data + i, 1));
    }
}

void tm_mask(const TmVocabulary *vocabulary, TmText message, TmMaskOptions options, TmLine *out) {
    Sentence sentence;
    split(vocabulary, message, options.subject, &sentence);
    Writer writer = {out, 0};
    out->length = 0;
    for (guint i = 0; i < sentence.count; i++) {
        Token token = sentence.tokens[i];
        if (!token.subject) {
            write_token(&writer, &token, kept_of(vocabulary, &sentence, i, options.prose));
            continue;
        }
        while (i + 1 < sentence.count && sentence.tokens[i + 1].subject)
            token.after = sentence.tokens[++i].after;
        write_token(&writer, &token, options.instead ? tm_text(options.instead) : options.subject);
    }
    while (out->length && holds(tm_text(".:;,! "), out->data[out->length - 1])) out->length--;
}
