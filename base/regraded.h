/* What became of a stored run that a judge was to grade. runner/ makes it and report/ shows it. */
#pragma once
#include "base/run.h"

typedef enum {
    TM_REGRADED,
    TM_REGRADE_LEFT,  /* the run is not one that a judge may decide */
    TM_REGRADE_BROKE, /* there is no usable verdict */
} TmRegradeStatus;

typedef struct {
    const TmRun *run; /* as it was before */
    const char *run_id;
    TmRegradeStatus status;
    const char *note;       /* why it stays as it was or waits for a person, else the summary */
    TmOutcome verdict;      /* these three only if it was graded */
    double score;           /* or NAN */
    const TmJson *opinions; /* an object: each judge's decision, by its name */
    gint64 input_tokens, output_tokens; /* the judges' */
} TmRegraded;
