/* All that `stats` says of some runs, in memory that grows with the groups and not with the runs.
 */
#pragma once
#include "base/parts.h"
#include "stats/figures.h"
#include "stats/percentile.h"
#include "stats/scores.h"
#include "stats/soundness.h"

typedef struct {
    const char *const *keys; /* as for tm_group() */
    gboolean pool_suites;
    const guint *ks; /* for pass@k and pass^k, rising, and then 0 */
    gboolean trend;  /* look for changes, if a key reads as time */
    gboolean soundness;
} TmQuestions;

typedef enum { TM_MEDIAN, TM_P95, TM_PERCENTILES } TmPercentile;

typedef struct {
    TmRateSums rates;
    TmRepeatSums *repeats; /* one for each k */
    TmEffort effort;
    double duration_ms[TM_PERCENTILES];
    TmScoreSums *scores;
    gint64 longest_ms;
    TmPercentileSearch *searches; /* private */
} TmGroupFigures;

typedef struct {
    TmQuestions asked; /* `trend` only if changes have been looked for */
    guint run_count;
    const TmGrouping *grouping;   /* its groups' runs are gone */
    TmGroupFigures **figures;     /* by a group's number */
    const TmSoundness *soundness; /* or NULL */
} TmSurvey;

/* The result is kept in `arena`, and borrows from `asked` and from the cohorts and cases. */
const TmSurvey *tm_survey(TmArena *arena, const TmParts *parts, TmQuestions asked, GError **error);
