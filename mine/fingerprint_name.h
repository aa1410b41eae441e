/* Names the cause that an error message reports. */
#pragma once
#include "mine/fingerprint_rules.h"

typedef struct {
    const TmFingerprintRule *rule; /* NULL for the general rule */
    TmLine wording;                /* the title at its full length */
    TmLine family, subject;        /* empty if it has no subject */
} TmCause;

/* `finder` is the rule that found `message`, or NULL. */
void tm_cause_name(const TmFingerprintRules *rules, const TmFingerprintRule *finder, TmText message,
                   TmCause *cause);
guint64 tm_cause_hash(const TmCause *cause);

/* An order that depends on content alone: causes that an earlier rule names come first. */
gboolean tm_cause_precedes(const TmCause *a, const TmCause *b);
