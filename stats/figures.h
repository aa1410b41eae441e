/* The figures of one group of runs. A real number is NAN where the runs do not give it. */
#pragma once
#include "stats/cases.h"
#include "stats/means.h"
#include "stats/measures.h"

typedef struct {
    guint cases, runs;
    guint outcomes[TM_OUTCOMES];
    double pooled_rate;   /* of the judged runs */
    TmInterval pooled;    /* Wilson's, as if they were independent */
    TmEstimate pass_at_1; /* the mean over the cases that have a judged trial */
    guint solved_cases;   /* those with a pass */
    /* The mean over the solved cases of the judged trials up to the first pass, itself included. */
    double attempts_to_success;
} TmRates;

TmRates tm_rates(TmRunList runs);

/* Both are over the cases with at least `k` judged trials, and NAN if there is none. */
typedef struct {
    TmEstimate pass_at_k, pass_hat_k;
} TmRepeats;

TmRepeats tm_repeats(TmRunList runs, guint k);

/* Of all runs, whatever their outcome: an outage costs money too. */
typedef struct {
    double mean[TM_MEASURES]; /* over the runs that give the measure */
    double median_duration_ms, p95_duration_ms;
    gboolean cost_estimated; /* some cost comes from prices */
    double mean_score;
    guint helped; /* runs in which a person stepped in */
    double help_minutes;
    /* Runs that both a person and the judge gave a verdict; those of them that the judge passed;
     * and of these, those that the person failed. */
    guint labelled, labelled_passes, false_passes;
} TmEffort;

TmEffort tm_effort(TmRunList runs);
