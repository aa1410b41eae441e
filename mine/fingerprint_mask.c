/* A name gives itself away by its shape (quotes, digits, slashes, underscores, inner capitals) or,
 * if it is a plain word, by its place: after "variable", before "is not defined", alone between
 * colons. Masking a word of the fixed wording costs little, as it is masked in every instance;
 * keeping a name splits a pattern. So a doubtful word is masked. */
#include "mine/fingerprint_mask.h"

enum { MAX_STATUS_DIGITS = 5 };

/* A token among its neighbours, which are `nothing` past either end. */
typedef struct {
    const TmToken *earlier, *previous, *token, *next;
} Place;

static const TmToken nothing = {.core = {"", 0}};

/* Shapes */

/* "word", "Word", "WORD", "can't", "type(s)", "I/O", and "CMake" or "non-zero" if it starts as
 * wording. */
static gboolean is_plain(const TmToken *token) {
    TmText word = token->core;
    gsize at = tm_word_span(word, 0, G_ASCII_UPPER);
    if (at <= 1) at = tm_word_span(word, at, G_ASCII_LOWER);
    if (at == 0 || at == word.length) return at > 0;
    TmText rest = tm_text_of(word.data + at, word.length - at);
    if (tm_text_is(rest, "(s)") || tm_text_is(rest, "/O") || tm_text_is(rest, "/output"))
        return TRUE;
    if (rest.data[0] == '\'') return tm_word_span(rest, 1, G_ASCII_LOWER) == rest.length;
    if (!(token->roles & TM_WORD_WORDING)) return FALSE;
    at = tm_word_span(word, at, G_ASCII_ALPHA);
    while (at < word.length && word.data[at] == '-') at = tm_word_span(word, at + 1, G_ASCII_ALPHA);
    return at == word.length;
}

