#include "ingest/secret_values.h"

enum {
    MIN_PASSWORD_BYTES = 3,
    MIN_BARE_BYTES = 6,
    MIN_TOKEN_BYTES = 8,
    MIN_RANDOM_BYTES = 16,
    MIN_HEX_KEY_BYTES = 32,
    MAX_JUDGED_BYTES = 512,
    MIN_PHRASE_SPACES = 3,
    MAX_PASSPHRASE_WORDS = 24,
};

static const guint PLAIN_WORDS = TM_WORD_PLAIN | TM_WORD_FILLER;

typedef struct {
    guint lower, upper, digits, spaces, joiners, symbols, wide;
} Census;

static Census census_of(TmText text) {
    Census census = {0};
    for (gsize i = 0; i < text.length; i++) {
        char byte = text.data[i];
        guint *count = g_ascii_islower(byte)      ? &census.lower
                       : g_ascii_isupper(byte)    ? &census.upper
                       : g_ascii_isdigit(byte)    ? &census.digits
                       : g_ascii_isspace(byte)    ? &census.spaces
                       : tm_is_among(byte, "_-.") ? &census.joiners
                       : byte & 0x80              ? &census.wide
                                                  : &census.symbols;
        ++*count;
    }
    return census;
}

/* The length of the word or number at the start of `text`: "get", "Token", "HTTP", "256". */
static gsize piece_length(TmText text) {
    const char *at = text.data, *end = at + text.length;
    if (g_ascii_isdigit(*at)) {
        while (at < end && g_ascii_isdigit(*at)) at++;
        return at - text.data;
    }
    while (at < end && g_ascii_isupper(*at)) at++;
    if (at - text.data > 1) return at - text.data - (at < end && g_ascii_islower(*at));
    while (at < end && g_ascii_islower(*at)) at++;
    return at - text.data;
}

static gboolean is_pronounceable(TmText piece) {
    guint vowels = 0, consonants_in_row = 0, rare = 0;
    for (gsize i = 0; i < piece.length; i++) {
        gboolean vowel = tm_is_among((char)(piece.data[i] | 0x20), "aeiouy");
        vowels += vowel;
        rare += tm_is_among((char)(piece.data[i] | 0x20), "jqxzvwk");
        consonants_in_row = vowel ? 0 : consonants_in_row + 1;
        if (consonants_in_row > 4) return FALSE;
    }
    return vowels * 8 >= piece.length && (rare < 2 || rare * 4 < piece.length);
}

/* Names are made mostly of words that can be said; random text falls into scraps. */
gboolean tm_looks_random(TmText text) {
    gsize in_words = 0, in_scraps = 0;
    for (gsize at = 0; at < MIN(text.length, MAX_JUDGED_BYTES);) {
        TmText piece = tm_text_of(text.data + at, MIN(text.length - at, MAX_JUDGED_BYTES));
        piece.length = piece_length(piece);
        gsize end = at + piece.length;
        gboolean alone = (!at || !g_ascii_isalnum(text.data[at - 1])) &&
                         (end == text.length || !g_ascii_isalnum(text.data[end]));
        if (alone && piece.length <= 4)
            in_words += piece.length;
        else if (piece.length >= 3 && (alone || g_ascii_islower(piece.data[1])) &&
                 is_pronounceable(piece))
            in_words += piece.length - (piece.length == 3 ? 1 : 0);
        else
            in_scraps += piece.length;
        at += MAX(piece.length, 1);
    }
    return in_scraps * 3 > in_words * 2;
}

gboolean tm_secret_has_syntax(TmSecretSearch *search, TmSecretSyntax syntax, TmText value) {
    return tm_secret_match(search, search->rules->syntax[syntax], value, 0, NULL);
}

/* Whether any word of `value` is in one of these lists. */
static gboolean has_word(const TmSecretRules *rules, TmText value, guint lists) {
    for (gsize at = 0, length; at < value.length; at += MAX(length, 1)) {
        length = piece_length(tm_text_of(value.data + at, value.length - at));
        if (length && tm_secret_word(rules, tm_text_of(value.data + at, length)) & lists)
            return TRUE;
    }
    return FALSE;
}

/* A value without digits or symbols, under a name that says "password". */
static gboolean are_words_secret(TmSecretSearch *search, TmText value, Census census,
                                 TmValueForm form) {
    const TmSecretRules *rules = search->rules;
    if (form < TM_VALUE_SETTING || tm_secret_word(rules, value) & PLAIN_WORDS) return FALSE;
    if (form == TM_VALUE_LITERAL) return TRUE;
    return value.length >= MIN_BARE_BYTES && !tm_secret_has_syntax(search, TM_SYNTAX_CODE, value) &&
           !census.upper && !has_word(rules, value, PLAIN_WORDS);
}

static gboolean is_passphrase(TmSecretSearch *search, TmText value, Census census,
                              TmValueForm form) {
    /* A long literal without capitals is a message only if it has a message's words. */
    gboolean may_have_filler = form == TM_VALUE_LITERAL && !census.upper && !census.symbols &&
                               census.spaces >= MIN_PHRASE_SPACES;
    return census.spaces < MAX_PASSPHRASE_WORDS && !memchr(value.data, '\n', value.length) &&
           !tm_is_among(value.data[value.length - 1], ":. ") && (census.digits || census.lower) &&
           !has_word(search->rules, value, may_have_filler ? TM_WORD_PLAIN : PLAIN_WORDS);
}

/* Random letters can fall into syllables by chance, but no name has this many of both cases. */
static gboolean has_even_cases(TmText value, Census census) {
    return value.length >= MIN_RANDOM_BYTES &&
           MIN(census.lower, census.upper) * 10 >= value.length * 3 && census.joiners < 3;
}

