/* What a JSON tree calls its values, where that may make them secrets. Private to redaction. */
#pragma once
#include "ingest/redact.h"

/* An object, and what its members say of each other. */
typedef struct {
    const TmJson *object;
    TmSecretName name;             /* what the object itself is called */
    const char *const *typed_keys; /* of what a browser is to type into a password field */
    const TmJson *titles;          /* of the columns of a table among them */
} TmSiblings;

TmSiblings tm_siblings_in(const TmRedactor *redactor, const TmJson *object, TmSecretName name);

/* What the value under `key` is called: by that key, by a sibling as in {"Name": ..., "Value":
 * ...}, or by what its object is. */
TmSecretName tm_member_name(const TmRedactor *redactor, const TmSiblings *siblings, TmText key);
/* Whether that, or the next function, needs asking even where `siblings` has only its `object`. */
gboolean tm_key_may_matter(TmText key);
gboolean tm_key_names_environment(TmText key);

static inline gboolean tm_holds_rows(const TmJson *node) {
    return node->type == TM_JSON_ARRAY && tm_json_is(tm_json_first(node), TM_JSON_ARRAY);
}

/* The first of `rows` that is no mere caption, if it has the titles and a secret's is among them.
 */
const TmJson *tm_header_among(const TmRedactor *redactor, const TmJson *rows);
/* What a column's title says. It is a string, or an object that has a `name`. */
TmSecretName tm_column_name(const TmRedactor *redactor, const TmJson *title);
