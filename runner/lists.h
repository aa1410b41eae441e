/* Lists of strings that end in NULL. A list that is NULL itself is empty. */
#pragma once
#include "base/json.h"

/* A new list of both. It shares their strings. */
const char **tm_list_join(TmArena *arena, const char *const *first, const char *const *second);

/* Whether `wanted` is empty or holds one of `values`. */
gboolean tm_list_admits(const char *const *wanted, const char *const *values);

/* Adds a list as a JSON array, unless it is empty. */
void tm_json_add_list(TmArena *arena, TmJson *parent, const char *key, const char *const *list);
