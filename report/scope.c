#include "report/scope.h"

#include "mine/population.h"
#include "report/morning.h"
#include "stats/groups.h"
#include "stats/prices.h"

/* How far back the report looks. A bound keeps its time apart from the size of the store. */
enum { EARLIER_BATCHES = 9 };

static const char **values_of(TmArena *arena, const TmRunSet *set, const char *key) {
    g_autoptr(TmArena) lists = tm_arena_new();
    TmRunList all = tm_run_list(lists, set, 0, set->runs->len);
    return tm_distinct_values(arena, tm_cohort_samples(lists, all), key);
}

static void select_any_of(TmSelection *selection, TmArena *arena, const char *key,
                          const char *const *values) {
    for (; *values; values++) tm_selection_add(selection, arena, key, *values, NULL);
}

static TmSelection typed_without(const TmRequest *request, const char *key) {
    return tm_selection_without(&request->selection, request->arena, "batch", key);
}

/* The selection less its batches, within the suites of `set`. Runs without a suite cannot be asked
 * for by name. */
static TmSelection within_suites(const TmRequest *request, const TmRunSet *set) {
    TmSelection selection = typed_without(request, "suite");
    for (guint i = 0; i < set->cohorts->len; i++)
        if (!((const TmCohort *)set->cohorts->pdata[i])->suite)
            return typed_without(request, "batch");
    select_any_of(&selection, request->arena, "suite", values_of(request->arena, set, "suite"));
    return selection;
}

static GStrv earlier_batches(TmStore *store, const TmRunSet *set, GError **error) {
    const TmCohort *newest = tm_latest_cohort(set, NULL);
    g_autoptr(GStrvBuilder) batches = g_strv_builder_new();
    g_autoptr(TmQuery) query = tm_query(store, "report/batches");
    tm_bind_string(query, ":suite", newest->suite);
    tm_bind_string(query, ":batch", newest->batch);
    tm_bind_integer(query, ":most", EARLIER_BATCHES);
    while (tm_query_next(query)) g_strv_builder_add(batches, tm_column_string(query, 0));
    return tm_query_finish(query, error) ? g_strv_builder_end(batches) : NULL;
}

/* `*found` is the last earlier batch that has a selected run whose `key` is `value`, or any run if
 * `value` is NULL. It is NULL if there is none. */
static gboolean find_earlier(const TmRequest *request, const TmRunSet *set, const char *key,
                             const char *value, const char **found, GError **error) {
    TmArena *arena = request->arena;
    g_auto(GStrv) batches = earlier_batches(*request->store, set, error);
    if (!batches) return FALSE;
    *found = NULL;
    for (char **batch = batches; *batch && !*found; batch++) {
        TmSelection selection = value ? typed_without(request, key) : within_suites(request, set);
        if (value) tm_selection_add(&selection, arena, key, value, NULL);
        tm_selection_add(&selection, arena, "batch", *batch, NULL);
        g_autoptr(GArray) keys = tm_select_keys(*request->store, &selection, FALSE, error);
        if (!keys) return FALSE;
        if (keys->len) *found = tm_arena_strdup(arena, *batch);
    }
    return TRUE;
}

static gboolean load_chosen(const TmRequest *request, TmScope *scope, TmSelection selection,
                            const char *key, const char *a, const char *b, GError **error) {
    TmArena *arena = request->arena;
    TmRequest chosen = *request;
    chosen.selection = selection;
    scope->sides = tm_sides_new(&chosen, tm_arena_printf(arena, "%s=%s", key, a),
                                tm_arena_printf(arena, "%s=%s", key, b), error);
    if (!scope->sides) return FALSE;
    g_autoptr(GError) several = NULL;
    if (tm_sides_check_suites(request, scope->sides, &several)) return TRUE;
    scope->choice = tm_arena_printf(arena, "Nothing is compared: %s.", several->message);
    g_clear_pointer(&scope->sides, tm_sides_free);
    return TRUE;
}

/* A is the one that ran on earlier nights, and else the first by name, as versions are. */
static gboolean pair_by(const TmRequest *request, TmScope *scope, const char *key,
                        const char **values, GError **error) {
    TmArena *arena = request->arena;
    const char *earlier[TM_SIDES];
    for (int side = 0; side < TM_SIDES; side++)
        if (!find_earlier(request, scope->set, key, values[side], &earlier[side], error))
            return FALSE;
    gboolean swap = !earlier[TM_A] && earlier[TM_B];
    const char *a = values[swap], *b = values[!swap];
    scope->choice = tm_arena_printf(
        arena, "A is the %s %s and B is %s, as the runs have just these two.", key, a, b);
    TmSelection selection = typed_without(request, key);
    select_any_of(&selection, arena, "batch", values_of(arena, scope->set, "batch"));
    return load_chosen(request, scope, selection, key, a, b, error);
}

/* An earlier batch may hold other harnesses or models too, and they would blur side A. */
static gboolean keep_to_own(const TmRequest *request, const TmCohort *own, const char *batch,
                            TmSelection *selection, GError **error) {
    const char *const labels[][2] = {{"harness", own->harness}, {"model", own->model}};
    for (gsize i = 0; i < G_N_ELEMENTS(labels); i++) {
        if (!labels[i][1] || tm_selection_has(selection, labels[i][0])) continue;
        TmSelection narrower = *selection;
        tm_selection_add(&narrower, request->arena, labels[i][0], labels[i][1], NULL);
        TmSelection earlier = narrower;
        tm_selection_add(&earlier, request->arena, "batch", batch, NULL);
        g_autoptr(GArray) keys = tm_select_keys(*request->store, &earlier, FALSE, error);
        if (!keys) return FALSE;
        if (keys->len) *selection = narrower;
    }
    return TRUE;
}

