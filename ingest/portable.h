/* What the store holds of a run beside its events, as the member `tracemine` of the run's first
 * exported event. */
#pragma once
#include "ingest/sink.h"
#include "mine/summary.h"
#include "store/store.h"

/* For the run with this key. It is kept in `arena`. */
TmJson *tm_portable_of(TmStore *store, gint64 run, TmArena *arena, GError **error);

/* Changes what `portable` gives, and leaves the rest. The results point into it and `arena`. */
void tm_portable_read(const TmJson *portable, TmArena *arena, TmRunRecord *record, int *rank,
                      const TmVerdictHead **verdict);
/* Adds the labels that people gave, unless the store has its own. */
gboolean tm_portable_add_labels(TmStore *store, const TmJson *portable, GError **error);
