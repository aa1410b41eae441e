/* Loads summaries. `stats` spends most of its time here, so the rows are taken through an aggregate
 * function, which costs half of what stepping through them does. */
#include "base/error.h"
#include "base/json_parse.h"
#include "store/condition.h"
#include "store/internal.h"

/* The arguments of collect_run(), as sql/select/summaries.sql passes them. */
enum {
    KEY,
    COHORT,
    EVAL_CASE,
    TRIAL,
    OUTCOME,
    SCORE,
    DATE_MS,
    DURATION_MS,
    TOOL_CALLS,
    TOOL_ERRORS,
    INPUT_TOKENS,
    CACHED_TOKENS,
    OUTPUT_TOKENS,
    COST_USD,
    CONTENT,
    DETAIL,
    ARGUMENTS
};

typedef struct TmLoader {
    TmRunSet *set;
    TmQuery *cohort_query, *case_query;
    GHashTable *cohorts, *cases; /* by id */
    GHashTable *details;         /* by their text: most runs have one of a few */
} Loader;

static gint64 integer_in(sqlite3_value *value) {
    gint64 integer = sqlite3_value_int64(value);
    return integer || sqlite3_value_type(value) != SQLITE_NULL ? integer : TM_UNKNOWN;
}

static double real_in(sqlite3_value *value) {
    return sqlite3_value_type(value) == SQLITE_NULL ? NAN : sqlite3_value_double(value);
}

static const TmCohort *cohort_for(Loader *loader, gint64 id) {
    const TmCohort *cohort = g_hash_table_lookup(loader->cohorts, GSIZE_TO_POINTER(id));
    if (cohort) return cohort;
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
    cohort = tm_run_set_add_cohort(loader->set, &row);
    g_hash_table_insert(loader->cohorts, GSIZE_TO_POINTER(id), (void *)cohort);
    return tm_query_finish(query, NULL) ? cohort : NULL;
}

static const TmCase *case_for(Loader *loader, gint64 id) {
    const TmCase *eval_case = g_hash_table_lookup(loader->cases, GSIZE_TO_POINTER(id));
    if (eval_case)
        return eval_case->case_id ? eval_case : tm_run_set_add_case(loader->set, eval_case);
    TmQuery *query = loader->case_query;
    tm_bind_integer(query, ":id", id);
    if (!tm_query_next(query)) return NULL;
    TmCase row = {.suite = tm_column_string(query, 0),
                  .case_id = tm_column_string(query, 1),
                  .case_version = tm_column_string(query, 2),
                  .category = tm_column_string(query, 3),
                  .difficulty = tm_column_string(query, 4),
                  .budget = tm_column_json(query, 5, loader->set->arena)};
    eval_case = tm_run_set_add_case(loader->set, &row);
    g_hash_table_insert(loader->cases, GSIZE_TO_POINTER(id), (void *)eval_case);
    return tm_query_finish(query, NULL) ? eval_case : NULL;
}

static const TmJson *detail_for(Loader *loader, sqlite3_value *value) {
    const char *text = (const char *)sqlite3_value_text(value);
    TmJson *detail = text ? g_hash_table_lookup(loader->details, text) : NULL;
    if (detail || !text) return detail;
    detail = tm_json_read(loader->set->arena, tm_text(text));
    g_hash_table_insert(loader->details, g_strdup(text), detail);
    return detail;
}

static void collect_run(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **values) {
    Loader *loader = ((TmStore *)sqlite3_user_data(context))->loader;
    if (!loader) return;

    TmRun run = {.key = sqlite3_value_int64(values[KEY]),
                 .cohort = cohort_for(loader, sqlite3_value_int64(values[COHORT])),
                 .eval_case = case_for(loader, sqlite3_value_int64(values[EVAL_CASE])),
                 .trial = integer_in(values[TRIAL]),
                 .outcome = sqlite3_value_int(values[OUTCOME]),
                 .score = real_in(values[SCORE]),
                 .date_ms = sqlite3_value_int64(values[DATE_MS]),
                 .duration_ms = integer_in(values[DURATION_MS]),
                 .tool_calls = integer_in(values[TOOL_CALLS]),
                 .tool_errors = integer_in(values[TOOL_ERRORS]),
                 .input_tokens = integer_in(values[INPUT_TOKENS]),
                 .cached_tokens = integer_in(values[CACHED_TOKENS]),
                 .output_tokens = integer_in(values[OUTPUT_TOKENS]),
                 .cost_usd = real_in(values[COST_USD]),
                 .content = sqlite3_value_int64(values[CONTENT]),
                 .detail = detail_for(loader, values[DETAIL])};
    if (run.cohort && run.eval_case && run.outcome < TM_OUTCOMES)
        g_array_append_val(loader->set->runs, run);
    else
        sqlite3_result_error_code(context, SQLITE_CORRUPT);
}

static void collected(G_GNUC_UNUSED sqlite3_context *context) {}

void tm_select_register(TmStore *store) {
    sqlite3_create_function(store->db, "collect_run", ARGUMENTS, SQLITE_UTF8, store, NULL,
                            collect_run, collected);
}

gboolean tm_select(TmStore *store, const TmSelection *selection, TmRunSet *set, GError **error) {
    const char *name =
        tm_selection_is_everything(selection) ? "select/all_summaries" : "select/summaries";
    g_autoptr(TmQuery) query = tm_query_selected(store, name, selection, NULL, error);
    if (!query) return FALSE;
    g_autoptr(TmQuery) cohort_query = tm_query(store, "select/cohort");
    g_autoptr(TmQuery) case_query = tm_query(store, "select/case");
    g_autoptr(GHashTable) cohorts = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) cases = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) details = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    store->loader = &(Loader){set, cohort_query, case_query, cohorts, cases, details};
    gboolean loaded = tm_query_finish(query, error);
    store->loader = NULL;
    return loaded;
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

GStrv tm_select_values(TmStore *store, const TmSelection *selection, const char *key,
                       GError **error) {
    g_autoptr(TmQuery) query = tm_query_selected(store, "select/values", selection, key, error);
    if (!query) return NULL;
    g_autoptr(GStrvBuilder) values = g_strv_builder_new();
    while (tm_query_next(query)) g_strv_builder_add(values, tm_column_string(query, 0));
    return tm_query_finish(query, error) ? g_strv_builder_end(values) : NULL;
}
