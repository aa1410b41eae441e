/* The hits of one run, as they are found. */
#pragma once
#include "mine/behaviour.h"
#include "mine/summary.h"

typedef struct {
    TmHit hit;
    guint when;       /* of TmWhen */
    const char *gate; /* of the check that failed, or NULL */
} TmFound;

typedef struct {
    const TmRules *rules;
    const TmTimeline *timeline;
    const TmSummary *summary;
    TmArena *arena;
    GArray *found;      /* of TmFound, one for each pattern */
    GHashTable *places; /* private */
} TmHits;

void tm_hits_clear(TmHits *hits);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmHits, tm_hits_clear)

/* Notes that the event `sequence` shows the pattern. The result lasts until the next call. */
TmFound *tm_hits_add(TmHits *hits, const TmPattern *pattern, gint64 sequence, gint64 wasted_calls);
TmFound *tm_hits_add_behaviour(TmHits *hits, TmBehaviour behaviour, const char *subject,
                               gint64 sequence, gint64 wasted_calls);
