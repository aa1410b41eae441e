/* Tokens of providers that no rule knows. Nearly all have one form: a short prefix, "_" or "-", and
 * a long random body. So have ids, and `words.id_prefix` in secrets.yaml spares the usual ones. */
#include "ingest/secret_values.h"

enum {
    MAX_PREFIX_WORDS = 3,
    MAX_PREFIX_WORD_BYTES = 12,
    MIN_BODY_BYTES = 20,         /* after a prefix such as "sk" or "live" */
    MIN_UNKNOWN_BODY_BYTES = 32, /* after any other */
    MAX_BODY_BYTES = 256,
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

/* Returns the end of the word around `at`. */
static const char *check_word(TmSecretSearch *search, const char *at) {
    const char *first = search->view.text.data, *limit = first + search->view.text.length;
    const char *start = at, *end = at;
    while (start > first && tm_is_word_byte(start[-1])) start--;
    while (end < limit && tm_is_word_byte(*end)) end++;
    while (start < end && *start == '-') start++;
    /* A part of a path or a file's name is an id. */
    if (start > first && tm_is_among(start[-1], "/.")) return end;
    if (limit - end > 1 && tm_is_among(*end, "/.") && g_ascii_isalnum(end[1])) return end;
    TmText word = tm_text_of(start, end - start);
    if (is_token(search->rules, word)) tm_secret_found(search, word, "token");
    return end;
}

typedef guint8 Bytes __attribute__((vector_size(16)));
typedef guint64 Halves __attribute__((vector_size(16)));

/* A token is at least 23 bytes long, so it covers two neighbouring blocks of eight bytes, wherever
 * it lies. Few other words do, and fewer have a digit or a capital there. */
void tm_secret_find_prefixed(TmSecretSearch *search) {
    TmText text = search->view.text;
    for (gsize at = 0; at + sizeof(Bytes) <= text.length; at += sizeof(Bytes) / 2) {
        Bytes bytes;
        memcpy(&bytes, text.data + at, sizeof bytes);
        Halves rare = (Halves)((bytes - '0' < 10) | (bytes - 'A' < 26));
        Halves word = rare | (Halves)((bytes - 'a' < 26) | (bytes == '_') | (bytes == '-'));
        if (word[1] != G_MAXUINT64)
            at += sizeof(Bytes) / 2;
        else if (word[0] == G_MAXUINT64 && (rare[0] | rare[1]))
            at = check_word(search, text.data + at) - text.data - sizeof(Bytes) / 2;
    }
}
