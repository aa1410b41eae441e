#include "mine/fingerprint_words.h"

enum { MAX_WORD_BYTES = 24 };

struct TmVocabulary {
    GHashTable *roles; /* of lower-case words */
    char **after_name; /* phrases */
};

static void add_role(TmVocabulary *vocabulary, char *word, guint role) {
    role |= GPOINTER_TO_UINT(g_hash_table_lookup(vocabulary->roles, word));
    g_hash_table_insert(vocabulary->roles, word, GUINT_TO_POINTER(role));
}

TmVocabulary *tm_vocabulary_new(const TmJson *lists) {
    static const struct {
        const char *name;
        guint role;
    } kinds[] = {
        {"wording", TM_WORD_WORDING},
        {"wording_or_name", TM_WORD_WORDING | TM_WORD_MAYBE_NAME},
        {"levels", TM_WORD_LEVEL | TM_WORD_WORDING},
        {"kinds", TM_WORD_KIND | TM_WORD_BEFORE_NAME},
        {"before_name", TM_WORD_BEFORE_NAME},
        {"prepositions", TM_WORD_PREPOSITION | TM_WORD_WORDING},
        {"before_status", TM_WORD_BEFORE_STATUS | TM_WORD_WORDING},
        {"near_http_status", TM_WORD_NEAR_HTTP_STATUS},
        {"before_symbol", TM_WORD_BEFORE_SYMBOL | TM_WORD_WORDING},
    };
    TmVocabulary *vocabulary = g_new0(TmVocabulary, 1);
    vocabulary->roles = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autofree char **words = g_strsplit(tm_json_string(lists, kinds[i].name), " ", 0);
        for (char **word = words; *word; word++) add_role(vocabulary, *word, kinds[i].role);
    }
    vocabulary->after_name = g_strsplit(tm_json_string(lists, "after_name"), ", ", 0);
    for (char **phrase = vocabulary->after_name; *phrase; phrase++)
        add_role(vocabulary, g_strndup(*phrase, strcspn(*phrase, " ")), TM_WORD_AFTER_NAME);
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
    return length < word.length ? roles & (TM_WORD_WORDING | TM_WORD_NEAR_HTTP_STATUS) : roles;
}

static gboolean is_opener(char c) {
    return c == '(' || c == '[' || c == '{' || c == '<';
}

static gboolean is_closer(char c) {
    return c == ')' || c == ']' || c == '}' || c == '>' || c == ':' || c == ',' || c == ';' ||
           c == '.' || c == '!' || c == '?';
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
static const char *read_token(const char *at, const char *end, TmToken *token) {
    const char *start = at;
    while (at < end && is_opener(*at)) at++;
    const char *core = at, *least = at;
    *token = (TmToken){.before = tm_text_between(start, core)};
    while (at < end && !g_ascii_isspace(*at)) {
        gboolean opens = tm_is_quote(*at) && (at == core || !g_ascii_isalnum(at[-1]));
        const char *closed = opens ? quotation_end(at, end) : NULL;
        if (closed) least = closed;
        token->quoted |= closed != NULL;
        at = closed ? closed : at + 1;
    }
    const char *core_end = at;
    while (core_end > least && is_closer(core_end[-1])) core_end--;
    /* The brackets of a call or an index belong to the name. */
    TmText word = tm_text_between(core, core_end);
    while (core_end < at && ((*core_end == ')' && tm_word_holds(word, '(')) ||
                             (*core_end == ']' && tm_word_holds(word, '[')) ||
                             (*core_end == '>' && tm_word_holds(word, '<'))))
        core_end++;
    token->core = tm_text_between(core, core_end);
    token->after = tm_text_between(core_end, at);
    return at;
}

static gboolean starts_phrase(const TmVocabulary *vocabulary, TmText rest) {
    for (char **phrase = vocabulary->after_name; *phrase; phrase++) {
        if ((rest.data[0] | ' ') != **phrase) continue; /* in either case */
        TmText others = tm_text_of(rest.data + 1, rest.length - 1);
        gsize length = strlen(*phrase);
        if (tm_text_starts(others, *phrase + 1) &&
            tm_word_span(rest, length, G_ASCII_ALPHA) == length)
            return TRUE;
    }
    return FALSE;
}

void tm_sentence_split(const TmVocabulary *vocabulary, TmText message, TmText subject,
                       TmSentence *out) {
    out->count = 0;
    for (const char *at = message.data, *end = at + message.length; at < end;) {
        if (g_ascii_isspace(*at)) {
            at++;
            continue;
        }
        if (out->count < TM_SENTENCE_MAX_TOKENS) out->count++;
        TmToken *token = &out->tokens[out->count - 1];
        const char *start = at;
        at = read_token(at, end, token);
        token->subject =
            subject.length && subject.data < at && start < subject.data + subject.length;
        if (!token->quoted) token->roles = roles_of(vocabulary, token->core);
        if (token->roles & TM_WORD_AFTER_NAME &&
            !starts_phrase(vocabulary, tm_text_between(token->core.data, end)))
            token->roles &= ~TM_WORD_AFTER_NAME;
    }
}
