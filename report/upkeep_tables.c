#include "report/upkeep_tables.h"

/* The query's columns are the table's, and each holds text or a whole number. */
static void add_row(TmTable *table, TmQuery *query) {
    tm_table_add_row(table);
    for (guint i = 0; i < table->columns->len; i++) {
        const TmColumn *column = &g_array_index(table->columns, TmColumn, i);
        if (column->style == TM_STYLE_TEXT)
            tm_table_put_text(table, column->name, tm_column_string(query, (int)i));
        else
            tm_table_put_integer(table, column->name, tm_column_integer(query, (int)i));
    }
}

gboolean tm_add_missing_trials(TmResult *result, TmStore *store, const char *required,
                               gboolean *whole, GError **error) {
    static const TmColumn columns[] = {
        {"batch", NULL, TM_STYLE_TEXT, 0},
        {"suite", NULL, TM_STYLE_TEXT, TM_IF_GIVEN},
        {"shards", NULL, TM_STYLE_NUMBER, TM_IF_GIVEN},
        {"missing_shards", "missing", TM_STYLE_TEXT, TM_IF_GIVEN | TM_WRAPPED},
        {"unfinished_shards", "unfinished", TM_STYLE_TEXT, TM_IF_GIVEN | TM_WRAPPED},
        {"planned_runs", "planned trials", TM_STYLE_NUMBER, 0},
        {"missing_runs", "missing trials", TM_STYLE_NUMBER, 0},
        {0}};
    TmTable *table = tm_result_add_table(result, "missing", "Nights that are not whole", columns);
    g_autoptr(TmQuery) query = tm_query(store, "upkeep/shards");
    tm_bind_string(query, ":required", required);
    *whole = TRUE;
    while (tm_query_next(query)) {
        add_row(table, query);
        if (required && tm_text_is(tm_column_text(query, 0), required)) *whole = FALSE;
    }
    if (table->rows->len)
        tm_result_say(
            result, TM_PART_HINT,
            "Run the missing or unfinished shards with --resume, and merge again. All shards need the same cases, --trials and number of shards.");
    return tm_query_finish(query, error);
}

gboolean tm_add_pruning(TmResult *result, TmStore *store, TmPruning pruning, GError **error) {
    static const TmColumn columns[] = {
        {"batch", NULL, TM_STYLE_TEXT, 0},      {"runs", NULL, TM_STYLE_NUMBER, 0},
        {"first_ms", "from", TM_STYLE_TIME, 0}, {"last_ms", "to", TM_STYLE_TIME, 0},
        {"events", NULL, TM_STYLE_NUMBER, 0},   {0}};
    TmJson *keys = tm_json_new(result->arena, TM_JSON_ARRAY);
    for (guint i = 0; i < pruning.keys->len; i++)
        tm_json_add_integer(result->arena, keys, NULL, g_array_index(pruning.keys, gint64, i));
    g_autoptr(TmQuery) query = tm_query(store, "upkeep/prune_preview");
    tm_bind_json(query, ":keys", keys);
    tm_bind_integer(query, ":whole_runs", pruning.whole_runs);
    gboolean any = tm_query_next(query);
    if (any)
        tm_result_say(
            result, TM_PART_HEADLINE, "%s %s:", pruning.confirmed ? "Removed" : "This would remove",
            pruning.whole_runs ? "these runs for good"
                               : "the texts of these runs; their outcomes and patterns stay");
    else if (keys->count)
        tm_result_say(result, TM_PART_HEADLINE, "Those runs have been pruned already.");
    TmTable *table = tm_result_add_table(result, "pruned", NULL, columns);
    for (gboolean more = any; more; more = tm_query_next(query)) add_row(table, query);
    if (any && !pruning.confirmed)
        tm_result_say(result, TM_PART_SENTENCE, "Nothing was changed. Add --yes to do it.");
    return tm_query_finish(query, error);
}
