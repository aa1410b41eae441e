/* Binary segmentation. Each place in a series splits every case's trials into before and after. The
 * place that splits best is tested by sign flips, with Bonferroni's correction for all the places
 * that were looked at, and if it holds, both parts are searched in the same way. */
#include "stats/change_points.h"

#include "stats/distributions.h"
#include "stats/means.h"
#include "stats/sign_flip.h"

/* One case in one group. */
typedef struct TmCaseTally {
    struct TmCaseTally *next;
    const TmCase *first, *last; /* as its first and its last run have it */
    gboolean changed;           /* in between */
    guint passed, judged;
} CaseTally;

void tm_put_trials_by(TmArena *arena, TmGrouping *grouping) {
    for (TmGroup *group = grouping->groups; group < grouping->groups + grouping->count; group++) {
        TmRunList rest = group->runs;
        for (TmTrials trials; tm_next_case(&rest, &trials);) {
            CaseTally *tally = tm_arena_alloc(arena, sizeof *tally);
            *tally = (CaseTally){.first = trials.trials.runs[0]->eval_case,
                                 .last = tm_trials_case(&trials),
                                 .changed = tm_trials_differ_in_version(&trials),
                                 .passed = trials.outcomes[TM_OUTCOME_PASS],
                                 .judged = tm_trials_judged(&trials)};
            *(group->tallies ? &group->last_tally->next : &group->tallies) = tally;
            group->last_tally = tally;
        }
    }
}

/* One case in a stretch of groups. */
typedef struct {
    const TmCase *eval_case; /* NULL until the case is met */
    gboolean changed;
    guint passed, judged, passed_before, judged_before;
} Tally;

typedef struct {
    TmGroup *groups;
    double places;
    Tally *tallies;      /* by case number */
    GArray *met;         /* of guint: the numbers whose tallies are in use */
    GArray *differences; /* of double */
} Search;

static void count_trials(Search *search, guint start, guint end) {
    for (guint i = 0; i < search->met->len; i++)
        search->tallies[g_array_index(search->met, guint, i)] = (Tally){0};
    g_array_set_size(search->met, 0);
    for (const TmGroup *group = search->groups + start; group < search->groups + end; group++)
        for (const CaseTally *more = group->tallies; more; more = more->next) {
            Tally *tally = &search->tallies[more->first->number];
            if (tally->eval_case)
                tally->changed |= !tm_same_version(tally->eval_case, more->first);
            else
                g_array_append_val(search->met, more->first->number);
            tally->eval_case = more->last;
            tally->changed |= more->changed;
            tally->passed += more->passed;
            tally->judged += more->judged;
        }
}

static void move_to_before(Search *search, const TmGroup *group) {
    for (const CaseTally *moved = group->tallies; moved; moved = moved->next) {
        Tally *tally = &search->tallies[moved->first->number];
        tally->passed_before += moved->passed;
        tally->judged_before += moved->judged;
    }
}

/* Fills `differences` with after less before, and returns their moments. */
static TmMoments differ(Search *search) {
    TmMoments moments = {0};
    g_array_set_size(search->differences, search->met->len);
    for (guint i = 0; i < search->met->len; i++) {
        const Tally *tally = &search->tallies[g_array_index(search->met, guint, i)];
        guint judged_after = tally->judged - tally->judged_before;
        if (tally->changed || !tally->judged_before || !judged_after) continue;
        double difference = (double)(tally->passed - tally->passed_before) / judged_after -
                            (double)tally->passed_before / tally->judged_before;
        g_array_index(search->differences, double, (guint)moments.count) = difference;
        tm_moments_add(&moments, difference);
    }
    return moments;
}

static TmMoments differ_at(Search *search, guint start, guint split, guint end) {
    count_trials(search, start, end);
    for (guint i = start; i < split; i++) move_to_before(search, &search->groups[i]);
    return differ(search);
}

/* The split that explains most: the mean difference, weighted by the groups on either side. */
static guint best_split(Search *search, guint start, guint end) {
    count_trials(search, start, end);
    guint best = start + 1;
    double best_strength = 0;
    for (guint split = start + 1; split < end; split++) {
        move_to_before(search, &search->groups[split - 1]);
        TmMoments moments = differ(search);
        double balance = (double)(split - start) * (end - split);
        double strength = moments.count ? balance * moments.sum * moments.sum / moments.count : 0;
        if (strength > best_strength) best = split, best_strength = strength;
    }
    return best;
}

static void search_between(Search *search, guint start, guint end) {
    if (end - start < 2) return;
    guint split = best_split(search, start, end);
    TmMoments moments = differ_at(search, start, split, end);
    const double *differences = (const double *)(void *)search->differences->data;
    double p_value = search->places * tm_sign_flip(differences, (gsize)moments.count);
    if (!(p_value < TM_ALPHA)) return;
    search->groups[split].change_p_value = p_value;
    search_between(search, start, split);
    search_between(search, split, end);
}

/* A change is as large as the step between the levels on either side of it. */
static void measure_changes(Search *search, guint start, guint end) {
    for (guint split = start, next = start + 1; next <= end; next++) {
        if (next < end && isnan(search->groups[next].change_p_value)) continue;
        if (split > start) {
            TmMoments moments = differ_at(search, start, split, next);
            search->groups[split].change = tm_moments_mean(&moments);
        }
        start = split;
        split = next;
    }
}

void tm_mark_changes(const TmRunSet *set, TmGrouping *grouping) {
    if (!grouping->count) return;
    g_autoptr(TmArena) arena = tm_arena_new();
    tm_put_trials_by(arena, grouping);
    TmGroup *groups = grouping->groups;
    g_autofree Tally *tallies = g_new0(Tally, set->case_count);
    g_autoptr(GArray) met = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) differences = g_array_new(FALSE, FALSE, sizeof(double));
    guint series = groups[grouping->count - 1].series + 1;
    Search search = {groups, grouping->count - series, tallies, met, differences};
    for (guint start = 0, end = 1; start < grouping->count; start = end++) {
        while (end < grouping->count && groups[end].series == groups[start].series) end++;
        search_between(&search, start, end);
        measure_changes(&search, start, end);
    }
    for (guint i = 0; i < grouping->count; i++) groups[i].tallies = NULL;
}
