#include "stats/soundness.h"

#include "stats/percentile.h"

#define USUAL_TRIALS_PERCENTILE 0.75

/* `slots` is scratch space for four times the trials. Contents are hashes already. */
static guint count_copies(TmRunList trials, gint64 *slots) {
    gsize mask = ((gsize)2 << g_bit_storage(trials.count - 1)) - 1;
    memset(slots, 0, (mask + 1) * sizeof *slots);
    guint copies = 0;
    for (guint i = 0; i < trials.count; i++) {
        gint64 content = trials.runs[i]->content;
        if (!content || !tm_run_judged(trials.runs[i])) continue;
        gsize at = (gsize)content & mask;
        while (slots[at] && slots[at] != content) at = (at + 1) & mask;
        copies += slots[at] == content;
        slots[at] = content;
    }
    return copies;
}

typedef struct {
    TmNightHealth night;
    GArray *cases_by_trials; /* of guint: how many cases have so many trials */
    guint named_cases;       /* those with an id; a run without one is no trial of anything */
} NightSums;

/* The cases that have an id, of one suite in one batch. */
typedef struct {
    guint cases;
    guint last_counted; /* its number plus one */
} BatchSums;

struct TmInspection {
    TmArena *arena;
    const TmRunSet *set;
    TmGrouper *grouper;
    GArray *nights;      /* of NightSums, by the number of their group */
    BatchSums **batches; /* by cohort */
    guint changed_cases;
};

static int by_batch(const TmCohort *a, const TmCohort *b) {
    int order = tm_compare_names(a->suite, b->suite);
    return order ? order : tm_compare_names(a->batch, b->batch);
}

static int nights_by_batch(const void *a, const void *b, G_GNUC_UNUSED void *data) {
    return by_batch(((const TmNightHealth *)a)->cohort, ((const TmNightHealth *)b)->cohort);
}

static BatchSums **batches_of_cohorts(TmArena *arena, const TmRunSet *set) {
    BatchSums **batches = tm_arena_new0(arena, BatchSums *, set->cohorts->len);
    g_autoptr(GTree) known = g_tree_new((GCompareFunc)by_batch);
    for (guint i = 0; i < set->cohorts->len; i++) {
        if ((batches[i] = g_tree_lookup(known, set->cohorts->pdata[i]))) continue;
        batches[i] = tm_arena_new0(arena, BatchSums, 1);
        g_tree_insert(known, set->cohorts->pdata[i], batches[i]);
    }
    return batches;
}

static void clear_night(void *sums) {
    g_array_unref(((NightSums *)sums)->cases_by_trials);
}

static int by_harness(const TmCohort *a, const TmCohort *b) {
    int order = by_batch(a, b);
    return order ? order : tm_compare_names(a->harness, b->harness);
}

static gboolean any_harness_has_two_models(const TmRunSet *set) {
    g_autoptr(GTree) known = g_tree_new((GCompareFunc)by_harness);
    for (guint i = 0; i < set->cohorts->len; i++) {
        TmCohort *cohort = set->cohorts->pdata[i];
        if (!cohort->model) continue;
        const TmCohort *other = g_tree_lookup(known, cohort);
        if (other && !g_str_equal(other->model, cohort->model)) return TRUE;
        g_tree_insert(known, cohort, cohort);
    }
    return FALSE;
}

/* A run that broke before its first answer names no model. It is not a night of its own. */
TmInspection *tm_inspection_new(TmArena *arena, const TmRunSet *set) {
    const char *const keys[] = {"suite", "batch", "harness",
                                any_harness_has_two_models(set) ? "model" : NULL, NULL};
    TmInspection *inspection = g_new(TmInspection, 1);
    *inspection = (TmInspection){.arena = arena,
                                 .set = set,
                                 .grouper = tm_grouper_new(arena, set, keys, FALSE, NULL),
                                 .nights = g_array_new(FALSE, TRUE, sizeof(NightSums)),
                                 .batches = batches_of_cohorts(arena, set)};
    g_array_set_clear_func(inspection->nights, clear_night);
    return inspection;
}

void tm_inspection_free(TmInspection *inspection) {
    if (!inspection) return;
    tm_grouper_free(inspection->grouper);
    g_array_unref(inspection->nights);
    g_free(inspection);
}

static void add_to_night(NightSums *sums, TmRunList runs) {
    TmNightHealth *night = &sums->night;
    if (!night->cohort) {
        night->cohort = runs.runs[0]->cohort;
        sums->cases_by_trials = g_array_new(FALSE, TRUE, sizeof(guint));
    }
    for (guint i = 0; !night->cohort->model && i < runs.count; i++)
        night->cohort = runs.runs[i]->cohort;
    night->runs += runs.count;
    g_autofree gint64 *slots = g_new(gint64, 4 * (gsize)runs.count);
    for (TmTrials trials; tm_next_case(&runs, &trials); night->cases++) {
        guint count = trials.trials.count;
        night->invalid += trials.outcomes[TM_OUTCOME_INVALID];
        night->unjudged += trials.outcomes[TM_OUTCOME_UNJUDGED];
        night->copies += count_copies(trials.trials, slots);
        if (!tm_trials_case(&trials)->case_id) continue;
        if (count >= sums->cases_by_trials->len) g_array_set_size(sums->cases_by_trials, count + 1);
        g_array_index(sums->cases_by_trials, guint, count)++;
        sums->named_cases++;
    }
}

