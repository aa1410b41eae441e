/* Whether a name says "secret", and whether the value beside it is one. Private to redaction. */
#pragma once
#include "ingest/secret_search.h"

/* Reads the words of a name in any style: DB_PASSWORD, apiKey, --auth-token, "API key". */
TmSecretName tm_secret_name(const TmSecretRules *rules, TmText name);
/* Whether the last word of a name is one such as "id" or "file". */
gboolean tm_secret_name_describes(const TmSecretRules *rules, TmText name);

/* Whether a cell has the form of a column's title. */
gboolean tm_is_title(TmText cell);
/* Whether this cell of a first row, whose `meaning` is given, is the title of secrets. */
gboolean tm_heads_secrets(TmText title, TmSecretName meaning);
/* Whether a first row of two is no header but a secret's name with its value or its label. */
gboolean tm_is_pair(TmText first, TmSecretName meaning, TmText second);

/* How sure it is that a value is data, and not code or prose. */
typedef enum {
    TM_VALUE_PROSE,   /* after a mere space */
    TM_VALUE_BARE,    /* unquoted, so it may be a variable */
    TM_VALUE_SETTING, /* unquoted, but on a line of the form of a configuration file */
    TM_VALUE_LITERAL,
} TmValueForm;

gboolean tm_secret_judge(TmSecretSearch *search, TmText value, TmSecretSign sign, TmValueForm form);
/* Reports the secrets in the value of this name. A scheme, such as "Bearer", is kept. */
void tm_secret_take_value(TmSecretSearch *search, TmSecretName name, TmText value,
                          TmValueForm form);

gboolean tm_secret_has_syntax(TmSecretSearch *search, TmSecretSyntax syntax, TmText value);
/* Whether letters and digits follow each other as in random text, and not as in names. */
gboolean tm_looks_random(TmText text);

static inline gboolean tm_is_word_byte(char byte) {
    return (g_ascii_isalnum(byte) | (byte == '_') | (byte == '-')) != 0;
}

/* Whether `byte` is one of `set`; NUL never is. */
static inline gboolean tm_is_among(char byte, const char *set) {
    for (; *set; set++)
        if (*set == byte) return TRUE;
    return FALSE;
}
