/* Runs and their events, read back from the record. */
#pragma once
#include "base/event.h"
#include "store/store.h"

typedef struct {
    gint64 id; /* of its row */
    TmEvent event;
} TmStoredEvent;

static inline gint64 tm_event_id(gint64 run, gint64 place) {
    return run << 32 | place;
}

typedef enum {
    TM_OWN_EVENTS,
    TM_WITH_VERDICTS, /* as the view trace_event has them: the evidence of verdicts comes last */
} TmEventScope;

/* The run's events by sequence, as TmStoredEvent. Their payloads are kept in `arena`. */
GArray *tm_store_events(TmStore *store, gint64 run, TmEventScope scope, TmArena *arena,
                        GError **error);

/* The key of the run with this id, or of the only one whose id starts so. The error is
 * TM_ERROR_NOT_FOUND if there is none, and TM_ERROR_USAGE if there are several. */
gboolean tm_store_find_run(TmStore *store, const char *prefix, gint64 *run, GError **error);
const char *tm_store_run_id(TmStore *store, gint64 run, TmArena *arena, GError **error);
