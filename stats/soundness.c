#include "stats/soundness.h"

#include "stats/groups.h"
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

static TmNight examine(TmRunList runs) {
    TmNight night = {.cohort = runs.runs[0]->cohort, .runs = runs.count};
    g_autofree double *counts = g_new(double, runs.count);
    g_autofree gint64 *slots = g_new(gint64, 4 * (gsize)runs.count);
    for (TmTrials trials; tm_next_case(&runs, &trials);) {
        counts[night.cases++] = trials.trials.count;
        night.invalid += trials.outcomes[TM_OUTCOME_INVALID];
        night.unjudged += trials.outcomes[TM_OUTCOME_UNJUDGED];
        night.copies += count_copies(trials.trials, slots);
    }
    night.usual_trials = (guint)ceil(tm_percentile(counts, night.cases, USUAL_TRIALS_PERCENTILE));
    for (guint i = 0; i < night.cases; i++)
        night.missing_trials += (guint)fmax(night.usual_trials - counts[i], 0);
    return night;
}

static gboolean same_batch(const TmCohort *a, const TmCohort *b) {
    return g_strcmp0(a->batch, b->batch) == 0 && g_strcmp0(a->suite, b->suite) == 0;
}

static int by_batch(const void *left, const void *right, G_GNUC_UNUSED void *data) {
    const TmCohort *a = ((const TmGroup *)left)->runs.runs[0]->cohort;
    const TmCohort *b = ((const TmGroup *)right)->runs.runs[0]->cohort;
    int order = tm_compare_names(a->suite, b->suite);
    return order ? order : tm_compare_names(a->batch, b->batch);
}

/* The groups and their nights are in the order of by_batch(). */
static void count_missing_cases(const TmRunSet *set, const TmGroup *groups, TmNight *nights,
                                guint count) {
    g_autofree guint *met_until = g_new0(guint, set->case_count + 1);
    for (guint start = 0, end = 1; start < count; start = end++) {
        while (end < count && same_batch(nights[start].cohort, nights[end].cohort)) end++;
        guint cases = 0;
        for (const TmGroup *group = groups + start; group < groups + end; group++)
            for (guint i = 0; i < group->runs.count; i++) {
                const TmCase *eval_case = group->runs.runs[i]->eval_case;
                cases += met_until[eval_case->number] != end && eval_case->case_id;
                met_until[eval_case->number] = end;
            }
        for (guint i = start; i < end; i++)
            nights[i].missing_cases = cases - MIN(cases, nights[i].cases);
    }
}

static void find_mixed_harnesses(TmArena *arena, const TmRunSet *set, TmRunList runs,
                                 TmSoundness *soundness) {
    static const char *const keys[] = {"harness_version", "workflow_rev"};
    TmRunList samples = tm_cohort_samples(arena, runs);
    const TmGrouping *harnesses =
        tm_group(arena, set, samples, (const char *const[]){"harness", NULL}, TRUE, NULL);
    soundness->mixed = tm_arena_new0(arena, TmMixedHarness, harnesses->count);
    for (guint i = 0; i < harnesses->count; i++)
        for (gsize key = 0; key < G_N_ELEMENTS(keys); key++) {
            const TmGroup *group = &harnesses->groups[i];
            const char **versions = tm_distinct_values(arena, group->runs, keys[key]);
            if (!versions[0] || !versions[1]) continue;
            soundness->mixed[soundness->mixed_count++] =
                (TmMixedHarness){group->values[0], keys[key], versions};
            break;
        }
}

static guint count_changed_cases(TmRunList runs) {
    guint changed = 0, last_counted = G_MAXUINT;
    for (guint i = 1; i < runs.count; i++) {
        const TmCase *before = runs.runs[i - 1]->eval_case, *now = runs.runs[i]->eval_case;
        if (before->number != now->number || now->number == last_counted ||
            tm_same_version(before, now))
            continue;
        changed++;
        last_counted = now->number;
    }
    return changed;
}

const TmSoundness *tm_soundness(TmArena *arena, const TmRunSet *set, TmRunList runs) {
    static const char *const keys[] = {"suite", "batch", "harness", "model", NULL};
    TmGrouping *grouping = tm_group(arena, set, runs, keys, FALSE, NULL);
    g_qsort_with_data(grouping->groups, (int)grouping->count, sizeof(TmGroup), by_batch, NULL);
    TmSoundness *soundness = tm_arena_new0(arena, TmSoundness, 1);
    TmNight *nights = tm_arena_new0(arena, TmNight, grouping->count), *total = &soundness->total;
    for (guint i = 0; i < grouping->count; i++) nights[i] = examine(grouping->groups[i].runs);
    count_missing_cases(set, grouping->groups, nights, grouping->count);
    for (const TmNight *night = nights; night < nights + grouping->count; night++) {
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
    soundness->changed_cases = count_changed_cases(runs);
    find_mixed_harnesses(arena, set, runs, soundness);
    return soundness;
}
