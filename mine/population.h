/* Which runs could have shown a pattern, laid out for the tests in stats/. */
#pragma once
#include "mine/catalog.h"

typedef enum {
    TM_RUNS_WITH_CALLS, /* a verdict without its trajectory shows no error */
    TM_RUNS_VALID_WITH_CALLS,
    TM_RUNS_JUDGED,
    TM_RUNS_VALID,
    TM_RUNS_ALL,
    TM_POPULATIONS,
} TmPopulation;

TmPopulation tm_population_of(const TmPattern *pattern);
gboolean tm_population_has(TmPopulation population, const TmRun *run);

/* The runs of a set by case and period, for stats/trend_test.h. Runs without a case are compared
 * within their suite. */
typedef struct TmPeriods TmPeriods;

/* `period_of_run` is copied, and `set` must outlive the result. */
TmPeriods *tm_periods_new(const TmRunSet *set, const guint *period_of_run);
/* The first `a_count` runs are period 0, and the rest are period 1. */
TmPeriods *tm_periods_of_sides(const TmRunSet *set, guint a_count);
TmPeriods *tm_periods_of_cohorts(const TmRunSet *set, const guint *period_of_cohort);
void tm_periods_free(TmPeriods *periods);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmPeriods, tm_periods_free)

guint tm_periods_count(const TmPeriods *periods);

/* A period for each cohort: its batch's place, in the order of the batches' first dates. */
guint *tm_order_batches(const TmParts *parts, GError **error);
/* A cohort of the batch that began last, or NULL. `other_than_batch` may name one to pass over. */
const TmCohort *tm_latest_cohort(const TmRunSet *set, const char *other_than_batch);

typedef struct {
    const TmRun *first; /* the period's first run, or NULL */
    guint runs, met;    /* those that could have shown the pattern, and those that did */
} TmPeriodCount;

static inline double tm_period_rate(const TmPeriodCount *count) {
    return count->runs ? (double)count->met / count->runs : NAN;
}

/* One for each period, kept in `arena`. */
TmPeriodCount *tm_periods_tally(TmPeriods *periods, const TmMined *mined, TmArena *arena);

/* The units that the pattern's sightings are to be held against. */
TmStrata *tm_periods_strata(TmPeriods *periods, const TmMined *mined);
/* From period 0 to period 1. */
TmShift tm_periods_shift(TmPeriods *periods, const TmMined *mined);

/* The meetings as sightings of units that are numbered like the runs. */
TmSighting *tm_sightings_of(const TmMined *mined);

/* Numbers things by their hashes, from 0 in the order in which they are first asked for. `numbers`
 * is a table with direct keys. */
guint tm_number_of(GHashTable *numbers, guint64 hash);
