/* Runs as they travel between stores. What a store holds of a run beside its events is the member
 * `tracemine` of the run's first exported event. */
#pragma once
#include "ingest/sink.h"
#include "mine/summary.h"
#include "store/store.h"

typedef struct {
    const char *run_id;
    const TmJson *portable;
    GArray *events; /* of TmStoredEvent, by sequence; the caller's */
} TmPortableRun;

/* Loads the run with this key into `arena`. */
gboolean tm_portable_load(TmStore *store, gint64 key, TmArena *arena, TmPortableRun *run,
                          GError **error);
/* Appends it as native events. */
void tm_portable_write(const TmPortableRun *run, GString *out);

/* Changes what `portable` gives, and leaves the rest. The results point into it and `arena`. */
void tm_portable_read(const TmJson *portable, TmArena *arena, TmRunRecord *record, int *rank,
                      const TmVerdictHead **verdict);
/* Adds the labels that people gave, unless the store has its own. */
gboolean tm_portable_add_labels(TmStore *store, const TmJson *portable, GError **error);