/* A value that is not plainly random, under a name that says "token". Lexers have tokens too. */
static gboolean is_token_like(TmText value, Census census, TmValueForm form) {
    if (census.digits >= 2) return value.length >= MIN_BARE_BYTES;
    return census.digits && value.length >= MIN_TOKEN_BYTES && form == TM_VALUE_LITERAL &&
           !census.joiners;
}

/* Of random values under a name such as "key": not a path, and not a short hexadecimal id. */
static gboolean is_key_like(TmText value, Census census) {
    gsize hex = 0;
    while (hex < value.length && g_ascii_isxdigit(value.data[hex])) hex++;
    if (hex == value.length) return hex >= MIN_HEX_KEY_BYTES;
    return census.upper ? census.symbols * 3 < value.length
                        : !memchr(value.data, '/', value.length);
}

static gboolean is_secret(TmSecretSearch *search, TmText value, TmSecretSign sign,
                          TmValueForm form) {
    Census census = census_of(value);
    guint letters = census.lower + census.upper;
    if (!letters && !census.digits && !census.wide) return FALSE;
    if (census.spaces)
        return sign == TM_SIGN_TYPED || (sign == TM_SIGN_PASSWORD && form >= TM_VALUE_SETTING &&
                                         is_passphrase(search, value, census, form));
    if (!letters && !census.wide) /* a count, unless the name leaves no doubt */
        return census.digits == value.length &&
               (sign >= TM_SIGN_PASSWORD
                    ? form >= TM_VALUE_BARE && value.length >= 4
                    : sign == TM_SIGN_TOKEN && value.length >= MIN_RANDOM_BYTES);
    gboolean random = letters && value.length >= MIN_TOKEN_BYTES &&
                      (tm_looks_random(value) || has_even_cases(value, census));
    gboolean varied = census.digits || (census.lower > 2 && census.upper > 2);
    if (sign == TM_SIGN_FAINT && !(random && varied && is_key_like(value, census))) return FALSE;
    gboolean unlike_code =
        (census.digits > 2 && (random || (form == TM_VALUE_SETTING && !census.symbols))) ||
        (!census.symbols && has_even_cases(value, census) && tm_looks_random(value));
    if ((form < TM_VALUE_LITERAL || sign == TM_SIGN_FAINT) && !unlike_code &&
        tm_secret_has_syntax(search, TM_SYNTAX_CODE, value))
        return FALSE;
    if (random && varied) return TRUE;
    gboolean mixed = census.digits || (census.symbols && form > TM_VALUE_PROSE);
    if (form == TM_VALUE_PROSE && memchr(value.data, '=', value.length)) return FALSE;
    if (sign == TM_SIGN_TOKEN) return is_token_like(value, census, form);
    if (census.wide && !mixed && !letters) return FALSE; /* a translation of the name */
    if (mixed || (census.lower > 2 && census.upper > 2 && form != TM_VALUE_BARE &&
                  value.length >= MIN_TOKEN_BYTES))
        return form >= TM_VALUE_SETTING || value.length >= MIN_BARE_BYTES;
    return are_words_secret(search, value, census, form);
}

gboolean tm_secret_judge(TmSecretSearch *search, TmText value, TmSecretSign sign,
                         TmValueForm form) {
    if (sign == TM_SIGN_CERTAIN) return TRUE;
    gsize shortest = sign == TM_SIGN_FAINT ? MIN_RANDOM_BYTES : MIN_PASSWORD_BYTES;
    if (sign == TM_SIGN_NONE || value.length < shortest) return FALSE;
    value.length = MIN(value.length, MAX_JUDGED_BYTES);
    /* The capitals of a mark would make plain text around it look random. */
    if (sign < TM_SIGN_PASSWORD && tm_text_find(value, TM_MARK_OPENING)) return FALSE;
    return is_secret(search, value, sign, form) &&
           !tm_secret_has_syntax(search, TM_SYNTAX_STAND_IN, value);
}

/* Any cookie with a long random value may be a session, whatever it is called. */
static void take_cookies(TmSecretSearch *search, TmText list) {
    const char *end = list.data + list.length;
    for (const char *at = list.data, *equals; (equals = memchr(at, '=', end - at));) {
        TmSecretName name = tm_secret_name(search->rules, tm_text_of(at, equals - at));
        const char *start = equals + 1 + (equals + 1 < end && equals[1] == '"');
        for (at = start; at < end && !tm_is_among(*at, "; \"'\r");) at++;
        TmText value = tm_text_of(start, at - start);
        if (tm_secret_judge(search, value, name.sign ? TM_SIGN_TOKEN : TM_SIGN_FAINT,
                            TM_VALUE_LITERAL))
            tm_secret_found(search, value, "cookie");
    }
}

void tm_secret_take_value(TmSecretSearch *search, TmSecretName name, TmText value,
                          TmValueForm form) {
    value = tm_text_trim(value);
    if (name.is_cookie && memchr(value.data, '=', value.length - MIN(value.length, 2))) {
        take_cookies(search, value);
        return;
    }
    const char *space = memchr(value.data, ' ', MIN(value.length, MIN_RANDOM_BYTES));
    if (space && name.sign != TM_SIGN_TYPED &&
        tm_secret_word(search->rules, tm_text_of(value.data, space - value.data)) &
            TM_WORD_SCHEME) {
        value = tm_text_of(space + 1, value.data + value.length - space - 1);
        name.sign = MIN(name.sign, TM_SIGN_TOKEN);
    }
    if (tm_secret_judge(search, value, name.sign, form)) tm_secret_found(search, value, name.kind);
}
