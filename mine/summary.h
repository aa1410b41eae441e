/* A run's labels, outcome and totals, from its timeline. Nothing here touches the store.
 *
 * TmRun.detail has these members, each only where it applies:
 *   human_help, human_minutes   how often a person stepped in, and for how long
 *   safety                      the names of the safety checks that failed, if any ran
 *   escaped                     where a hidden check, a review or a person looked: whether that
 *                               rejected work which the visible checks had passed
 *   limit                       the agent's own limit that ended the run
 *   judge_outcome, by_person    where a person gave the outcome: what it was before, and true
 *   scores                      the numbers of the latest review, by name
 *   needs_review                true: it waits for a person's verdict */
#pragma once
#include "mine/timeline.h"

/* What the store holds of a run beside its events. */
typedef struct {
    const char *source;
    gint64 arrived_ms;
    const TmJson *defaults, *overrides; /* labels that yield to run_started's, and that win */
    const TmJson *pruned;               /* see mine/pruned.h */
} TmRunRecord;

typedef struct {
    TmCohort cohort;
    TmCase eval_case;
    TmRun run; /* its key, cohort and eval_case are not set */
    gint64 attempt;
    gboolean awaits_verdict;       /* its own events give none */
    const TmFact *finished;        /* the run's own run_finished, or NULL */
    const TmLaterVerdict *verdict; /* the one that gave the outcome, or NULL if the run did */
} TmSummary;

/* What the summary points to is kept in `arena`, or is the timeline's. */
void tm_summarise(const TmRunRecord *record, const TmTimeline *timeline, TmArena *arena,
                  TmSummary *summary);
