#include "mine/pruned.h"

static gboolean read_hit(const TmJson *kept, TmArena *arena, TmHit *hit) {
    TmPattern *pattern = tm_arena_new0(arena, TmPattern, 1);
    *pattern = (TmPattern){.key = tm_json_integer(kept, "id"),
                           .title = tm_json_string(kept, "title"),
                           .family = tm_json_string(kept, "family"),
                           .rule = tm_json_string(kept, "rule"),
                           .subject = tm_json_string(kept, "subject")};
    tm_class_parse(tm_json_string(kept, "class"), &pattern->class);
    while (pattern->kind < TM_PATTERN_KINDS &&
           !tm_json_equals(kept, "kind", tm_pattern_kind_names[pattern->kind]))
        pattern->kind++;
    *hit = (TmHit){pattern, tm_json_integer(kept, "sequence"), tm_json_integer(kept, "first_call"),
                   tm_json_integer(kept, "times"), tm_json_integer(kept, "wasted_calls")};
    return pattern->key >= 0 && pattern->kind < TM_PATTERN_KINDS && pattern->title &&
           pattern->family && pattern->rule && hit->sequence != TM_UNKNOWN &&
           hit->first_call >= 0 && hit->times >= 0 && hit->wasted_calls >= 0;
}

void tm_restore_pruned(const TmJson *pruned, TmArena *arena, TmSummary *summary,
                       TmFindings *findings) {
    TmRun *run = &summary->run;
    run->tool_calls = tm_json_integer(pruned, "tool_calls");
    run->tool_errors = tm_json_integer(pruned, "tool_errors");
    run->duration_ms = tm_json_integer(pruned, "duration_ms");
    run->content = MAX(tm_json_integer(pruned, "content"), 0);
    gboolean same_outcome = tm_json_integer(pruned, "outcome") == run->outcome;
    const TmJson *kept_hits = tm_json_get(pruned, "hits");
    TmHit *hits = tm_arena_new0(arena, TmHit, kept_hits ? kept_hits->count : 0);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    guint count = 0;
    TM_JSON_EACH (kept, kept_hits)
        count += read_hit(kept, arena, &hits[count]) &&
                 (same_outcome || hits[count].pattern->kind < TM_PATTERN_VERDICT) &&
                 g_hash_table_add(seen, GSIZE_TO_POINTER(hits[count].pattern->key));
    *findings = (TmFindings){.hits = hits, .hit_count = count, .class = findings->class};
    if (!same_outcome) return;
    findings->class = tm_json_string(pruned, "class");
    findings->second_class = tm_json_string(pruned, "second_class");
}
