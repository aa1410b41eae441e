#include "mine/findings.h"

static void add_hit(GArray *hits, const TmFact *fact, gint64 first_call, gint64 wasted_calls) {
    for (guint i = 0; i < hits->len; i++) {
        TmHit *hit = &g_array_index(hits, TmHit, i);
        if (hit->pattern->key != fact->pattern->key) continue;
        hit->times++;
        hit->wasted_calls += wasted_calls;
        return;
    }
    TmHit hit = {fact->pattern, fact->sequence, first_call, 1, wasted_calls};
    g_array_append_val(hits, hit);
}

void tm_find(G_GNUC_UNUSED const TmRules *rules, const TmTimeline *timeline,
             const TmSummary *summary, TmArena *arena, TmFindings *findings) {
    g_autoptr(GArray) hits = g_array_new(FALSE, FALSE, sizeof(TmHit));
    for (guint i = 0; i < timeline->call_count; i++)
        if (timeline->calls[i].failed) add_hit(hits, timeline->calls[i].result, i + 1, 1);
    TmOutcome outcome = summary->run.outcome;
    const TmFact *judged = summary->verdict ? summary->verdict->evidence : timeline->facts;
    guint count = summary->verdict ? summary->verdict->evidence_count : timeline->fact_count;
    for (guint i = 0; i < count; i++) {
        const TmPattern *pattern = judged[i].pattern;
        if (pattern && ((pattern->kind == TM_PATTERN_VERDICT && outcome == TM_OUTCOME_FAIL) ||
                        (pattern->kind == TM_PATTERN_OUTAGE && outcome == TM_OUTCOME_INVALID)))
            add_hit(hits, &judged[i], timeline->call_count, 0);
    }
    gboolean classed = outcome == TM_OUTCOME_FAIL || outcome == TM_OUTCOME_INVALID;
    *findings = (TmFindings){
        .hits = (TmHit *)(void *)tm_arena_copy(arena, hits->data, hits->len * sizeof(TmHit)),
        .hit_count = hits->len,
        .class = classed ? tm_class_names[TM_CLASS_UNCLASSIFIED] : NULL};
}
