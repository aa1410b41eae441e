#include "ingest/readers/marks.h"

#include "base/json.h"

gboolean tm_text_starts_any(TmText text, const char *const *starts) {
    for (; starts && *starts; starts++)
        if (tm_text_starts(text, *starts)) return TRUE;
    return FALSE;
}

gboolean tm_text_skip(TmText *text, const char *prefix) {
    if (!tm_text_starts(*text, prefix)) return FALSE;
    *text = tm_text_of(text->data + strlen(prefix), text->length - strlen(prefix));
    return TRUE;
}

gint64 tm_text_leading_integer(TmText text) {
    if (!text.length || g_ascii_isspace(*text.data)) return TM_UNKNOWN;
    char *end = NULL;
    gint64 number = g_ascii_strtoll(text.data, &end, 10);
    return end == text.data ? TM_UNKNOWN : number;
}

TmText tm_text_after(TmText text, const char *mark) {
    const char *found = tm_text_find(text, mark);
    if (!found) return tm_text(NULL);
    found += strlen(mark);
    return tm_text_of(found, text.data + text.length - found);
}

TmText tm_text_before(TmText text, const char *mark) {
    const char *found = tm_text_find(text, mark);
    return found ? tm_text_of(text.data, found - text.data) : text;
}

TmText tm_text_join_lines(TmArena *arena, TmText first, TmText second) {
    if (!first.length || !second.length) return second.length || !first.data ? second : first;
    gsize length = first.length + 1 + second.length;
    char *both = tm_arena_alloc(arena, length + 1);
    memcpy(both, first.data, first.length);
    both[first.length] = '\n';
    memcpy(both + first.length + 1, second.data, second.length);
    both[length] = '\0';
    return tm_text_of(both, length);
}
