/* What the writer remembers of the runs that events are arriving for. For ingest/writer.c alone.
 *
 * A run whose every fact is remembered is derived without reading anything back. Past a budget the
 * facts are dropped, and the run is derived from the store at the end, with the same result. */
#pragma once
#include "ingest/batch.h"
#include "ingest/origins.h"
#include "mine/derive.h"

typedef struct {
    gint64 sequence;
    guint32 digest;
    guint32 place; /* see tm_event_id() */
} TmKnownEvent;

typedef struct {
    const char *run_id;
    gint64 key;
    int rank;
    guint records;                /* see TmRunHead */
    TmRunRecord record;           /* of a run that is new */
    const TmVerdictHead *verdict; /* likewise */

    TmOriginState *origin;
    const char *stored_batch;
    GArray *known;    /* of TmKnownEvent, by sequence */
    GArray *facts;    /* NULL unless it has them all */
    guint kept_facts; /* those after these still point into the batch */
    guint32 next_place;
    gint64 checked_in; /* the last transaction in which this was seen to agree with the store */
    gboolean has_row;
    gboolean has_case_by_path;
    guint64 pruned_source;              /* stands for the export that said it is pruned, or 0 */
    gboolean is_pruned;                 /* in the store */
    gboolean changed;                   /* in this transaction */
    gboolean counted, counted_as_known; /* in the tally */
    gboolean finished;                  /* its run_finished has come */
    gboolean needs_derivation, marked_stale;
    guint place; /* private */
} TmOpenRun;

typedef struct TmOpenRuns TmOpenRuns;

/* `batch` is the one that a person has named, or NULL. */
TmOpenRuns *tm_open_runs_new(TmStore *store, const TmRules *rules, TmOrigins *origins,
                             const char *batch);
void tm_open_runs_free(TmOpenRuns *runs);

/* Comes first in each transaction. */
gboolean tm_open_runs_begin(TmOpenRuns *runs, GError **error);
/* The run that `head` names: open already, read from the store, or new. */
TmOpenRun *tm_open_run(TmOpenRuns *runs, const TmRunHead *head, GError **error);
/* For what a run must hold on to; it lasts until the run is settled. */
TmArena *tm_open_runs_arena(TmOpenRuns *runs);

/* The place in `known` of the event with this sequence, or where it would go. */
guint tm_open_run_find(const TmOpenRun *run, gint64 sequence, gboolean *found);
void tm_open_run_add(TmOpenRuns *runs, TmOpenRun *run, guint at, const TmReadyEvent *event,
                     gint64 *id);
void tm_open_run_remove(TmOpenRun *run, guint at);

/* Comes last for each batch, whose memory the runs then no longer use. If the events are `written`,
 * runs that are complete are derived at once, while their facts are at hand. */
gboolean tm_open_runs_release(TmOpenRuns *runs, gboolean written, GError **error);

/* Comes last in each transaction: writes the rows of new runs, and derives and closes those that
 * look complete, or all if `last`. */
gboolean tm_open_runs_settle(TmOpenRuns *runs, gboolean last, GError **error);
