/* Loads summaries. `stats` spends most of its time here, so the rows are taken through an aggregate
 * function, which costs half of what stepping through them does. */
#include "store/select.h"

#include "base/error.h"
#include "base/json_parse.h"
#include "store/figures.h"
#include "store/internal.h"

/* The arguments of collect_run(), as sql/select/summaries.sql passes them. */
enum { KEY, FIGURES, COST_USD, DETAIL, ARGUMENTS };

typedef struct TmLoader {
    TmRunSet *set;
    guint most_runs;
    TmParts *parts; /* for the runs past those */
    TmQuery *cohort_query, *case_query;
    GPtrArray *cohorts, *cases; /* by id */
    GHashTable *details;        /* by their text: most runs have one of a few */
    GHashTable *turnouts; /* by suite, batch and harness; NULL if nights are selected in part */
} Loader;

/* Ids are small and dense, so a list serves. NULL for one that no store would have. */
static const void **place_for(GPtrArray *by_id, gint64 id) {
    if (id < 0 || id > G_MAXINT / 16) return NULL;
    if (id >= by_id->len) g_ptr_array_set_size(by_id, (int)id * 2 + 1);
    return (const void **)&by_id->pdata[id];
}

/* A lost shard takes whole cases from every harness, so only the plan shows that it is missing. */
static TmTurnout *turnout_for(Loader *loader, const TmCohort *cohort, gint64 run) {
    if (!loader->turnouts || g_strcmp0(cohort->source, "runner") != 0 || !cohort->suite ||
        !cohort->batch || !cohort->harness)
        return NULL;
    char *night = g_strjoin("\n", cohort->suite, cohort->batch, cohort->harness, NULL);
    TmTurnout *turnout = g_hash_table_lookup(loader->turnouts, night);
    if (!turnout) turnout = tm_arena_new0(loader->set->arena, TmTurnout, 1);
    g_hash_table_insert(loader->turnouts, night, turnout);
    g_autoptr(TmQuery) query = tm_query(loader->cohort_query->store, "select/planned_trials");
    tm_bind_integer(query, ":run", run);
    if (tm_query_next(query)) turnout->planned = MAX(turnout->planned, tm_column_integer(query, 0));
    return turnout;
}

/* `run` is one of its runs. */
static const TmCohort *cohort_for(Loader *loader, gint64 id, gint64 run) {
    const void **known = place_for(loader->cohorts, id);
    if (!known || *known) return known ? *known : NULL;
    TmQuery *query = loader->cohort_query;
    tm_bind_integer(query, ":id", id);
    if (!tm_query_next(query)) return NULL;
    TmCohort row = {.batch = tm_column_string(query, 0),
                    .suite = tm_column_string(query, 1),
                    .harness = tm_column_string(query, 2),
                    .harness_version = tm_column_string(query, 3),
                    .workflow_rev = tm_column_string(query, 4),
                    .model = tm_column_string(query, 5),
                    .source = tm_column_string(query, 6),
                    .labels = tm_column_json(query, 7, loader->set->arena),
                    .setup = tm_column_json(query, 8, loader->set->arena)};
    row.turnout = turnout_for(loader, &row, run);
    *known = tm_run_set_add_cohort(loader->set, &row);
    return tm_query_finish(query, NULL) ? *known : NULL;
}

static gboolean steps_to(TmQuery *cases, gint64 id) {
    return tm_query_next(cases) && tm_column_integer(cases, 6) == id;
}

static const TmCase *case_for(Loader *loader, gint64 id) {
    const void **known = place_for(loader->cases, id);
    if (!known) return NULL;
    const TmCase *eval_case = *known;
    if (eval_case)
        return eval_case->case_id ? eval_case : tm_run_set_add_case(loader->set, eval_case);
    TmQuery *query = loader->case_query;
    /* Cases are mostly met in the order of their ids, and a step costs less than a search. */
    if (!query->started || !steps_to(query, id)) {
        tm_query_finish(query, NULL);
        tm_bind_integer(query, ":id", id);
        if (!steps_to(query, id)) return NULL;
    }
    TmCase row = {.suite = tm_column_string(query, 0),
                  .case_id = tm_column_string(query, 1),
                  .case_version = tm_column_string(query, 2),
                  .category = tm_column_string(query, 3),
                  .difficulty = tm_column_string(query, 4),
                  .budget = tm_column_json(query, 5, loader->set->arena)};
    return *known = tm_run_set_add_case(loader->set, &row);
}

static const TmJson *detail_for(Loader *loader, const char *text) {
    TmJson *detail = text ? g_hash_table_lookup(loader->details, text) : NULL;
    if (detail || !text) return detail;
    detail = tm_json_read(loader->set->arena, tm_text(text));
    g_hash_table_insert(loader->details, g_strdup(text), detail);
    return detail;
}

