/* What a JSON tree calls its values, where that may make them secrets. Private to redaction.
 *
 * A name whose `data` is NULL says nothing. */
#pragma once
#include "ingest/redact.h"

/* An object, and those of its members that say what their siblings hold. */
typedef struct {
    const TmJson *object;
    TmText name;          /* what the object itself is called */
    const TmJson *field;  /* where a browser is to type */
    const TmJson *titles; /* of a table's columns */
} TmSiblings;

TmSiblings tm_siblings_in(const TmJson *object, TmText name);

/* What the value under `key` is called: by that key, by a sibling as in {"Name": ..., "Value":
 * ...}, or by what its object is. */
TmText tm_member_name(TmRedactor *redactor, const TmSiblings *siblings, TmText key);
/* Whether that, or the next function, needs asking even where `siblings` has only its `object`. */
gboolean tm_key_may_matter(TmText key);
gboolean tm_key_names_environment(TmText key);

/* `name` itself, if it is a secret's. */
TmText tm_name_if_suspected(TmRedactor *redactor, TmText name);
