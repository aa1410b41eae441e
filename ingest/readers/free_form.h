/* The events of a home-grown harness, whose types and payloads go by other names than ours. */
#pragma once
#include "ingest/readers/fields.h"

/* What a run's events say between them. */
typedef struct {
    TmJson *labels;
    const TmJson *verdict;
    double totals[TM_FIELDS];
} TmFreeFormRun;

/* It, and all that is gathered into it, is kept in the reader's `file_arena`. */
TmFreeFormRun *tm_free_form_run_new(TmReader *reader);
void tm_free_form_gather(TmReader *reader, TmFreeFormRun *run, TmEventType type,
                         const TmJson *payload);

/* The native name of an event type, by --map or its usual names; else `given`. */
const char *tm_free_form_type(const TmReadOptions *options, const char *given, TmArena *arena);

/* Both give the members that a payload gains under their native names, kept in `arena`: that of
 * run_finished, once all of the run is gathered, and that of a call, a result or a denial. */
const TmJson *tm_free_form_ending(const TmReadOptions *options, const TmFreeFormRun *run,
                                  const TmJson *payload, TmArena *arena);
const TmJson *tm_free_form_call(TmEventType type, const TmJson *payload, TmArena *arena);
