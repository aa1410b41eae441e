/* Tokens of providers that no rule knows. Nearly all have one form: a short prefix, "_" or "-", and
 * a long random body. So have ids, and `words.id_prefix` in secrets.yaml spares the usual ones. */
#include "ingest/secret_values.h"

enum {
    MAX_PREFIX_WORDS = 3,
    MAX_PREFIX_WORD_BYTES = 12,
    MIN_BODY_BYTES = 20,         /* after a prefix such as "sk" or "live" */
    MIN_UNKNOWN_BODY_BYTES = 32, /* after any other */
    MAX_BODY_BYTES = 256,
    MIN_WORD_BYTES = 23,
};

/* Takes a word and its separator off the start of `rest`. */
static TmText pop_prefix_word(TmText *rest) {
    gsize length = 0, digits = 0;
    for (; length < rest->length && length <= MAX_PREFIX_WORD_BYTES; length++) {
        if (g_ascii_isdigit(rest->data[length]))
            digits++;
        else if (!g_ascii_islower(rest->data[length]))
            break;
    }
    if (length < 2 || length == rest->length || digits > 2 || g_ascii_isdigit(*rest->data) ||
        !tm_is_among(rest->data[length], "_-"))
        return (TmText){0};
    TmText word = tm_text_of(rest->data, length);
    *rest = tm_text_of(word.data + length + 1, rest->length - length - 1);
    return word;
}

static gboolean is_token(const TmSecretRules *rules, TmText body) {
    guint lists = 0, words = 0;
    for (TmText word; words < MAX_PREFIX_WORDS && (word = pop_prefix_word(&body)).data; words++)
        lists |= tm_secret_word(rules, word);
    if (!words || lists & TM_WORD_ID_PREFIX || body.length > MAX_BODY_BYTES) return FALSE;
    gsize lower = 0, upper = 0, digits = 0;
    for (gsize i = 0; i < body.length; i++) {
        lower += g_ascii_islower(body.data[i]);
        upper += g_ascii_isupper(body.data[i]);
        digits += g_ascii_isdigit(body.data[i]);
    }
    gsize joiners = body.length - lower - upper - digits;
    gboolean mixed = lower * 6 > body.length && upper * 6 > body.length;
    if (joiners * 7 > body.length || !tm_looks_random(body)) return FALSE;
    if (!(lists & TM_WORD_KEY_PREFIX)) return mixed && body.length >= MIN_UNKNOWN_BODY_BYTES;
    return body.length >= MIN_BODY_BYTES && (mixed || (digits && lower + upper && !joiners));
}

void tm_secret_find_prefixed(TmSecretSearch *search, TmText word) {
    TmText text = search->view.text;
    const char *end = word.data + word.length;
    /* A part of a path or of a file's name is an id. */
    if (word.data > text.data && tm_is_among(word.data[-1], "/.")) return;
    if (text.data + text.length - end > 1 && tm_is_among(*end, "/.") && g_ascii_isalnum(end[1]))
        return;
    if (is_token(search->rules, word)) tm_secret_found(search, word, "token");
}

static TmText word_around(TmText text, gsize at) {
    gsize start = at, end = at;
    while (start && tm_is_word_byte(text.data[start - 1])) start--;
    while (end < text.length && tm_is_word_byte(text.data[end])) end++;
    return tm_text_of(text.data + start, end - start);
}

/* A quick first test: random text keeps turning to capitals, and to or from digits. */
static gboolean is_odd(TmText word) {
    if (word.length < MIN_WORD_BYTES) return FALSE;
    gsize turns = 0, length = MIN(word.length, MAX_BODY_BYTES);
    for (const char *at = word.data + 1; at < word.data + length; at++)
        turns += (g_ascii_isupper(*at) & g_ascii_islower(at[-1])) |
                 (g_ascii_isdigit(*at) ^ g_ascii_isdigit(at[-1]));
    return turns * 8 >= length;
}

static gboolean is_inside_base64(TmText text, TmText word) {
    const char *end = word.data + word.length;
    return word.data > text.data && end < text.data + text.length &&
           tm_is_among(word.data[-1], "+/") && tm_is_among(*end, "+/");
}

typedef guint8 Bytes __attribute__((vector_size(16)));
typedef guint64 Halves __attribute__((vector_size(16)));

/* A word of MIN_WORD_BYTES covers two neighbouring blocks of eight bytes, wherever it lies. Few
 * other words do, and fewer have a digit or a capital there. The test is made without branches,
 * because it runs on every byte that is stored. */
TmText tm_secret_next_odd_word(TmText text, gsize from) {
    guint64 word_before = 0, rare_before = 0;
    for (gsize at = from; at + sizeof(Bytes) / 2 <= text.length; at += sizeof(Bytes)) {
        Bytes bytes = {0};
        if (G_LIKELY(at + sizeof bytes <= text.length))
            memcpy(&bytes, text.data + at, sizeof bytes);
        else
            memcpy(&bytes, text.data + at, sizeof bytes / 2);
        Halves rare = (Halves)((bytes - '0' < 10) | (bytes - 'A' < 26));
        Halves word = rare | (Halves)((bytes - 'a' < 26) | (bytes == '_') | (bytes == '-'));
        int covered =
            (word[0] == G_MAXUINT64) & ((word_before == G_MAXUINT64) | (word[1] == G_MAXUINT64));
        int suspect = covered & ((rare_before | rare[0] | rare[1]) != 0);
        word_before = word[1];
        rare_before = rare[1];
        if (G_LIKELY(!suspect)) continue;
        TmText whole = word_around(text, at);
        if (!is_inside_base64(text, whole) && is_odd(whole)) return whole;
        at = whole.data + whole.length - text.data - sizeof(Bytes);
        word_before = 0;
    }
    return (TmText){0};
}
