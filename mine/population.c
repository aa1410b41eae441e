#include "mine/population.h"

#include "mine/behaviour.h"
#include "stats/cases.h"

struct TmPeriods {
    const TmRunSet *set;
    TmUnit *units;
    guint count;
    /* Both are made on first use. */
    TmStrata *strata[TM_POPULATIONS];
    TmPeriodCount *totals[TM_POPULATIONS];
};

TmPopulation tm_population_of(const TmPattern *pattern) {
    if (pattern->kind == TM_PATTERN_OUTAGE) return TM_RUNS_ALL;
    return tm_pattern_shown_by(pattern) <= TM_SHOWN_BY_CALLS ? TM_RUNS_WITH_CALLS : TM_RUNS_VALID;
}

/* A run that an outage cut short, or that waits for its verdict, is no sign that a pattern is gone.
 * A fault of the infrastructure is what invalid runs do show. */
static TmPopulation population_to_test(const TmPattern *pattern) {
    TmPopulation population = tm_population_of(pattern);
    if (population == TM_RUNS_WITH_CALLS && pattern->class != TM_CLASS_INFRASTRUCTURE_FAILURE)
        return TM_RUNS_VALID_WITH_CALLS;
    return population == TM_RUNS_VALID && tm_pattern_shown_by(pattern) == TM_SHOWN_BY_VERDICT
               ? TM_RUNS_JUDGED
               : population;
}

gboolean tm_population_has(TmPopulation population, const TmRun *run) {
    if (population == TM_RUNS_JUDGED) return tm_run_judged(run);
    if (population == TM_RUNS_VALID_WITH_CALLS && run->tool_calls < 0) return FALSE;
    if (population == TM_RUNS_WITH_CALLS)
        return run->tool_calls > 0 || (run->tool_calls == 0 && run->outcome != TM_OUTCOME_INVALID);
    return population == TM_RUNS_ALL || run->outcome != TM_OUTCOME_INVALID;
}

guint tm_number_of(GHashTable *numbers, guint64 hash) {
    guint count = g_hash_table_size(numbers);
    guint found = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, GSIZE_TO_POINTER(hash)));
    if (found) return found - 1;
    g_hash_table_insert(numbers, GSIZE_TO_POINTER(hash), GUINT_TO_POINTER(count + 1));
    return count;
}

TmPeriods *tm_periods_new(const TmRunSet *set, const guint *period_of_run) {
    TmPeriods *periods = g_new(TmPeriods, 1);
    *periods = (TmPeriods){.set = set, .units = g_new(TmUnit, set->runs->len + 1), .count = 1};
    g_autoptr(GHashTable) suites = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < set->runs->len; i++) {
        const TmCase *eval_case = tm_run_at(set, i)->eval_case;
        guint stratum = eval_case->number;
        if (!eval_case->case_id)
            stratum = set->case_count + tm_number_of(suites, tm_hash(tm_text(eval_case->suite), 0));
        periods->units[i] = (TmUnit){stratum, period_of_run[i]};
        periods->count = MAX(periods->count, period_of_run[i] + 1);
    }
    return periods;
}

TmPeriods *tm_periods_of_sides(const TmRunSet *set, guint a_count) {
    g_autofree guint *sides = g_new0(guint, set->runs->len + 1);
    for (guint i = a_count; i < set->runs->len; i++) sides[i] = 1;
    TmPeriods *periods = tm_periods_new(set, sides);
    periods->count = 2;
    return periods;
}

TmPeriods *tm_periods_of_cohorts(const TmRunSet *set, const guint *period_of_cohort) {
    g_autofree guint *period_of_run = g_new0(guint, set->runs->len + 1);
    for (guint i = 0; i < set->runs->len; i++)
        period_of_run[i] = period_of_cohort[tm_run_at(set, i)->cohort->number];
    TmPeriods *periods = tm_periods_new(set, period_of_run);
    for (guint i = 0; i < set->cohorts->len; i++)
        periods->count = MAX(periods->count, period_of_cohort[i] + 1);
    return periods;
}

typedef struct {
    const char *name;
    gint64 date_ms;
    guint number;
} Batch;

static int by_date(const void *left, const void *right) {
    const Batch *a = left, *b = right;
    if (a->date_ms != b->date_ms) return a->date_ms < b->date_ms ? -1 : 1;
    return tm_compare_names(a->name, b->name);
}