static void add_case(TmInspection *inspection, const TmTrials *trials) {
    const TmCase *eval_case = tm_trials_case(trials);
    inspection->changed_cases += tm_trials_differ_in_version(trials);
    for (guint i = 0; eval_case->case_id && i < trials->trials.count; i++) {
        BatchSums *batch = inspection->batches[trials->trials.runs[i]->cohort->number];
        batch->cases += batch->last_counted != eval_case->number + 1;
        batch->last_counted = eval_case->number + 1;
    }
}

void tm_inspection_add(TmInspection *inspection, TmRunList runs) {
    g_autoptr(TmArena) lists = tm_arena_new();
    const TmGrouping *grouping = tm_grouper_add(inspection->grouper, lists, runs);
    g_array_set_size(inspection->nights, grouping->count);
    for (guint i = 0; i < grouping->count; i++)
        add_to_night(&g_array_index(inspection->nights, NightSums, i), grouping->groups[i].runs);
    for (TmTrials trials; tm_next_case(&runs, &trials);) add_case(inspection, &trials);
}

static TmNightHealth night_of(const TmInspection *inspection, const TmGroup *group) {
    const NightSums *sums = &g_array_index(inspection->nights, NightSums, group->number);
    TmNightHealth night = sums->night;
    g_autofree double *counts = g_new(double, night.cases);
    for (guint trials = 0, filled = 0; trials < sums->cases_by_trials->len; trials++)
        for (guint left = g_array_index(sums->cases_by_trials, guint, trials); left; left--)
            counts[filled++] = trials;
    night.usual_trials =
        sums->named_cases
            ? (guint)ceil(tm_percentile(counts, sums->named_cases, USUAL_TRIALS_PERCENTILE))
            : 1;
    for (guint trials = 1; trials < night.usual_trials; trials++)
        night.missing_trials +=
            (night.usual_trials - trials) * g_array_index(sums->cases_by_trials, guint, trials);
    guint in_batch = inspection->batches[night.cohort->number]->cases;
    night.missing_cases = in_batch - MIN(in_batch, sums->named_cases);
    return night;
}

gboolean tm_harness_is_mixed(TmArena *arena, TmRunList runs, TmMixedHarness *mixed) {
    static const char *const keys[] = {"harness_version", "workflow_rev"};
    for (gsize key = 0; key < G_N_ELEMENTS(keys); key++) {
        const char **versions = tm_distinct_values(arena, runs, keys[key]);
        if (!versions[0] || !versions[1]) continue;
        *mixed = (TmMixedHarness){runs.runs[0]->cohort->harness, keys[key], versions};
        return TRUE;
    }
    return FALSE;
}

static void find_mixed_harnesses(TmArena *arena, const TmRunSet *set, TmRunList samples,
                                 TmSoundness *soundness) {
    const TmGrouping *harnesses =
        tm_group(arena, set, samples, (const char *const[]){"harness", NULL}, TRUE, NULL);
    soundness->mixed = tm_arena_new0(arena, TmMixedHarness, harnesses->count);
    for (guint i = 0; i < harnesses->count; i++)
        soundness->mixed_count += tm_harness_is_mixed(arena, harnesses->groups[i].runs,
                                                      &soundness->mixed[soundness->mixed_count]);
}

const TmSoundness *tm_inspection_result(const TmInspection *inspection) {
    TmArena *arena = inspection->arena;
    const TmGrouping *grouping = tm_grouper_sorted(inspection->grouper);
    TmSoundness *soundness = tm_arena_new0(arena, TmSoundness, 1);
    TmNightHealth *nights = tm_arena_new0(arena, TmNightHealth, grouping->count),
                  *total = &soundness->total;
    g_autoptr(GHashTable) turnouts = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < grouping->count; i++) {
        TmNightHealth *night = &nights[i];
        *night = night_of(inspection, &grouping->groups[i]);
        if (g_hash_table_add(turnouts, night->cohort->turnout))
            night->missing_trials =
                MAX(night->missing_trials, tm_unrun_trials(night->cohort->turnout));
    }
    g_qsort_with_data(nights, (int)grouping->count, sizeof *nights, nights_by_batch, NULL);
    for (const TmNightHealth *night = nights; night < nights + grouping->count; night++) {
        total->cases += night->cases;
        total->runs += night->runs;
        total->invalid += night->invalid;
        total->unjudged += night->unjudged;
        total->missing_trials += night->missing_trials;
        total->missing_cases += night->missing_cases;
        total->copies += night->copies;
    }
    soundness->nights = nights;
    soundness->night_count = grouping->count;
    soundness->changed_cases = inspection->changed_cases;
    find_mixed_harnesses(arena, inspection->set, grouping->samples, soundness);
    return soundness;
}

const TmSoundness *tm_soundness(TmArena *arena, const TmRunSet *set, TmRunList runs) {
    g_autoptr(TmInspection) inspection = tm_inspection_new(arena, set);
    tm_inspection_add(inspection, runs);
    return tm_inspection_result(inspection);
}
