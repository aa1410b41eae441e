/* The events of OpenHands, which its three formats share. The classic ones are actions and
 * observations; those of the SDK are typed by `kind`. */
#pragma once
#include "ingest/readers/benchmark.h"

/* Zero but for `reader` at first. */
typedef struct {
    TmReader *reader;
    guint64 last_response; /* a hash of its id: one response comes with each of its calls */
    guint64 last_call;     /* a hash of the classic action's id */
    gboolean counts_usage; /* from the events, for a run that states no totals */
} TmOpenHands;

/* Emits an event, and takes from it the task, the model and an error that ended the run. A
 * sub-agent's (see `reader->agent`) gives neither task nor error. */
void tm_openhands_emit(TmOpenHands *run, const TmJson *event);

/* Adds a `metrics` object to the run's totals. */
void tm_openhands_add_metrics(TmReader *reader, const TmJson *metrics);
