#include "runner/lists.h"

const char **tm_list_join(TmArena *arena, const char *const *first, const char *const *second) {
    guint count =
        (first ? g_strv_length((char **)first) : 0) + (second ? g_strv_length((char **)second) : 0);
    const char **both = tm_arena_new0(arena, const char *, count + 1), **next = both;
    while (first && *first) *next++ = *first++;
    while (second && *second) *next++ = *second++;
    return both;
}

gboolean tm_list_admits(const char *const *wanted, const char *const *values) {
    if (!wanted || !*wanted) return TRUE;
    for (; values && *values; values++)
        if (g_strv_contains(wanted, *values)) return TRUE;
    return FALSE;
}

void tm_json_add_list(TmArena *arena, TmJson *parent, const char *key, const char *const *list) {
    if (!list || !*list) return;
    TmJson *array = tm_json_add(arena, parent, key, TM_JSON_ARRAY);
    for (; *list; list++) tm_json_add_string(arena, array, NULL, *list);
}
