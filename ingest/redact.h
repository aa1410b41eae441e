/* Finds secrets and e-mail addresses in text, and puts [REDACTED:kind] in their place. */
#pragma once
#include "base/config.h"

#include <stdatomic.h>

/* The built-in rules and the team's. They never change, so threads share them. */
typedef struct TmSecretRules TmSecretRules;

/* `settings` is tracemine.yaml, and must outlive the rules. */
TmSecretRules *tm_secret_rules_new(const TmConfig *settings, GError **error);
void tm_secret_rules_free(TmSecretRules *rules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmSecretRules, tm_secret_rules_free)

/* Differs whenever the rules do. */
guint64 tm_secret_rules_version(const TmSecretRules *rules);
/* Makes this exact value a secret wherever it turns up. Call it before any redactor is made.
 * A value of under six bytes is ignored, as it would match ordinary words. */
void tm_secret_rules_add_value(TmSecretRules *rules, const char *kind, const char *value);

/* What one thread needs to apply the rules, which must outlive it. */
typedef struct TmRedactor TmRedactor;

TmRedactor *tm_redactor_new(const TmSecretRules *rules);
void tm_redactor_free(TmRedactor *redactor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmRedactor, tm_redactor_free)

/* Returns `text` itself if it holds no secret, else a redacted copy that ends in NUL and lasts
 * until the next call. `text` may be any bytes; valid UTF-8 stays valid. Redacting the result again
 * changes nothing. */
TmText tm_redact(TmRedactor *redactor, TmText text);

/* For a stream: redacts the part of `text` from `from` to about `*to`, with the rest as context.
 * `*to` moves on to the end of a secret that lies across it. The result lasts as tm_redact()'s. */
TmText tm_redact_part(TmRedactor *redactor, TmText text, gsize from, gsize *to);

/* Where the hash of a text that needs no change is remembered, for all threads with these rules:
 * trials of a case read the same files. */
typedef _Atomic guint64 TmHashSlot;
TmHashSlot *tm_redactor_slot(const TmRedactor *redactor, guint64 hash);

/* How strongly the surroundings of a value say that it is a secret. */
typedef enum {
    TM_SIGN_NONE,
    TM_SIGN_FAINT,    /* only a long random value is one */
    TM_SIGN_TOKEN,    /* anything but words is */
    TM_SIGN_PASSWORD, /* words are too, unless they read as a message */
    TM_SIGN_TYPED,    /* even then, as they were entered where a password is asked for */
    TM_SIGN_CERTAIN,
} TmSecretSign;

/* What a name says of its value. All zero, it says nothing. */
typedef struct {
    TmSecretSign sign;
    gboolean is_cookie; /* its value is a list of name=value */
    const char *kind;
} TmSecretName;

/* What the key of a JSON member says, or any other name. `name` need not be given. */
TmSecretName tm_redactor_read_name(const TmRedactor *redactor, TmText name);
/* Whether this selector or label is that of a browser's password field. */
gboolean tm_redactor_is_password_field(const TmRedactor *redactor, TmText field);
/* As tm_redact(), for a string or a number's digits under a name that has a sign. */
TmText tm_redact_value(TmRedactor *redactor, TmSecretName name, TmText value);

/* How many secrets this redactor has replaced so far. */
gint64 tm_redactor_count(const TmRedactor *redactor);