/* A word in another script, or with accents. */
static gboolean is_foreign(TmText word) {
    gboolean foreign = FALSE;
    for (gsize i = 0; i < word.length; i++) {
        if (word.data[i] & 0x80)
            foreign = TRUE;
        else if (!g_ascii_isalpha(word.data[i]) && word.data[i] != '\'')
            return FALSE;
    }
    return foreign;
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

/* E0308, TS2322, ORA-00942, error[E0308]; ERR_REQUIRE_ESM; -Werror=format; (NotFound):. */
static gboolean is_code(const Place *at) {
    const TmToken *token = at->token, *previous = at->previous;
    TmText word = token->core;
    if (tm_text_starts(word, "ERR_") || tm_text_starts(word, "error[")) return TRUE;
    if (tm_text_starts(word, "SQLSTATE") || tm_text_starts(word, "-W")) return TRUE;
    gsize letters = tm_word_span(word, 0, G_ASCII_UPPER);
    if (letters && tm_text_is(token->after, "):"))
        return tm_word_span(word, 0, G_ASCII_ALPHA) == word.length;
    gsize digits = letters + (letters < word.length && word.data[letters] == '-');
    if (!letters || word.length < digits + 3 ||
        tm_word_span(word, digits, G_ASCII_DIGIT) < word.length)
        return FALSE;
    return previous == &nothing ||
           (previous->roles & (TM_WORD_LEVEL | TM_WORD_BEFORE_STATUS) && !previous->after.length) ||
           (token->before.length && token->after.length);
}

/* Only those in use, so that few lengths and line numbers pass for one. */
static gboolean is_http_error(TmText digits) {
    static const char *const ranges[][2] = {
        {"400", "418"}, {"421", "431"}, {"451", "451"}, {"499", "511"}, {"520", "530"}};
    for (gsize i = 0; i < G_N_ELEMENTS(ranges) && digits.length == 3; i++)
        if (memcmp(digits.data, ranges[i][0], 3) >= 0 && memcmp(digits.data, ranges[i][1], 3) <= 0)
            return TRUE;
    return FALSE;
}

static gboolean is_status(const Place *at) {
    TmText word = at->token->core;
    gsize sign = word.data[0] == '-';
    if (word.length > MAX_STATUS_DIGITS || tm_word_span(word, sign, G_ASCII_DIGIT) < word.length)
        return FALSE;
    const TmToken *cue = tm_text_is(at->previous->core, "with") ? at->earlier : at->previous;
    if (cue->roles & TM_WORD_BEFORE_STATUS && !(cue->roles & TM_WORD_LEVEL && cue->after.length))
        return TRUE;
    if (!is_http_error(word)) return FALSE;
    return cue->roles & TM_WORD_NEAR_HTTP_STATUS ||
           (at->next->roles & TM_WORD_NEAR_HTTP_STATUS && g_ascii_isupper(at->next->core.data[0]) &&
            !tm_word_holds(at->token->after, ':'));
}

/* Places */

static gboolean is_symbol(TmText word) {
    return tm_word_span(word, 0, G_ASCII_PUNCT) == word.length;
}

static gboolean is_operator(const TmToken *token) {
    return token->core.length && token->core.length <= 2 && !token->quoted &&
           strchr("+*/%=!&", token->core.data[0]) && is_symbol(token->core);
}

static gboolean is_capitalised(const TmToken *token) {
    return token->core.length > 1 && g_ascii_isupper(token->core.data[0]) &&
           g_ascii_islower(token->core.data[1]);
}

static gboolean is_dash(const TmToken *token) {
    return tm_text_is(token->core, "-") || tm_text_is(token->core, "--");
}

static gboolean breaks_clause(const TmToken *left, const TmToken *right) {
    return left == &nothing || right == &nothing || tm_word_holds(left->after, ':') ||
           is_dash(left) || is_dash(right);
}

/* "is not a valid Invoice", but not "Too Many Requests". */
static gboolean is_class_name(const Place *at) {
    const TmToken *token = at->token, *previous = at->previous;
    if (!is_capitalised(token) || token->roles || token->before.length) return FALSE;
    if (previous->after.length || previous->roles & TM_WORD_LEVEL) return FALSE;
    if (is_capitalised(at->next) || (is_capitalised(previous) && at->earlier != &nothing))
        return FALSE;
    return previous->roles || (at->next == &nothing && g_ascii_islower(previous->core.data[0]));
}

/* "variable offset is ...", but not "open input file". */
static gboolean ends_phrase(const Place *at) {
    return at->token->after.length || breaks_clause(at->token, at->next) ||
           at->next->roles & TM_WORD_AFTER_NAME ||
           (at->previous->roles & TM_WORD_KIND && at->next->roles & TM_WORD_WORDING);
}

static gboolean is_introduced(const Place *at, gboolean ends_clause) {
    const TmToken *token = at->token, *previous = at->previous;
    if (previous->after.length || token->before.length) return FALSE;
    if (at->next->quoted && !token->after.length) return FALSE; /* the name is still to come */
    /* "variable user is ...", but not "class method save" */
    if (token->roles & TM_WORD_BEFORE_NAME)
        return previous->roles & TM_WORD_KIND && (ends_clause || at->next->roles & TM_WORD_WORDING);
    if (previous->roles & TM_WORD_BEFORE_NAME) return TRUE;
    if (tm_text_is(previous->core, "to")) return (at->earlier->roles & TM_WORD_BEFORE_NAME) != 0;
    if (previous->roles & TM_WORD_LEVEL)
        return tm_word_holds(token->after, ':'); /* a logger's name */
    return previous->roles & TM_WORD_PREPOSITION && (ends_clause || token->after.length);
}

/* "Error: user does not exist" tells a kind, "ReferenceError: user is not defined" a name. */
static gboolean is_spoken_of(const Place *at) {
    const TmToken *token = at->token, *previous = at->previous;
    if (!(at->next->roles & TM_WORD_AFTER_NAME)) return FALSE;
    if (!(token->roles & (TM_WORD_BEFORE_NAME | TM_WORD_MAYBE_NAME))) return TRUE;
    if (!breaks_clause(previous, token)) return FALSE;
    return tm_text_ends(at->next->core, "declared") ||
           (token->roles & TM_WORD_MAYBE_NAME && token->after.length) ||
           (previous != &nothing && !(previous->roles & TM_WORD_LEVEL));
}

static gboolean stands_as_name(const Place *at) {
    const TmToken *token = at->token, *previous = at->previous, *next = at->next;
    gboolean first = breaks_clause(previous, token), last = breaks_clause(token, next);
    gboolean is_wording = token->roles & TM_WORD_WORDING;
    if (is_wording && !(token->roles & TM_WORD_MAYBE_NAME)) return FALSE;
    if (is_spoken_of(at) || is_operator(previous) || is_operator(next)) return TRUE;
    if (previous == &nothing) return FALSE;
    if (is_wording && first) return last;
    if (is_wording)
        return !(previous->roles & TM_WORD_PREPOSITION) && ends_phrase(at) &&
               is_introduced(at, last);
    if (first) return last || (next->before.length && !(token->roles & TM_WORD_KIND));
    if (token->before.length && token->after.length) return TRUE;
    return is_class_name(at) || is_introduced(at, last);
}

/* The whole of a message such as "error: externally-managed-environment". */
static gboolean is_lone_message(const Place *at) {
    if (!(at->previous->roles & TM_WORD_LEVEL) || !tm_word_holds(at->previous->after, ':') ||
        at->next != &nothing)
        return FALSE;
    TmText word = at->token->core;
    gsize end = tm_word_span(word, 0, G_ASCII_ALPHA);
    while (end && end < word.length && (word.data[end] == '-' || word.data[end] == '_'))
        end = tm_word_span(word, end + 1, G_ASCII_ALPHA);
    return end == word.length;
}

/* An exception's or a signal's name without its package, else nothing. */
static TmText type_of(const Place *at) {
    TmText type = unqualified(at->token->core);
    gboolean heads =
        at->previous == &nothing && (at->next == &nothing || tm_word_holds(at->token->after, ':'));
    if (heads && tm_text_ends(type, "error")) return type;
    if (tm_text_is(type, "Error")) return at->token->core;
    if (!type.length || !g_ascii_isupper(type.data[0])) return tm_text("");
    gboolean is_type = tm_text_ends(type, "Error") || tm_text_ends(type, "Exception") ||
                       (heads && !tm_word_holds(type, '_')) ||
                       tm_text_starts(at->token->core, "Signals.");
    return is_type ? type : tm_text("");
}

/* What is left of a token; no data if it is masked. */
static TmText kept_of(const Place *at, gboolean prose) {
    TmText word = at->token->core, masked = {0};
    if (at->token->quoted) {
        gboolean wanted =
            word.length > 2 && is_symbol(word) && at->previous->roles & TM_WORD_BEFORE_SYMBOL;
        return wanted ? tm_text_of(word.data + 1, word.length - 2) : masked;
    }
    if (is_symbol(word))
        return tm_word_holds(word, '/') || tm_word_holds(word, '.') ? masked : word;
    TmText type = type_of(at);
    if (type.length) return type;
    if (is_lone_message(at) || is_foreign(word)) return word;
    if (tm_text_is(at->token->before, "<") && at->token->after.length) return masked;
    if (is_plain(at->token)) return !prose && stands_as_name(at) ? masked : word;
    return is_code(at) || is_status(at) ? word : masked;
}

/* Writing */

typedef struct {
    TmLine *line;
    gsize after_mask; /* where the last * ends, if only punctuation has followed; else 0 */
    gsize unopened;   /* opening brackets that were dropped, so that their partners go too */
} Writer;

static void write_after(Writer *writer, TmText after) {
    for (gsize i = 0; i < after.length; i++) {
        if (writer->unopened && strchr(")]}>", after.data[i]))
            writer->unopened--;
        else
            tm_line_append(writer->line, tm_text_of(after.data + i, 1));
    }
}

static void write_word(Writer *writer, const TmToken *token, TmText word) {
    TmLine *line = writer->line;
    TmText quote = tm_text(token->quoted && !token->subject ? "'" : "");
    if (line->length) tm_line_append(line, tm_text(" "));
    tm_line_append(line, token->before);
    tm_line_append(line, quote);
    tm_line_append(line, word);
    tm_line_append(line, quote);
    if (token->quoted || token->subject || !is_symbol(word)) writer->after_mask = 0;
    write_after(writer, token->after);
}

static void write_mask(Writer *writer, const TmToken *token) {
    TmLine *line = writer->line;
    /* A place, a program's path or a process id before the message. */
    if (!line->length && token->after.length) return;
    /* Lists and command lines of any length are one mask. */
    if (writer->after_mask) line->length = writer->after_mask;
    gboolean enclosed = token->before.length && token->after.length;
    if (writer->after_mask || enclosed) writer->unopened += token->before.length;
    if (!writer->after_mask) {
        if (line->length) tm_line_append(line, tm_text(" "));
        if (!enclosed) tm_line_append(line, token->before);
        tm_line_append(line, tm_text("*"));
        writer->after_mask = line->length;
    }
    write_after(writer, token->after);
}

/* A row of signs such as =====, whose length follows the terminal's width. */
static gboolean is_ornament(const TmToken *token) {
    TmText word = token->core;
    return !token->quoted && is_symbol(word) && (word.length > 3 || tm_word_holds(word, '^'));
}

static Place place_of(const TmSentence *sentence, guint i) {
    const TmToken *token = &sentence->tokens[i];
    return (Place){.earlier = i > 1 ? token - 2 : &nothing,
                   .previous = i > 0 ? token - 1 : &nothing,
                   .token = token,
                   .next = i + 1 < sentence->count ? token + 1 : &nothing};
}

void tm_mask(const TmVocabulary *vocabulary, TmText message, TmMaskOptions options, TmLine *out) {
    TmSentence sentence;
    tm_sentence_split(vocabulary, message, options.kept, &sentence);
    Writer writer = {.line = out};
    out->length = 0;
    for (guint i = 0; i < sentence.count; i++) {
        TmToken token = sentence.tokens[i];
        if (token.subject) {
            while (i + 1 < sentence.count && sentence.tokens[i + 1].subject)
                token.after = sentence.tokens[++i].after;
            write_word(&writer, &token, options.instead ? tm_text(options.instead) : options.kept);
        } else if (!is_ornament(&token)) {
            Place place = place_of(&sentence, i);
            TmText kept = kept_of(&place, options.prose);
            if (kept.data)
                write_word(&writer, &token, kept);
            else
                write_mask(&writer, &token);
        }
    }
    while (out->length && tm_word_holds(tm_text(".:;,! "), out->data[out->length - 1]))
        out->length--;
    if (is_symbol(tm_line_text(out))) out->length = 0;
}
