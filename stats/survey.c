/* One pass over the parts gives every sum. Percentiles are no sums: for a group that lies in
 * several parts they take a few passes more. */
#include "stats/survey.h"

#include "stats/change_points.h"

static const double fractions[TM_PERCENTILES] = {[TM_MEDIAN] = 0.5, [TM_P95] = 0.95};

typedef struct {
    TmArena *arena, *lists; /* the second serves one part */
    const TmParts *parts;
    const TmQuestions *asked;
    TmGrouper *grouper;
    TmInspection *inspection; /* or NULL */
    GPtrArray *figures;       /* of TmGroupFigures, by a group's number */
} Surveyor;

static TmGroupFigures *new_figures(TmArena *arena, const guint *ks) {
    TmGroupFigures *figures = tm_arena_new0(arena, TmGroupFigures, 1);
    guint k_count = 0;
    while (ks[k_count]) k_count++;
    figures->repeats = tm_arena_new0(arena, TmRepeatSums, k_count);
    for (int i = 0; i < TM_PERCENTILES; i++) figures->duration_ms[i] = NAN;
    return figures;
}

static gsize timed_runs(const TmGroupFigures *figures) {
    return (gsize)figures->effort.measures[TM_MEASURE_DURATION].count;
}

/* Comes after the runs have been added to the effort. */
static void add_durations(TmArena *arena, TmGroupFigures *figures, TmRunList runs) {
    g_autofree double *durations = g_new(double, runs.count);
    gsize timed = 0;
    for (guint i = 0; i < runs.count; i++) {
        gint64 duration_ms = runs.runs[i]->duration_ms;
        if (duration_ms >= 0) durations[timed++] = (double)duration_ms;
        figures->longest_ms = MAX(figures->longest_ms, duration_ms);
    }
    if (timed == timed_runs(figures))
        for (int i = 0; i < TM_PERCENTILES; i++)
            figures->duration_ms[i] = tm_percentile(durations, timed, fractions[i]);
    else if (timed && !figures->searches)
        figures->searches = tm_arena_new0(arena, TmPercentileSearch, TM_PERCENTILES);
}

static void add_runs(const Surveyor *surveyor, TmGroupFigures *figures, TmRunList runs) {
    const guint *ks = surveyor->asked->ks;
    TmRunList rest = runs;
    for (TmTrials trials; tm_next_case(&rest, &trials);) {
        tm_rates_add(&figures->rates, &trials);
        for (guint i = 0; ks[i]; i++) tm_repeats_add(&figures->repeats[i], &trials, ks[i]);
        tm_effort_add(&figures->effort, trials.trials);
    }
    add_durations(surveyor->arena, figures, runs);
    tm_scores_add(surveyor->arena, &figures->scores, runs);
}

static TmGrouping *group_part(const Surveyor *surveyor, guint part, TmRunList *runs,
                              GError **error) {
    const TmRunSet *set = surveyor->parts->set;
    if (!tm_parts_load(surveyor->parts, part, error)) return NULL;
    tm_arena_reset(surveyor->lists);
    *runs = tm_run_list(surveyor->lists, set, 0, set->runs->len);
    return tm_grouper_add(surveyor->grouper, surveyor->lists, *runs);
}

static gboolean add_parts(const Surveyor *surveyor, GError **error) {
    for (guint part = 0; part < surveyor->parts->count; part++) {
        TmRunList runs;
        TmGrouping *grouping = group_part(surveyor, part, &runs, error);
        if (!grouping) return FALSE;
        while (surveyor->figures->len < grouping->count)
            g_ptr_array_add(surveyor->figures, new_figures(surveyor->arena, surveyor->asked->ks));
        for (guint i = 0; i < grouping->count; i++)
            if (grouping->groups[i].runs.count)
                add_runs(surveyor, surveyor->figures->pdata[i], grouping->groups[i].runs);
        if (surveyor->inspection) tm_inspection_add(surveyor->inspection, runs);
        if (surveyor->asked->trend && grouping->trend_key >= 0 && part + 1 < surveyor->parts->count)
            tm_put_trials_by(surveyor->arena, grouping);
    }
    return TRUE;
}

static void start_searches(TmGroupFigures *figures) {
    for (int i = 0; figures->searches && i < TM_PERCENTILES; i++)
        tm_search_start(&figures->searches[i], timed_runs(figures), figures->longest_ms,
                        fractions[i]);
}

static void show_durations(TmGroupFigures *figures, TmRunList runs) {
    for (guint run = 0; figures->searches && run < runs.count; run++)
        for (int i = 0; i < TM_PERCENTILES; i++)
            tm_search_show(&figures->searches[i], runs.runs[run]->duration_ms);
}

static void end_round(TmGroupFigures *figures) {
    for (int i = 0; figures->searches && i < TM_PERCENTILES; i++)
        figures->duration_ms[i] = tm_search_end_round(&figures->searches[i]);
    if (!isnan(figures->duration_ms[TM_MEDIAN] + figures->duration_ms[TM_P95]))
        figures->searches = NULL;
}

static gboolean any_searches(const GPtrArray *figures) {
    for (guint i = 0; i < figures->len; i++)
        if (((const TmGroupFigures *)figures->pdata[i])->searches) return TRUE;
    return FALSE;
}

static gboolean find_percentiles(const Surveyor *surveyor, GError **error) {
    GPtrArray *figures = surveyor->figures;
    for (guint i = 0; i < figures->len; i++) start_searches(figures->pdata[i]);
    while (any_searches(figures)) {
        for (guint part = 0; part < surveyor->parts->count; part++) {
            const TmGrouping *grouping = group_part(surveyor, part, &(TmRunList){0}, error);
            if (!grouping) return FALSE;
            for (guint i = 0; i < figures->len; i++)
                show_durations(figures->pdata[i], grouping->groups[i].runs);
        }
        for (guint i = 0; i < figures->len; i++) end_round(figures->pdata[i]);
    }
    return TRUE;
}

const TmSurvey *tm_survey(TmArena *arena, const TmParts *parts, TmQuestions asked, GError **error) {
    g_autoptr(TmGrouper) grouper =
        tm_grouper_new(arena, parts->set, asked.keys, asked.pool_suites, error);
    if (!grouper) return NULL;
    g_autoptr(TmArena) lists = tm_arena_new();
    g_autoptr(TmInspection) inspection =
        asked.soundness ? tm_inspection_new(arena, parts->set) : NULL;
    g_autoptr(GPtrArray) figures = g_ptr_array_new();
    Surveyor surveyor = {arena, lists, parts, &asked, grouper, inspection, figures};
    if (!add_parts(&surveyor, error) || !find_percentiles(&surveyor, error)) return NULL;

    TmGrouping *grouping = tm_grouper_sorted(grouper);
    asked.trend &= grouping->trend_key >= 0;
    if (asked.trend) tm_mark_changes(parts->set, grouping);
    TmSurvey *survey = tm_arena_alloc(arena, sizeof *survey);
    *survey = (TmSurvey){asked, parts->run_count, grouping,
                         tm_arena_new0(arena, TmGroupFigures *, figures->len),
                         inspection ? tm_inspection_result(inspection) : NULL};
    for (guint i = 0; i < figures->len; i++) survey->figures[i] = figures->pdata[i];
    return survey;
}