static gboolean pair_batches(const TmRequest *request, TmScope *scope, GError **error) {
    const TmCohort *newest = tm_latest_cohort(scope->set, NULL);
    const char *b = newest->batch;
    const TmCohort *before = b ? tm_latest_cohort(scope->set, b) : NULL;
    const char *a = before ? before->batch : NULL;
    if (b && !a && !find_earlier(request, scope->set, NULL, NULL, &a, error)) return FALSE;
    if (!a) {
        scope->choice = "Nothing is compared: there is no second harness, and no earlier batch.";
        return TRUE;
    }
    scope->choice =
        tm_arena_printf(request->arena, "B is the batch %s, and A is the one before it, %s.", b, a);
    TmSelection selection = within_suites(request, scope->set);
    return keep_to_own(request, newest, a, &selection, error) &&
           load_chosen(request, scope, selection, "batch", a, b, error);
}

static gboolean choose_sides(const TmRequest *request, TmScope *scope, GError **error) {
    static const char *const keys[] = {"harness", "model"};
    TmArena *arena = request->arena;
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        const char **values = values_of(arena, scope->set, keys[i]);
        guint count = g_strv_length((char **)values);
        if (count == TM_SIDES) return pair_by(request, scope, keys[i], values, error);
        if (count < TM_SIDES) continue;
        scope->choice = tm_arena_printf(
            arena, "Nothing is compared: name two of the %s, as in `tracemine report %s %s`.",
            tm_format_count(arena, count, keys[i]), values[0], values[1]);
        return TRUE;
    }
    return pair_batches(request, scope, error);
}

static gboolean holds_side(const TmRunSet *set, const TmSides *sides, const TmSide *side) {
    for (guint i = side->first; i < side->first + side->count; i++)
        if (!g_array_binary_search(set->runs, tm_run_at(sides->set, i), tm_compare_run_keys, NULL))
            return FALSE;
    return TRUE;
}

/* Adds the sides' runs to the set, and then the costs. They may overlap it and each other. */
static gboolean add_sides(const TmRequest *request, TmScope *scope, GError **error) {
    GArray *runs = scope->set->runs;
    for (int i = 0; scope->sides && i < TM_SIDES; i++) {
        const TmSide *side = &scope->sides->sides[i];
        if (side->is_baseline || holds_side(scope->set, scope->sides, side)) continue;
        if (!tm_select(*request->store, &side->selection, scope->set, error)) return FALSE;
        g_array_sort(runs, tm_compare_run_keys);
        guint kept = 0;
        for (guint at = 0; at < runs->len; at++)
            if (!kept || tm_run_at(scope->set, at)->key != tm_run_at(scope->set, kept - 1)->key)
                g_array_index(runs, TmRun, kept++) = g_array_index(runs, TmRun, at);
        g_array_set_size(runs, kept);
    }
    return tm_estimate_costs(request->settings, scope->set, error);
}

gboolean tm_scope_of_sides(const TmRequest *request, const char *a, const char *b, TmScope *scope,
                           GError **error) {
    scope->set = tm_run_set_new();
    scope->sides = tm_sides_new(request, a, b, error);
    return scope->sides && tm_sides_check_suites(request, scope->sides, error) &&
           add_sides(request, scope, error);
}

gboolean tm_scope_of_set(const TmRequest *request, TmRunSet *set, TmScope *scope, GError **error) {
    scope->set = set;
    return (!set->runs->len || choose_sides(request, scope, error)) &&
           add_sides(request, scope, error);
}

void tm_scope_clear(TmScope *scope) {
    tm_run_set_free(scope->set);
    tm_sides_free(scope->sides);
}

/* Fills `first` with the first run of each cohort, in the order of their keys. */
static gboolean find_first_runs(const TmParts *parts, GArray *first, GError **error) {
    g_array_set_size(first, parts->set->cohorts->len);
    for (guint part = 0; part < parts->count; part++) {
        if (!tm_parts_load(parts, part, error)) return FALSE;
        for (guint i = 0; i < parts->set->runs->len; i++) {
            const TmRun *run = tm_run_at(parts->set, i);
            TmRun *known = &g_array_index(first, TmRun, run->cohort->number);
            if (!known->cohort || run->date_ms < known->date_ms ||
                (run->date_ms == known->date_ms && run->key < known->key))
                *known = *run;
        }
    }
    for (guint i = first->len; i--;)
        if (!g_array_index(first, TmRun, i).cohort) g_array_remove_index_fast(first, i);
    g_array_sort(first, tm_compare_run_keys);
    return TRUE;
}

TmParts *tm_scope_history(const TmRequest *request, const TmParts *parts, GError **error) {
    TmArena *arena = request->arena;
    g_autoptr(GArray) first = g_array_new(FALSE, TRUE, sizeof(TmRun));
    if (!find_first_runs(parts, first, error)) return NULL;
    TmRunSet sample = *parts->set;
    sample.runs = first;
    g_auto(GStrv) earlier = earlier_batches(*request->store, &sample, error);
    if (!earlier) return NULL;
    TmSelection selection = within_suites(request, &sample);
    select_any_of(&selection, arena, "batch", (const char *const *)earlier);
    select_any_of(&selection, arena, "batch", values_of(arena, &sample, "batch"));
    return tm_select_parts(*request->store, &selection, parts->most_runs, error);
}
