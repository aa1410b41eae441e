/* Tokens of providers that no rule knows. Nearly all have one form: a short prefix, "_" or "-", and
 * a long random body. So have ids, and `words.id_prefix` in secrets.yaml spares the usual ones. */
#include "base/vector.h"
#include "ingest/secret_values.h"

enum {
    MAX_PREFIX_WORDS = 3,
    MAX_PREFIX_WORD_BYTES = 12,
    MIN_BODY_BYTES = 20,         /* after a prefix such as "sk", or one of two words */
    MIN_UNKNOWN_BODY_BYTES = 32, /* after any other */
    MAX_BODY_BYTES = 256,
    COMMIT_HASH_BYTES = 40,
    MIN_WORD_BYTES = 23,
    BLOCK_BYTES = 64,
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

static gboolean has_vowel(TmText word) {
    for (gsize i = 0; i < word.length; i++)
        if (tm_is_among(word.data[i], "aeiouy")) return TRUE;
    return FALSE;
}

static gboolean is_token(const TmSecretRules *rules, TmText body) {
    guint lists = 0, words = 0;
    gboolean is_acronym = FALSE, says_secret = tm_text_starts(body, "sk_");
    for (TmText word; words < MAX_PREFIX_WORDS && (word = pop_prefix_word(&body)).data; words++) {
        lists |= tm_secret_word(rules, word);
        is_acronym = !words && !has_vowel(word);
    }
    if (!words || (lists & TM_WORD_ID_PREFIX && !says_secret) || body.length > MAX_BODY_BYTES)
        return FALSE;
    gsize lower = 0, upper = 0, digits = 0;
    for (gsize i = 0; i < body.length; i++) {
        lower += g_ascii_islower(body.data[i]);
        upper += g_ascii_isupper(body.data[i]);
        digits += g_ascii_isdigit(body.data[i]);
    }
    gsize joiners = body.length - lower - upper - digits;
    gboolean mixed = lower * 6 > body.length && upper * 6 > body.length;
    if (joiners * 7 > body.length || !tm_looks_random(body)) return FALSE;
    gboolean dashed = body.data[-1] == '-';
    if (is_acronym && !dashed && !joiners && body.length >= COMMIT_HASH_BYTES) return TRUE;
    if (!(lists & TM_WORD_KEY_PREFIX))
        return mixed &&
               body.length >= (words > 1 && !dashed ? MIN_BODY_BYTES : MIN_UNKNOWN_BODY_BYTES);
    if (dashed && !upper && body.length == COMMIT_HASH_BYTES) return FALSE; /* a tag: api-HASH */
    return body.length >= MIN_BODY_BYTES && (mixed || (digits && lower + upper && !joiners));
}

void tm_secret_find_prefixed(TmSecretSearch *search, TmText word) {
    TmText text = search->view.text;
    const char *end = word.data + word.length;
    /* A part of a path or of a file's name is an id. */
    if (word.data > text.data && tm_is_among(word.data[-1], "/.")) return;
    if (text.data + text.length - end > 1 && tm_is_among(*end, "/.") && g_ascii_isalnum(end[1]))
        return;
    if (*word.data == '-') word = tm_text_of(word.data + 1, word.length - 1); /* a diff */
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

/* The commonest odd words by far: a UUID, or a SHA-1 or SHA-256 hash, that is no part of more. */
static gboolean is_plain_hash(TmText text, TmText word) {
    if (word.length != 36 && word.length != COMMIT_HASH_BYTES && word.length != 64) return FALSE;
    gboolean plain = word.data == text.data || word.data[-1] != '.';
    for (gsize i = 0; i < word.length; i++)
        plain &= g_ascii_isxdigit(word.data[i]) | (word.data[i] == '-');
    return plain;
}

static gboolean is_inside_base64(TmText text, TmText word) {
    const char *end = word.data + word.length;
    return word.data > text.data && end < text.data + text.length &&
           tm_is_among(word.data[-1], "+/") && tm_is_among(*end, "+/");
}

/* A bit for each byte of a block that may belong to a word. The test is loose, to be quick. */
static guint64 word_bits(const char *block) {
    guint64 bits = 0;
    for (gsize at = 0; at < BLOCK_BYTES; at += sizeof(TmBytes)) {
        TmBytes bytes = tm_bytes_at(block + at);
        bits |= (guint64)tm_bits_of((bytes >= '0') | (bytes == '-')) << at;
    }
    return bits;
}

/* A bit for each place in the block at `at` where MIN_WORD_BYTES such bytes in a row begin. */
static guint64 long_run_bits(TmText text, gsize at) {
    guint64 bits = 0;
    if (G_LIKELY(at + BLOCK_BYTES <= text.length)) {
        bits = word_bits(text.data + at);
    } else if (text.length >= BLOCK_BYTES) {
        bits = word_bits(text.data + text.length - BLOCK_BYTES) >> (at + BLOCK_BYTES - text.length);
    } else {
        char padded[BLOCK_BYTES] = {0};
        bits = word_bits(memcpy(padded, text.data + at, text.length - at));
    }
    for (int run = 1; run < 16; run *= 2) bits &= bits >> run;
    return bits & bits >> (MIN_WORD_BYTES - 16);
}

/* Whether a run has a digit or a capital, as most long names and ruled lines have not. */
static gboolean may_be_random(const char *run) {
    TmBytes head = tm_bytes_at(run), tail = tm_bytes_at(run + MIN_WORD_BYTES - sizeof(TmBytes));
    return tm_bits_of(((head >= '0') & (head <= 'Z')) | ((tail >= '0') & (tail <= 'Z'))) != 0;
}

/* This reads every byte that is stored, so it takes a block at a time. Blocks overlap, so that each
 * run lies whole in one. */
TmText tm_secret_next_odd_word(TmText text, gsize from) {
    for (gsize at = from; at + MIN_WORD_BYTES <= text.length;) {
        guint64 starts = long_run_bits(text, at);
        /* The first and the last run of a block cover all that the others do. */
        if (G_LIKELY(!starts) ||
            !(may_be_random(text.data + at + __builtin_ctzll(starts)) ||
              may_be_random(text.data + at + BLOCK_BYTES - 1 - __builtin_clzll(starts)))) {
            at += BLOCK_BYTES - MIN_WORD_BYTES + 1;
            continue;
        }
        /* A word that begins at or before the run's last byte, and is long enough, holds it. */
        at += __builtin_ctzll(starts) + MIN_WORD_BYTES - 1;
        TmText word = word_around(text, at);
        if (!is_plain_hash(text, word) && is_odd(word) && !is_inside_base64(text, word))
            return word;
        at = MAX(at + 1, (gsize)(word.data + word.length - text.data));
    }
    return (TmText){0};
}
