#include "runner/plan.h"

#include "base/error.h"
#include "base/time.h"

enum { MAX_NIGHT_SIZE = 10 * 1000 * 1000 };

typedef gboolean (*Selects)(const TmItem *item, const char *const *wanted);

static gboolean by_id(const TmItem *item, const char *const *wanted) {
    return tm_list_admits(wanted, (const char *[]){item->id, NULL});
}

static gboolean by_category(const TmItem *item, const char *const *wanted) {
    return tm_list_admits(wanted, (const char *[]){item->category, NULL});
}

static gboolean by_tag(const TmItem *item, const char *const *wanted) {
    return tm_list_admits(wanted, item->tags);
}

static gboolean by_wave(const TmItem *item, const char *const *wanted) {
    return tm_list_admits(wanted,
                          (const char *[]){tm_json_string(item->labels, "labels.wave"), NULL});
}

static gboolean any_selected(const TmSuite *suite, Selects selects, const char *name) {
    for (guint i = 0; i < suite->items->len; i++)
        if (selects(suite->items->pdata[i], (const char *[]){name, NULL})) return TRUE;
    return FALSE;
}

GPtrArray *tm_plan_select(const TmSuite *suite, const TmPlanRequest *request, GError **error) {
    const struct {
        const char *field;
        Selects selects;
        const char *const *wanted;
    } filters[] = {{"id", by_id, request->cases},
                   {"category", by_category, request->categories},
                   {"tag", by_tag, request->tags},
                   {"wave", by_wave, request->waves}};
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    for (guint i = 0; i < suite->items->len; i++) {
        gboolean selected = TRUE;
        for (gsize f = 0; f < G_N_ELEMENTS(filters); f++)
            selected &= filters[f].selects(suite->items->pdata[i], filters[f].wanted);
        if (selected) g_ptr_array_add(items, suite->items->pdata[i]);
    }
    for (gsize f = 0; f < G_N_ELEMENTS(filters); f++)
        for (const char *const *name = filters[f].wanted; name && *name; name++)
            if (!any_selected(suite, filters[f].selects, *name)) {
                tm_fail(error, TM_ERROR_NOT_FOUND, "no case of %s has the %s '%s'", suite->name,
                        filters[f].field, *name);
                return NULL;
            }
    if (items->len) return g_steal_pointer(&items);
    tm_fail(error, TM_ERROR_NOT_FOUND, "no case of %s meets all of these conditions", suite->name);
    return NULL;
}

/* What the store has of one trial. */
typedef struct {
    gint64 attempts;
    gboolean settled;
    const char *case_version, *harness_version;
} Earlier;

typedef struct {
    const TmSuite *suite;
    const GPtrArray *harnesses;
    const TmPlanRequest *request;
    TmPlan *plan;
    TmArena *arena;
    GHashTable *earlier; /* by key_of() */
} Planner;

static char *key_of(const char *case_id, const char *harness, gint64 trial) {
    return g_strdup_printf("%s\n%s\n%" G_GINT64_FORMAT, case_id, harness, trial);
}

static TmQuery *query_about_night(const Planner *planner, TmStore *store, const char *name) {
    TmQuery *query = tm_query(store, name);
    tm_bind_string(query, ":suite", planner->suite->name);
    tm_bind_json(query, ":harnesses", tm_harness_names(planner->arena, planner->harnesses));
    return query;
}

static gboolean choose_batch(const Planner *planner, TmStore *store, GError **error) {
    const TmPlanRequest *request = planner->request;
    TmPlan *plan = planner->plan;
    if (request->batch && !(request->resume && g_str_equal(request->batch, "latest"))) {
        plan->batch = g_strdup(request->batch);
        return TRUE;
    }
    if (!request->resume) {
        gint64 now_ms = tm_time_now();
        g_autofree char *second = tm_time_format(now_ms, "%Y-%m-%dT%H:%M:%S");
        plan->batch = g_strdup_printf("%s.%03dZ", second, (int)(now_ms % 1000));
        return TRUE;
    }
    g_autoptr(TmQuery) query = query_about_night(planner, store, "runner/latest_batch");
    if (tm_query_next(query)) plan->batch = g_strdup(tm_column_string(query, 0));
    return tm_query_finish(query, error) &&
           (plan->batch || tm_fail(error, TM_ERROR_NOT_FOUND,
                                   "nothing to resume: %s has no night of %s with these harnesses",
                                   tm_store_path(store), planner->suite->name));
}

static gboolean read_earlier(const Planner *planner, TmStore *store, GError **error) {
    enum { CASE, HARNESS, TRIAL, ATTEMPT, CASE_VERSION, HARNESS_VERSION, SETTLED, TRIALS };
    TmPlan *plan = planner->plan;
    g_autoptr(TmQuery) query = query_about_night(planner, store, "runner/earlier_trials");
    tm_bind_string(query, ":batch", plan->batch);
    while (tm_query_next(query)) {
        Earlier *earlier = tm_arena_new0(planner->arena, Earlier, 1);
        *earlier =
            (Earlier){tm_column_integer(query, ATTEMPT), tm_column_integer(query, SETTLED) == 1,
                      tm_arena_strdup(planner->arena, tm_column_string(query, CASE_VERSION)),
                      tm_arena_strdup(planner->arena, tm_column_string(query, HARNESS_VERSION))};
        g_hash_table_insert(planner->earlier,
                            key_of(tm_column_string(query, CASE), tm_column_string(query, HARNESS),
                                   tm_column_integer(query, TRIAL)),
                            earlier);
        if (planner->request->resume && !planner->request->trials)
            plan->trials_each = MAX(plan->trials_each, tm_column_integer(query, TRIALS));
    }
    return tm_query_finish(query, error);
}

