#include "ingest/extent.h"

static gboolean closes_a_run(TmEventType type) {
    return type == TM_EVENT_RUN_FINISHED ||
           (type >= TM_EVENT_VERIFICATION_STARTED && type <= TM_EVENT_SEMANTIC_REVIEWED);
}

TmExtent tm_extent_of(const TmReadyEvent *events, guint count) {
    TmExtent extent = {count, 0};
    const TmFact *last = &events[count - 1].fact;
    if (last->type == TM_EVENT_RUN_FINISHED)
        extent.ending = 1 + tm_json_has(last->payload, "outcome");
    while (extent.work > 1 && closes_a_run(events[extent.work - 1].fact.type)) extent.work--;
    return extent;
}

gboolean tm_work_fits(const TmReadyEvent *events, gint64 work, const TmOpenRun *stored,
                      gint64 stored_work) {
    gboolean ours_longer = work > stored_work;
    gint64 longer = MAX(work, stored_work), shorter = MIN(work, stored_work), matched = 1;
    for (gint64 i = 1; i < longer && matched < shorter; i++)
        matched += events[ours_longer ? i : matched].digest ==
                   g_array_index(stored->known, TmKnownEvent, ours_longer ? matched : i).digest;
    return matched + 1 >= shorter;
}
