/* The JSON that a model was asked for: finding it in the reply, and checking its form. */
#pragma once
#include "base/json.h"

/* The object that `reply` is, or the only one in it, in a code fence or on lines of its own; else
 * NULL. JSON within a sentence is not looked for, since a model may be quoting it. A leading
 * <think> block is skipped. */
TmJson *tm_reply_json(TmArena *arena, TmText reply);
/* `reply` without that block and the white space around it. */
TmText tm_reply_words(TmText reply);

/* Checks the part of JSON Schema that ours use: type, properties, required, items, enum (of
 * strings), minimum and maximum. Members that the schema does not name are let be. The error names
 * the place and never quotes the value. */
gboolean tm_schema_check(const TmJson *schema, const TmJson *value, GError **error);

/* Adds `required` and `additionalProperties` to every object of `schema`, as structured outputs
 * demand: all members, and no others. */
void tm_schema_close(TmArena *arena, TmJson *schema);