static gboolean read_spending(const Planner *planner, TmPriceList prices, TmStore *store,
                              GError **error) {
    enum { MODEL, FINISHED };
    g_autoptr(TmQuery) query = query_about_night(planner, store, "runner/earlier_endings");
    tm_bind_string(query, ":batch", planner->plan->batch);
    while (tm_query_next(query))
        tm_spending_add(&planner->plan->spent,
                        tm_spending_of(tm_column_json(query, FINISHED, planner->arena),
                                       tm_column_string(query, MODEL), prices));
    return tm_query_finish(query, error);
}

static gboolean add_trial(const Planner *planner, TmPlannedTrial trial, GError **error) {
    TmPlan *plan = planner->plan;
    g_autofree char *key = key_of(trial.item->id, trial.harness->name, trial.number);
    const Earlier *earlier = g_hash_table_lookup(planner->earlier, key);
    if (earlier && !planner->request->resume)
        return tm_fail(error, TM_ERROR_USAGE,
                       "batch %s has trials of %s on %s already; add --resume to run what is "
                       "missing, or name another --batch",
                       plan->batch, trial.harness->name, trial.item->id);
    const char *changed =
        !earlier ? NULL
        : g_strcmp0(earlier->harness_version, trial.harness->version) != 0
            ? tm_arena_printf(planner->arena, "harness %s", trial.harness->name)
        : g_strcmp0(earlier->case_version, tm_hash_text(planner->arena, trial.item->version)) != 0
            ? tm_arena_printf(planner->arena, "case %s", trial.item->id)
            : NULL;
    if (changed)
        return tm_fail(error, TM_ERROR_USAGE,
                       "cannot resume batch %s: %s has changed since; undo that, or start a new "
                       "batch",
                       plan->batch, changed);
    trial.attempts = earlier ? earlier->attempts : 0;
    if (earlier && earlier->settled)
        plan->done++;
    else
        g_array_append_val(plan->trials, trial);
    return TRUE;
}

static int by_hash_of_id(const void *a, const void *b) {
    guint64 first = tm_hash(tm_text((*(TmItem *const *)a)->id), 0);
    guint64 second = tm_hash(tm_text((*(TmItem *const *)b)->id), 0);
    return (first > second) - (first < second);
}

/* The trials of all items, in a row, are cut into equal stretches, so that a shard sets up few
 * fixtures. The hash spreads out neighbours, which tend to be alike in cost. */
static gboolean add_trials(const Planner *planner, GError **error) {
    const TmPlanRequest *request = planner->request;
    TmPlan *plan = planner->plan;
    const GPtrArray *items = plan->items, *harnesses = planner->harnesses;
    if (request->shards) g_ptr_array_sort(plan->items, by_hash_of_id);
    gint64 row = items->len * plan->trials_each;
    for (gint64 number = 1; number <= plan->trials_each; number++)
        for (guint i = 0; i < items->len; i++) {
            gint64 place = i * plan->trials_each + number - 1;
            if (request->shards && place * request->shards / row != request->shard - 1) continue;
            plan->share++;
            for (guint turn = 0; turn < harnesses->len; turn++) {
                const TmHarness *harness =
                    harnesses->pdata[(turn + i + number - 1) % harnesses->len];
                if (!add_trial(planner, (TmPlannedTrial){items->pdata[i], harness, number, 0},
                               error))
                    return FALSE;
            }
        }
    return TRUE;
}

TmPlan *tm_plan_new(const TmSuite *suite, const GPtrArray *harnesses, const TmPlanRequest *request,
                    TmPriceList prices, TmStore *store, GError **error) {
    g_autoptr(TmPlan) plan = g_new0(TmPlan, 1);
    plan->trials = g_array_new(FALSE, FALSE, sizeof(TmPlannedTrial));
    plan->trials_each = MAX(request->trials, 1);
    g_autoptr(TmArena) arena = tm_arena_new();
    g_autoptr(GHashTable) earlier = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const Planner planner = {suite, harnesses, request, plan, arena, earlier};
    if (!(plan->items = tm_plan_select(suite, request, error)) ||
        !choose_batch(&planner, store, error) || !read_earlier(&planner, store, error) ||
        !read_spending(&planner, prices, store, error))
        return NULL;
    plan->night_size = plan->trials_each * plan->items->len * harnesses->len;
    if (plan->night_size > MAX_NIGHT_SIZE) {
        tm_fail(error, TM_ERROR_LIMIT, "a night has at most 10,000,000 trials");
        return NULL;
    }
    return add_trials(&planner, error) ? g_steal_pointer(&plan) : NULL;
}

void tm_plan_free(TmPlan *plan) {
    if (!plan) return;
    if (plan->items) g_ptr_array_unref(plan->items);
    g_array_unref(plan->trials);
    g_free(plan->batch);
    g_free(plan);
}
