/* YAML to the tree of json.h and back. */
#pragma once
#include "base/json.h"

/* Reads one document, with the line of each node; an empty one is null. Plain scalars that are
 * written as JSON writes numbers, and true, false and null in any case, get those types. A
 * repeated key is an error. Errors start with "NAME:LINE: ". */
TmJson *tm_yaml_parse(TmArena *arena, TmText text, const char *name, GError **error);

/* Appends `root` in block style. Any YAML parser reads its strings back as strings. */
void tm_yaml_write(GString *out, const TmJson *root);
