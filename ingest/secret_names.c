/* A name is read from its last word backwards, as the last says what the value is: a
 * password_file is a file, and a file_password is a password. */
#include "ingest/secret_values.h"

enum { MAX_NAME_WORDS = 4, MAX_GLUED_BYTES = 24, MIN_GLUED_NOUN_BYTES = 3, MAX_TITLE_BYTES = 40 };

static const guint NOUNS = TM_WORD_PASSWORD | TM_WORD_TOKEN | TM_WORD_FAINT;

/* Takes the last word off `name`. Digits and punctuation only part words. */
static TmText pop_word(TmText *name) {
    const char *first = name->data, *end = first + name->length;
    while (end > first && !g_ascii_isalpha(end[-1])) end--;
    const char *start = end;
    while (start > first && g_ascii_islower(start[-1])) start--;
    if (start == end)
        while (start > first && g_ascii_isupper(start[-1])) start--;
    else if (start > first && g_ascii_isupper(start[-1]))
        start--;
    name->length = start - first;
    return tm_text_of(start, end - start);
}

typedef struct {
    TmText text;
    guint lists;
} Word;

/* As pop_word(), but splits what is written as one: PGPASSWORD, apikey. A short noun needs a known
 * word before it, or "bypass" and "monkey" would count. */
static Word pop_known_word(const TmSecretRules *rules, TmText *name) {
    TmText whole = pop_word(name);
    Word word = {whole, tm_secret_word(rules, whole)};
    if (word.lists || whole.length > MAX_GLUED_BYTES) return word;
    for (gsize cut = 1; cut + MIN_GLUED_NOUN_BYTES <= whole.length; cut++) {
        if (!tm_is_among((char)(whole.data[cut] | 0x20), "kpst")) continue;
        TmText tail = tm_text_of(whole.data + cut, whole.length - cut);
        guint lists = tm_secret_word(rules, tail);
        if (!(lists & NOUNS)) continue;
        if (tail.length < strlen("token") &&
            !(tm_secret_word(rules, tm_text_of(whole.data, cut)) & TM_WORD_GUARDING))
            continue;
        name->length += cut;
        return (Word){tail, lists};
    }
    return word;
}

static gboolean starts_with(TmText word, const char *start) {
    return word.length >= strlen(start) && !g_ascii_strncasecmp(word.data, start, strlen(start));
}

static TmSecretName meaning_of(Word noun, Word before) {
    TmSecretName name = {TM_SIGN_FAINT, starts_with(noun.text, "cookie"), "secret"};
    gboolean guarded = before.lists & TM_WORD_GUARDING;
    gboolean is_short = noun.text.length <= strlen("pass") && !starts_with(noun.text, "psk");
    if (noun.lists & TM_WORD_PASSWORD) {
        /* "pass" and "pwd" have other meanings, unless the word before them settles it. */
        name.sign = is_short && !guarded ? TM_SIGN_TOKEN : TM_SIGN_PASSWORD;
        if (starts_with(noun.text, "p")) name.kind = "password";
    } else if (noun.lists & TM_WORD_TOKEN || guarded) {
        name.sign = TM_SIGN_TOKEN;
        if (starts_with(noun.text, "token")) name.kind = "token";
        if (starts_with(noun.text, "key") && before.lists & TM_WORD_PASSWORD)
            name.sign = TM_SIGN_PASSWORD;
    }
    if (before.lists & TM_WORD_HARMLESS && !starts_with(noun.text, "passphrase"))
        name.sign = name.sign == TM_SIGN_PASSWORD ? TM_SIGN_TOKEN : TM_SIGN_NONE;
    return name;
}

gboolean tm_secret_name_describes(const TmSecretRules *rules, TmText name) {
    return (tm_secret_word(rules, pop_word(&name)) & TM_WORD_ABOUT) != 0;
}

TmSecretName tm_secret_name(const TmSecretRules *rules, TmText name) {
    gboolean is_last = TRUE;
    for (int i = 0; i < MAX_NAME_WORDS && name.length; i++) {
        Word word = pop_known_word(rules, &name);
        if (word.lists & NOUNS) {
            TmSecretName meaning = meaning_of(word, pop_known_word(rules, &name));
            if (is_last) return meaning;
            /* As in TOKEN_FOR_STAGING. */
            if (meaning.sign > TM_SIGN_FAINT) return (TmSecretName){TM_SIGN_FAINT, FALSE, "secret"};
            break;
        }
        if (word.lists & TM_WORD_ABOUT) {
            /* Vault's secret_id is as good as a password. */
            if (starts_with(word.text, "id") && starts_with(pop_word(&name), "secret"))
                return (TmSecretName){TM_SIGN_FAINT, FALSE, "secret"};
            break;
        }
        if (!(word.lists & TM_WORD_VARIANT)) is_last = FALSE;
    }
    return (TmSecretName){0};
}

gboolean tm_is_title(TmText cell) {
    if (cell.length > MAX_TITLE_BYTES || tm_text_starts(cell, "/")) return FALSE;
    for (gsize i = 0; i < cell.length; i++)
        if (!tm_is_word_byte(cell.data[i]) && !tm_is_among(cell.data[i], " .#/|")) return FALSE;
    return TRUE;
}

gboolean tm_heads_secrets(TmText title, TmSecretName meaning) {
    return meaning.sign >= TM_SIGN_TOKEN && tm_is_title(title);
}

gboolean tm_is_pair(TmText first, TmSecretName meaning, TmText second) {
    if (!tm_heads_secrets(first, meaning)) return FALSE;
    for (gsize i = 0; i < second.length; i++)
        if (g_ascii_isdigit(second.data[i])) return TRUE;
    return !tm_is_title(second) || (second.length == first.length &&
                                    !g_ascii_strncasecmp(first.data, second.data, first.length));
}
