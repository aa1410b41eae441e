#include "base/error.h"
#include "cli/upkeep.h"

static gboolean add_label(TmArena *arena, const TmJson *pair, TmJson *labels, GError **error) {
    static const char *const own[] = {
        "suite",           "harness",      "model",   "batch",        "category", "difficulty",
        "harness_version", "workflow_rev", "case_id", "case_version", NULL};
    const char *key = pair->key, *value = pair->as.string.data;
    if (g_str_equal(key, "case")) key = "case_id";
    gint64 date_ms = TM_UNKNOWN;
    if (g_str_equal(key, "date")) {
        key = "date_ms";
        if (*value && !tm_time_parse(value, &date_ms, error))
            return tm_fail_within(error, "date=%s: ", value);
    } else if (g_str_equal(key, "outcome") || g_str_equal(key, "class")) {
        return tm_fail(error, TM_ERROR_USAGE, "a run's %s is set with `tracemine label RUN %s`",
                       key, value);
    } else if (!g_strv_contains(own, key)) {
        TmJson *free_labels = (TmJson *)tm_json_member(labels, "labels");
        labels = free_labels ? free_labels : tm_json_add(arena, labels, "labels", TM_JSON_OBJECT);
    }
    if (!*value)
        tm_json_add(arena, labels, key, TM_JSON_NULL);
    else if (date_ms != TM_UNKNOWN)
        tm_json_add_integer(arena, labels, key, date_ms);
    else
        tm_json_add_string(arena, labels, key, value);
    return TRUE;
}

/* An earlier attempt that was left behind would count as a trial of its own. */
static GArray *select_whole_trials(TmCall *call, GError **error) {
    g_autoptr(GArray) keys = tm_call_select_keys(call, error);
    if (!keys || !keys->len) return g_steal_pointer(&keys);
    g_autoptr(TmQuery) query =
        tm_query_selected(call->store, "ingest/whole_trials", &call->selection, NULL, error);
    if (!query) return NULL;
    tm_bind_integer(query, ":with_verdicts", FALSE);
    g_array_set_size(keys, 0);
    while (tm_query_next(query)) g_array_append_val(keys, (gint64){tm_column_integer(query, 0)});
    return tm_query_finish(query, error) ? g_steal_pointer(&keys) : NULL;
}

static gboolean relabel(TmCall *call, GError **error) {
    TmArena *arena = call->result->arena;
    TmJson *pairs = tm_json_new(arena, TM_JSON_OBJECT),
           *labels = tm_json_new(arena, TM_JSON_OBJECT);
    if (!tm_read_pairs(arena, (const char *const *)call->arguments, pairs, error)) return FALSE;
    TM_JSON_EACH (pair, pairs)
        if (!add_label(arena, pair, labels, error)) return FALSE;
    g_autoptr(GArray) keys = select_whole_trials(call, error);
    TmUpkeep upkeep = tm_call_upkeep(call);
    if (!keys || (keys->len && !tm_relabel(&upkeep, keys, labels, error))) return FALSE;
    if (keys->len)
        tm_result_say(call->result, TM_PART_HEADLINE, "Relabelled %s.",
                      tm_format_count(arena, keys->len, "run"));
    /* A misspelt key would else look like a correction. */
    TM_JSON_EACH (own, keys->len ? tm_json_member(labels, "labels") : NULL)
        tm_result_say(call->result, TM_PART_HINT, "'%s' is a label of your own.", own->key);
    TmTable *table =
        tm_result_add_table(call->result, "relabelled", NULL,
                            (const TmColumn[]){{"runs", NULL, TM_STYLE_NUMBER, 0}, {0}});
    table->flags = TM_FOR_SCRIPTS;
    tm_table_add_row(table);
    tm_table_put_integer(table, "runs", keys->len);
    return TRUE;
}

const TmCommand tm_command_relabel = {
    .name = "relabel",
    .arguments = "KEY=VALUE...",
    .min_arguments = 1,
    .max_arguments = G_MAXUINT,
    .flags = TM_WRITES_STORE | TM_SELECTS_RUNS,
    .summary = "Correct the suite, harness, batch, date or other labels of runs",
    .description = "Gives the selected runs new labels. The options select; the arguments set.\n"
                   "KEY is suite, harness, harness_version, workflow_rev, model, batch, case,\n"
                   "case_version, category, difficulty or date; any other is a label of your own.\n"
                   "KEY= takes a correction back. The runs' events do not change.",
    .examples = "tracemine relabel --batch output harness=rules-v2 batch=2027-01-01\n"
                "tracemine relabel --where \"case_id LIKE 'db-%'\" category=database\n"
                "tracemine relabel --batch latest team=payments",
    .run = relabel};
