/* Runs arranged by case. Trials of one case are correlated, so the case is the unit of evidence and
 * every statistic starts from here. Lists point into their TmRunSet, which must not grow meanwhile.
 */
#pragma once
#include "base/run.h"

/* Runs in the order of their cases' numbers, and within a case in the order of the set. */
typedef struct {
    const TmRun **runs;
    guint count;
} TmRunList;

/* Lists the `count` runs of `set` from index `first` on. */
TmRunList tm_run_list(TmArena *arena, const TmRunSet *set, guint first, guint count);

/* One run of each cohort among `runs`, for questions about cohorts alone. */
TmRunList tm_cohort_samples(TmArena *arena, TmRunList runs);

/* The trials of one case. */
typedef struct {
    TmRunList trials;
    guint outcomes[TM_OUTCOMES];
} TmTrials;

/* Moves the first case of `rest` to `trials`. FALSE when none is left. */
gboolean tm_next_case(TmRunList *rest, TmTrials *trials);

/* The case as its last trial describes it. There must be a trial. */
static inline const TmCase *tm_trials_case(const TmTrials *trials) {
    return trials->trials.runs[trials->trials.count - 1]->eval_case;
}

static inline guint tm_trials_judged(const TmTrials *trials) {
    return trials->outcomes[TM_OUTCOME_PASS] + trials->outcomes[TM_OUTCOME_FAIL];
}

/* The share of the judged trials that passed, or NAN if there are none. */
static inline double tm_trials_rate(const TmTrials *trials) {
    guint judged = tm_trials_judged(trials);
    return judged ? (double)trials->outcomes[TM_OUTCOME_PASS] / judged : NAN;
}

/* An unknown version is taken to be the same as any. */
static inline gboolean tm_same_version(const TmCase *a, const TmCase *b) {
    return a == b || !a->case_version || !b->case_version ||
           g_str_equal(a->case_version, b->case_version);
}

gboolean tm_trials_differ_in_version(const TmTrials *trials);

/* Orders names as people do, with case-9 before case-10, and NULL last. */
int tm_compare_names(const char *a, const char *b);
/* By suite, then by case_id. */
int tm_compare_cases(const TmCase *a, const TmCase *b);
/* Orders runs of one date by their labels, so that the order of ingest decides nothing. */
int tm_compare_labels(const TmRun *a, const TmRun *b);
/* By date, and then so. */
int tm_compare_dates(const TmRun *a, const TmRun *b);
/* The keys of `names` in that order, then NULL. They are borrowed. */
const char **tm_sorted_names(TmArena *arena, GHashTable *names);