guint *tm_order_batches(const TmParts *parts, GError **error) {
    const TmRunSet *set = parts->set;
    guint most = set->cohorts->len + 1;
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autofree Batch *batches = g_new0(Batch, most);
    g_autofree guint *batch_of_cohort = g_new0(guint, most);
    for (guint i = 0; i < set->cohorts->len; i++) {
        const char *name = ((const TmCohort *)set->cohorts->pdata[i])->batch;
        guint number = batch_of_cohort[i] = tm_number_of(numbers, tm_hash(tm_text(name), 0));
        batches[number] = (Batch){name, G_MAXINT64, number};
    }
    for (guint part = 0; part < parts->count; part++) {
        if (!tm_parts_load(parts, part, error)) return NULL;
        for (guint i = 0; i < set->runs->len; i++) {
            Batch *batch = &batches[batch_of_cohort[tm_run_at(set, i)->cohort->number]];
            batch->date_ms = MIN(batch->date_ms, tm_run_at(set, i)->date_ms);
        }
    }
    guint count = g_hash_table_size(numbers);
    qsort(batches, count, sizeof *batches, by_date);
    g_autofree guint *place = g_new0(guint, most);
    for (guint i = 0; i < count; i++) place[batches[i].number] = i;
    for (guint i = 0; i < set->cohorts->len; i++) batch_of_cohort[i] = place[batch_of_cohort[i]];
    return g_steal_pointer(&batch_of_cohort);
}

const TmCohort *tm_latest_cohort(const TmRunSet *set, const char *other_than_batch) {
    TmParts whole = tm_one_part(set);
    g_autofree guint *places = tm_order_batches(&whole, NULL);
    const TmCohort *newest = NULL;
    for (guint i = 0; i < set->runs->len; i++) {
        const TmCohort *cohort = tm_run_at(set, i)->cohort;
        if (other_than_batch && !g_strcmp0(cohort->batch, other_than_batch)) continue;
        if (!newest || places[cohort->number] >= places[newest->number]) newest = cohort;
    }
    return newest;
}

void tm_periods_free(TmPeriods *periods) {
    if (!periods) return;
    for (TmPopulation population = 0; population < TM_POPULATIONS; population++) {
        tm_strata_free(periods->strata[population]);
        g_free(periods->totals[population]);
    }
    g_free(periods->units);
    g_free(periods);
}

guint tm_periods_count(const TmPeriods *periods) {
    return periods->count;
}

static TmPopulation prepare_for(TmPeriods *periods, TmPopulation population) {
    if (periods->strata[population]) return population;
    guint count = periods->set->runs->len;
    g_autofree TmUnit *units = g_memdup2(periods->units, (count + 1) * sizeof *units);
    TmPeriodCount *totals = periods->totals[population] = g_new0(TmPeriodCount, periods->count);
    for (guint i = 0; i < count; i++) {
        const TmRun *run = tm_run_at(periods->set, i);
        TmPeriodCount *total = &totals[units[i].value];
        if (!total->first || run->date_ms < total->first->date_ms) total->first = run;
        if (tm_population_has(population, run))
            total->runs++;
        else
            units[i].stratum = TM_NO_STRATUM;
    }
    periods->strata[population] = tm_strata_new(units, NULL, count);
    return population;
}

TmPeriodCount *tm_periods_tally(TmPeriods *periods, const TmMined *mined, TmArena *arena) {
    TmPopulation population = prepare_for(periods, tm_population_of(&mined->pattern));
    TmPeriodCount *counts = tm_arena_new0(arena, TmPeriodCount, periods->count);
    memcpy(counts, periods->totals[population], periods->count * sizeof *counts);
    for (guint i = 0; i < mined->meetings->len; i++) {
        TmUnit unit = tm_strata_unit(periods->strata[population], tm_meeting_at(mined, i)->run);
        counts[unit.value].met += unit.stratum != TM_NO_STRATUM;
    }
    return counts;
}

TmSighting *tm_sightings_of(const TmMined *mined) {
    TmSighting *sightings = g_new(TmSighting, mined->meetings->len + 1);
    for (guint i = 0; i < mined->meetings->len; i++)
        sightings[i] =
            (TmSighting){tm_meeting_at(mined, i)->run, tm_meeting_at(mined, i)->first_call, 1};
    return sightings;
}

TmStrata *tm_periods_strata(TmPeriods *periods, const TmMined *mined) {
    return periods->strata[prepare_for(periods, population_to_test(&mined->pattern))];
}

TmShift tm_periods_shift(TmPeriods *periods, const TmMined *mined) {
    g_autofree TmSighting *sightings = tm_sightings_of(mined);
    return tm_shift(tm_periods_strata(periods, mined), sightings, mined->meetings->len, 0, 1, 2);
}