static void collect_run(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **values) {
    Loader *loader = ((TmStore *)sqlite3_user_data(context))->loader;
    if (!loader) return;

    TmText figures = {sqlite3_value_blob(values[FIGURES]), sqlite3_value_bytes(values[FIGURES])};
    TmRun run;
    gint64 key = sqlite3_value_int64(values[KEY]), cohort = 0, eval_case = 0;
    if (!tm_unpack_figures(figures, &run, &cohort, &eval_case) ||
        !(run.cohort = cohort_for(loader, cohort, key)) ||
        !(run.eval_case = case_for(loader, eval_case))) {
        sqlite3_result_error_code(context, SQLITE_CORRUPT);
        return;
    }
    run.key = key;
    if (run.cohort->turnout) run.cohort->turnout->present++;
    run.cost_usd = sqlite3_value_type(values[COST_USD]) == SQLITE_NULL
                       ? NAN
                       : sqlite3_value_double(values[COST_USD]);
    TmText detail = tm_text((const char *)sqlite3_value_text(values[DETAIL]));
    if (loader->set->runs->len == loader->most_runs) {
        tm_parts_spill(loader->parts, &run, detail);
        return;
    }
    run.detail = detail_for(loader, detail.data);
    g_array_append_val(loader->set->runs, run);
}

static void collected(G_GNUC_UNUSED sqlite3_context *context) {}

void tm_select_register(TmStore *store) {
    sqlite3_create_function(store->db, "collect_run", ARGUMENTS, SQLITE_UTF8, store, NULL,
                            collect_run, collected);
}

/* Each page is read once, and reusing a few is faster than being given memory for many. */
static gboolean scan_all(TmStore *store, TmQuery *query, GError **error) {
    g_autoptr(TmQuery) count = tm_query(store, "select/count");
    g_autoptr(TmQuery) cache = tm_query_from_text(store, "the cache", "PRAGMA cache_size");
    gint64 most = 0, cache_size = 0;
    if (!tm_query_integer(count, &most, error) || !tm_query_integer(cache, &cache_size, error))
        return FALSE;
    tm_run_set_expect(store->loader->set, MIN(most, store->loader->most_runs));
    g_autofree char *restore = g_strdup_printf("PRAGMA cache_size = %d", (int)cache_size);
    return tm_store_execute(store, "PRAGMA cache_size = 8", "selecting", error) &&
           tm_query_finish(query, error) && tm_store_execute(store, restore, "selecting", error);
}

static gboolean load(TmStore *store, const TmSelection *selection, Loader loader, GError **error) {
    gboolean everything = tm_selection_is_everything(selection);
    g_autoptr(TmQuery) query = tm_query_selected(store, "select/summaries", selection, NULL, error);
    if (!query) return FALSE;
    g_autoptr(TmQuery) cohort_query = tm_query(store, "select/cohort");
    g_autoptr(TmQuery) case_query = tm_query(store, "select/case");
    g_autoptr(GPtrArray) cohorts = g_ptr_array_new();
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    g_autoptr(GHashTable) details = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) turnouts =
        tm_selection_keeps_nights_whole(selection)
            ? g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)
            : NULL;
    store->loader =
        &(Loader){loader.set, loader.most_runs, loader.parts, cohort_query, case_query, cohorts,
                  cases,      details,          turnouts};
    gboolean loaded = everything ? scan_all(store, query, error) : tm_query_finish(query, error);
    store->loader = NULL;
    return loaded;
}

gboolean tm_select(TmStore *store, const TmSelection *selection, TmRunSet *set, GError **error) {
    return load(store, selection, (Loader){.set = set, .most_runs = G_MAXUINT}, error);
}

TmParts *tm_select_parts(TmStore *store, const TmSelection *selection, guint most_runs,
                         GError **error) {
    TmRunSet *set = tm_run_set_new();
    g_autoptr(TmParts) parts = tm_parts_new(set, most_runs);
    Loader loader = {.set = set, .most_runs = most_runs, .parts = parts};
    return load(store, selection, loader, error) && tm_parts_close(parts, error)
               ? g_steal_pointer(&parts)
               : NULL;
}

GArray *tm_select_keys(TmStore *store, const TmSelection *selection, gboolean all_attempts,
                       GError **error) {
    g_autoptr(TmQuery) query = tm_query_selected(store, "select/keys", selection, NULL, error);
    if (!query) return NULL;
    tm_bind_integer(query, ":all_attempts", all_attempts);
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(gint64));
    while (tm_query_next(query)) {
        gint64 key = tm_column_integer(query, 0);
        g_array_append_val(keys, key);
    }
    return tm_query_finish(query, error) ? g_steal_pointer(&keys) : NULL;
}

gint64 tm_select_count(TmStore *store, const TmSelection *selection, gint64 most, GError **error) {
    g_autoptr(TmQuery) query =
        tm_query_selected(store, "select/count_selected", selection, NULL, error);
    if (!query) return -1;
    tm_bind_integer(query, ":most", most);
    gint64 count = 0;
    return tm_query_integer(query, &count, error) ? count : -1;
}

GStrv tm_select_values(TmStore *store, const TmSelection *selection, const char *key,
                       GError **error) {
    static const char *const of_cohorts[] = {"batch",        "suite", "harness", "harness_version",
                                             "workflow_rev", "model", "source",  NULL};
    const char *name = g_strv_contains(of_cohorts, key) ? "select/cohort_values" : "select/values";
    g_autoptr(TmQuery) query = tm_query_selected(store, name, selection, key, error);
    if (!query) return NULL;
    g_autoptr(GStrvBuilder) values = g_strv_builder_new();
    while (tm_query_next(query)) g_strv_builder_add(values, tm_column_string(query, 0));
    return tm_query_finish(query, error) ? g_strv_builder_end(values) : NULL;
}
