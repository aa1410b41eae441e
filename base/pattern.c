#include "base/pattern.h"

const char *const tm_pattern_kind_names[] = {"error", "behaviour", "verdict", "outage", NULL};

gint64 tm_pattern_key(TmPatternKind kind, guint64 fingerprint) {
    return (gint64)(tm_hash(tm_text(tm_pattern_kind_names[kind]), fingerprint) >>
                    (64 - 4 * TM_PATTERN_ID_DIGITS));
}

TmPattern *tm_pattern_copy(TmArena *arena, const TmPattern *pattern) {
    if (!pattern) return NULL;
    TmPattern *copy = tm_arena_alloc(arena, sizeof *copy);
    *copy = *pattern;
    copy->title = tm_arena_strdup(arena, pattern->title);
    copy->family = tm_arena_strdup(arena, pattern->family);
    copy->rule = tm_arena_strdup(arena, pattern->rule);
    copy->subject = tm_arena_strdup(arena, pattern->subject);
    return copy;
}

const char *tm_pattern_id(TmArena *arena, gint64 key) {
    char *id = tm_arena_alloc(arena, TM_PATTERN_ID_DIGITS + 1);
    g_snprintf(id, TM_PATTERN_ID_DIGITS + 1, "%012" G_GINT64_MODIFIER "x", (guint64)key);
    return id;
}
