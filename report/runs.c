#include "report/runs.h"

#include "base/error.h"
#include "report/pages.h"
#include "store/adhoc.h"

static const char *const order_names[] = {"date", "duration", "cost", "calls", "errors"};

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

TmTable *tm_runs_new_table(TmResult *result) {
    return tm_result_add_table(result, "runs", NULL, columns);
}

static TmQuery *open_listing(const void *data, GError **error) {
    const TmRunListing *listing = data;
    TmQuery *query =
        tm_query_selected(listing->store, "report/runs", &listing->selection, NULL, error);
    if (!query) return NULL;
    tm_bind_integer(query, ":order", listing->order);
    tm_bind_integer(query, ":needs_review", listing->needs_review);
    tm_bind_integer(query, ":all", listing->limit >= G_MAXINT);
    tm_bind_integer(query, ":limit", listing->limit);
    return query;
}

/* The query's columns are named as the table's are. */
static void add_row(TmTable *table, TmQuery *row, const void *listing) {
    TmStore *store = ((const TmRunListing *)listing)->store;
    int last = tm_adhoc_column_count(row) - 1;
    tm_table_add_row(table);
    for (int i = 0; i < last; i++)
        tm_table_put_kept(table, tm_adhoc_column_name(row, i),
                          tm_adhoc_value(row, i, table->arena));
    tm_table_put_boolean(table, "needs_review", tm_column_integer(row, last) > 0);
    tm_table_put_text(table, "run", short_id(store, tm_column_string(row, 0), table->arena));
}

TmQuery *tm_runs_rows_of(TmStore *store, const TmRunSet *set, GError **error) {
    g_autoptr(TmArena) arena = tm_arena_new();
    TmRunListing listing = {.store = store, .order = TM_BY_ARRIVAL, .limit = G_MAXINT};
    tm_selection_add(&listing.selection, arena, "where",
                     "runs.key IN (SELECT value FROM json_each(:keys))", NULL);
    TmJson *keys = tm_json_new(arena, TM_JSON_ARRAY);
    for (guint i = 0; i < set->runs->len; i++)
        tm_json_add_integer(arena, keys, NULL, tm_run_at(set, i)->key);
    TmQuery *rows = open_listing(&listing, error);
    if (rows) tm_bind_json(rows, ":keys", keys);
    return rows;
}

gboolean tm_runs_add_row(TmTable *table, TmStore *store, TmQuery *rows, const TmRun *run,
                         GError **error) {
    if (!tm_query_next(rows))
        return tm_query_finish(rows, error) &&
               tm_fail(error, TM_ERROR_NOT_FOUND, "a run is missing");
    add_row(table, rows, &(TmRunListing){.store = store});
    tm_table_put_real(table, "cost_usd", run->cost_usd); /* it may be estimated */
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

static gboolean say_none(TmResult *result, const TmRunListing *listing, GError **error) {
    gint64 any =
        listing->needs_review ? tm_select_count(listing->store, &listing->selection, 1, error) : 0;
    if (any < 0) return FALSE;
    g_autofree char *why =
        any ? g_strdup("No run waits for a person's verdict.")
            : tm_selection_explain_empty(listing->store, &listing->selection, error);
    if (why) tm_result_say(result, TM_PART_HEADLINE, "%s", why);
    return why != NULL;
}

static gboolean say_counts(TmResult *result, const TmRunListing *listing, gint64 *runs,
                           GError **error) {
    static const char *const words[TM_OUTCOMES] = {"passed", "failed", "invalid", "unjudged"};
    g_autoptr(TmQuery) query =
        tm_query_selected(listing->store, "report/run_counts", &listing->selection, NULL, error);
    if (!query) return FALSE;
    tm_bind_integer(query, ":needs_review", listing->needs_review);
    if (!tm_query_next(query)) return tm_query_finish(query, error);
    g_autoptr(GString) line = g_string_new(NULL);
    for (int outcome = 0; outcome < TM_OUTCOMES; outcome++) {
        gint64 count = tm_column_integer(query, outcome);
        *runs += count;
        if (count)
            g_string_append_printf(line, "%s%s %s", line->len ? ", " : "",
                                   tm_format(result->arena, TM_STYLE_NUMBER, (double)count),
                                   words[outcome]);
    }
    if (!*runs) return say_none(result, listing, error);
    tm_result_say(result, TM_PART_HEADLINE, "%s: %s.", tm_format_count(result->arena, *runs, "run"),
                  line->str);
    return TRUE;
}

gboolean tm_runs_table(TmResult *result, const TmRunListing *listing, TmOutputFormat format,
                       TmWrite write, GError **error) {
    gint64 runs = 0;
    if (!say_counts(result, listing, &runs, error)) return FALSE;
    TmRunListing *kept = tm_arena_alloc(result->arena, sizeof *kept);
    *kept = *listing;
    TmRowSource source = {open_listing, add_row, kept, write, format == TM_OUTPUT_TABLE};
    TmTable *table = tm_runs_new_table(result);
    if (!tm_table_fill(table, MIN(runs, listing->limit), &source, error)) return FALSE;
    g_autoptr(GString) shared = g_string_new(NULL);
    focus_columns(table, listing->order, shared);
    if (shared->len) tm_result_say(result, TM_PART_HINT, "These are all of %s.", shared->str);
    if (listing->limit < runs)
        tm_result_say(result, TM_PART_SENTENCE, "The top %d by %s are shown; --limit 0 lists all.",
                      (int)listing->limit, order_names[listing->order]);
    if (runs) tm_result_say(result, TM_PART_HINT, "Read one with `tracemine show RUN`.");
    return TRUE;
}
