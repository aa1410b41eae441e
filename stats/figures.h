/* The figures of one group of runs. A real number is NAN where the runs do not give it.
 *
 * Each kind comes from sums, which start from zero and take every case once. */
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

typedef struct {
    TmRates counts;
    TmMoments case_rates, attempts;
    double inverses;
} TmRateSums;

void tm_rates_add(TmRateSums *sums, const TmTrials *trials);
TmRates tm_rates_from(const TmRateSums *sums);
TmRates tm_rates(TmRunList runs);

/* Both are over the cases with at least `k` judged trials, and NAN if there is none. */
typedef struct {
    TmEstimate pass_at_k, pass_hat_k;
} TmRepeats;

typedef struct {
    TmMoments any, all;
    double inverses;
} TmRepeatSums;

void tm_repeats_add(TmRepeatSums *sums, const TmTrials *trials, guint k);
TmRepeats tm_repeats_from(const TmRepeatSums *sums);
TmRepeats tm_repeats(TmRunList runs, guint k);

/* Of all runs, whatever their outcome: an outage costs money too. */
typedef struct {
    TmMoments measures[TM_MEASURES]; /* over the runs that give the measure */
    gboolean cost_estimated;         /* some cost comes from prices */
    TmMoments scores;
    guint helped; /* runs in which a person stepped in */
    TmMoments help_minutes;
    /* Runs that both a person and the judge gave a verdict; those of them that the judge passed;
     * and of these, those that the person failed. */
    guint labelled, labelled_passes, false_passes;
} TmEffort;

void tm_effort_add(TmEffort *effort, TmRunList runs);
