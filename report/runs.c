#include "report/runs.h"

#include "mine/catalog.h"
#include "store/events.h"

const char *const tm_run_order_names[] = {"date", "duration", "cost", "calls", "errors", NULL};

static const TmColumn columns[] = {
    {"run_id", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
    {"run", NULL, TM_STYLE_TEXT, TM_FOR_PEOPLE | TM_NEVER_CUT},
    {"case_id", "case", TM_STYLE_TEXT, TM_IF_GIVEN},
    {"outcome", NULL, TM_STYLE_TEXT, TM_NEVER_CUT},
    {"harness", NULL, TM_STYLE_TEXT, TM_IF_ROOM},
    {"failure_class", "cause", TM_STYLE_TEXT, TM_IF_GIVEN | TM_IF_ROOM},
    {"trial", NULL, TM_STYLE_NUMBER, TM_IF_GIVEN | TM_IF_ROOM},
    {"tool_calls", "calls", TM_STYLE_NUMBER, TM_IF_GIVEN | TM_IF_ROOM},
    {"tool_errors", "errors", TM_STYLE_NUMBER, TM_IF_GIVEN | TM_IF_ROOM},
    {"duration_ms", "took", TM_STYLE_DURATION, TM_IF_GIVEN | TM_IF_ROOM},
    {"cost_usd", "cost", TM_STYLE_DOLLARS, TM_IF_GIVEN | TM_IF_ROOM},
    {"model", NULL, TM_STYLE_TEXT, TM_IF_ROOM},
    {"batch", NULL, TM_STYLE_TEXT, TM_IF_ROOM},
    {"suite", NULL, TM_STYLE_TEXT, TM_IF_ROOM},
    {"date_ms", "date", TM_STYLE_TIME, TM_IF_ROOM},
    {"category", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
    {"score", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
    {"input_tokens", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
    {"output_tokens", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
    {"source", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
    {"needs_review", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
    {0}};

static const char *const order_columns[] = {NULL, "duration_ms", "cost_usd", "tool_calls",
                                            "tool_errors"};

/* A start of a long hexadecimal id that no other run shares; any other id whole. */
static const char *short_id(TmStore *store, const char *run_id, TmArena *arena) {
    enum { SHORTEST = 10, LONG = 17 };
    gsize length = strlen(run_id), needed = SHORTEST;
    if (length < LONG || strspn(run_id, "0123456789abcdef-") < length) return run_id;
    g_autoptr(TmQuery) query = tm_query(store, "report/neighbour_ids");
    tm_bind_string(query, ":run_id", run_id);
    if (!tm_query_next(query)) return run_id;
    for (int side = 0; side < 2; side++) {
        const char *other = tm_column_string(query, side);
        while (other && needed < length && !strncmp(other, run_id, needed)) needed++;
    }
    return tm_arena_copy(arena, run_id, needed);
}

static double measure(const TmRun *run, TmRunOrder order) {
    const double measures[] = {(double)run->date_ms, (double)run->duration_ms,
                               isnan(run->cost_usd) ? -INFINITY : run->cost_usd,
                               (double)run->tool_calls, (double)run->tool_errors};
    return measures[order];
}

static int greatest_first(const void *left, const void *right, void *order) {
    const TmRun *a = *(const TmRun *const *)left, *b = *(const TmRun *const *)right;
    double x = measure(a, *(TmRunOrder *)order), y = measure(b, *(TmRunOrder *)order);
    return (x < y) - (x > y); /* the sort is stable, so ties stay in the order of arrival */
}

TmTable *tm_runs_new_table(TmResult *result) {
    return tm_result_add_table(result, "runs", NULL, columns);
}

gboolean tm_runs_add_row(TmTable *table, TmStore *store, const TmRun *run, TmClass class,
                         GError **error) {
    const char *run_id = tm_store_run_id(store, run->key, table->arena, error);
    if (!run_id) return FALSE;
    tm_table_add_row(table);
    tm_table_put_text(table, "run_id", run_id);
    tm_table_put_text(table, "run", short_id(store, run_id, table->arena));
    tm_table_put_text(table, "case_id", run->eval_case->case_id);
    tm_table_put_text(table, "outcome", tm_outcome_names[run->outcome]);
    tm_table_put_text(table, "harness", run->cohort->harness);
    tm_table_put_text(table, "failure_class", tm_class_names[class]);
    tm_table_put_integer(table, "trial", run->trial);
    tm_table_put_integer(table, "tool_calls", run->tool_calls);
    tm_table_put_integer(table, "tool_errors", run->tool_errors);
    tm_table_put_integer(table, "duration_ms", run->duration_ms);
    tm_table_put_real(table, "cost_usd", run->cost_usd);
    tm_table_put_text(table, "model", run->cohort->model);
    tm_table_put_text(table, "batch", run->cohort->batch);
    tm_table_put_text(table, "suite", run->cohort->suite);
    tm_table_put_integer(table, "date_ms", run->date_ms);
    tm_table_put_text(table, "category", run->eval_case->category);
    tm_table_put_real(table, "score", run->score);
    tm_table_put_integer(table, "input_tokens", run->input_tokens);
    tm_table_put_integer(table, "output_tokens", run->output_tokens);
    tm_table_put_text(table, "source", run->cohort->source);
    tm_table_put_boolean(table, "needs_review", tm_json_true(run->detail, "needs_review"));
    return TRUE;
}

/* A label that all the rows share is said once, and the column that they are sorted by stays. */
static void focus_columns(TmTable *table, TmRunOrder order, GString *shared) {
    static const char *const labels[] = {"harness", "model", "batch", "suite", NULL};
    for (guint i = 0; table->rows->len && i < table->columns->len; i++) {
        TmColumn *column = &g_array_index(table->columns, TmColumn, i);
        if (!g_strcmp0(column->name, order_columns[order])) column->flags &= ~TM_IF_ROOM;
        if (!g_strv_contains(labels, column->name)) continue;
        const char *first = tm_json_string(tm_table_cell(table, 0, i), NULL);
        guint same = 1;
        while (same < table->rows->len &&
               !g_strcmp0(first, tm_json_string(tm_table_cell(table, same, i), NULL)))
            same++;
        if (same < table->rows->len) continue;
        column->flags = TM_FOR_SCRIPTS;
        if (first)
            g_string_append_printf(shared, "%s%s %s", shared->len ? ", " : "", column->name, first);
    }
}

static void say_counts(TmResult *result, const GPtrArray *runs) {
    static const char *const words[TM_OUTCOMES] = {"passed", "failed", "invalid", "unjudged"};
    gint64 counts[TM_OUTCOMES] = {0};
    for (guint i = 0; i < runs->len; i++) counts[((const TmRun *)runs->pdata[i])->outcome]++;
    g_autoptr(GString) line = g_string_new(NULL);
    for (int outcome = 0; outcome < TM_OUTCOMES; outcome++)
        if (counts[outcome])
            g_string_append_printf(
                line, "%s%s %s", line->len ? ", " : "",
                tm_format(result->arena, TM_STYLE_NUMBER, (double)counts[outcome]), words[outcome]);
    tm_result_say(result, TM_PART_HEADLINE, "%s: %s.",
                  tm_format_count(result->arena, runs->len, "run"), line->str);
}

gboolean tm_runs_table(TmResult *result, TmStore *store, const TmRunSet *set, TmRunListing listing,
                       GError **error) {
    g_autofree TmClass *classes = tm_load_classes(store, set, error);
    if (!classes) return FALSE;
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    for (guint i = 0; i < set->runs->len; i++)
        if (!listing.needs_review || tm_json_true(tm_run_at(set, i)->detail, "needs_review"))
            g_ptr_array_add(runs, (void *)tm_run_at(set, i));
    g_ptr_array_sort_with_data(runs, greatest_first, &listing.order);
    if (runs->len)
        say_counts(result, runs);
    else if (set->runs->len)
        tm_result_say(result, TM_PART_HEADLINE, "No run waits for a person's verdict.");

    TmTable *table = tm_runs_new_table(result);
    for (guint i = 0; i < MIN(runs->len, listing.limit); i++) {
        const TmRun *run = runs->pdata[i];
        if (!tm_runs_add_row(table, store, run, classes[run - tm_run_at(set, 0)], error))
            return FALSE;
    }
    g_autoptr(GString) shared = g_string_new(NULL);
    focus_columns(table, listing.order, shared);
    if (shared->len) tm_result_say(result, TM_PART_HINT, "These are all of %s.", shared->str);
    if (table->rows->len < runs->len)
        tm_result_say(result, TM_PART_SENTENCE, "The top %u by %s are shown; --limit 0 lists all.",
                      table->rows->len, tm_run_order_names[listing.order]);
    if (runs->len) tm_result_say(result, TM_PART_HINT, "Read one with `tracemine show RUN`.");
    return TRUE;
}
