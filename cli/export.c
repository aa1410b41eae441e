#include "base/error.h"
#include "base/output_file.h"
#include "cli/sides.h"
#include "cli/terminal.h"
#include "ingest/portable.h"
#include "report/baseline.h"

/* `file` is NULL for standard output. `runs` is only for the progress bar. */
static gboolean write_runs(const TmCall *call, gint64 runs, GOutputStream *file, GError **error) {
    g_autoptr(TmQuery) keys =
        tm_query_selected(call->store, "ingest/whole_trials", &call->selection, NULL, error);
    if (!keys) return FALSE;
    tm_bind_integer(keys, ":with_verdicts", TRUE);
    g_autoptr(TmArena) arena = tm_arena_new();
    g_autoptr(GString) lines = g_string_new(NULL);
    for (gint64 done = 0; tm_query_next(keys); done++) {
        if (file) tm_progress("exporting", MIN(done, runs), runs);
        tm_arena_reset(arena);
        TmPortableRun run = {0};
        if (!tm_portable_load(call->store, tm_column_integer(keys, 0), arena, &run, error))
            return FALSE;
        tm_portable_write(&run, g_string_truncate(lines, 0));
        g_array_unref(run.events);
        if (!(file ? g_output_stream_write_all(file, lines->str, lines->len, NULL, NULL, error)
                   : tm_print(tm_text_in(lines), error)))
            return FALSE;
    }
    return tm_query_finish(keys, error);
}

static gboolean write_file(const TmCall *call, gint64 runs, const char *path, GError **error) {
    g_autoptr(GOutputStream) file = tm_output_file_open(path, G_FILE_CREATE_PRIVATE, error);
    return file && tm_output_file_close(file, path, write_runs(call, runs, file, error), error);
}

static void describe(TmCall *call, gint64 runs, const char *path) {
    static const TmColumn columns[] = {
        {"runs", NULL, TM_STYLE_NUMBER, 0}, {"file", NULL, TM_STYLE_TEXT, 0}, {0}};
    tm_result_say(call->result, TM_PART_HEADLINE, "Wrote %s to %s.",
                  tm_format_count(call->result->arena, runs, "run"), path);
    TmTable *table = tm_result_add_table(call->result, "exported", NULL, columns);
    table->flags = TM_FOR_SCRIPTS;
    tm_table_add_row(table);
    tm_table_put_integer(table, "runs", runs);
    tm_table_put_text(table, "file", path);
}

static gboolean export_baseline(TmCall *call, const char *path, GError **error) {
    g_autoptr(TmRunSet) set = tm_run_set_new();
    TmRequest request = tm_call_request(call);
    if (!tm_select_side(&request, set, error) || !tm_baseline_write(set, path, error)) return FALSE;
    describe(call, set->runs->len, path);
    return TRUE;
}

static gboolean export_runs(TmCall *call, GError **error) {
    const char *baseline = tm_call_text(call, "baseline"), *path = tm_call_text(call, "out");
    if (baseline && path)
        return tm_fail(error, TM_ERROR_USAGE, "give --out or --baseline, not both");
    if (!tm_call_check_output(call, baseline ? baseline : path, error)) return FALSE;
    if (baseline) return export_baseline(call, baseline, error);
    gint64 runs = tm_select_count(call->store, &call->selection, G_MAXINT64, error);
    if (runs < 0) return FALSE;
    if (!runs) {
        g_autofree char *why = tm_selection_explain_empty(call->store, &call->selection, error);
        if (!why) return FALSE;
        tm_warn("%s", why);
    }
    if (!path || g_str_equal(path, "-")) return write_runs(call, runs, NULL, error);
    if (!write_file(call, runs, path, error)) return FALSE;
    describe(call, runs, path);
    return TRUE;
}

const TmCommand tm_command_export = {
    .name = "export",
    .flags = TM_READS_STORE | TM_SELECTS_RUNS | TM_PRINTS_ITSELF,
    .summary = "Write runs as native events, or a baseline to commit",
    .description = "Writes the selected runs as native events, with their verdicts and labels.\n"
                   "Ingesting that into an empty store gives the same views. With --baseline it\n"
                   "writes a small file with each trial's outcome and cost and no trace text,\n"
                   "which serves `compare` and `gate` as a side.",
    .examples = "tracemine export --batch latest > night.jsonl\n"
                "tracemine export --harness 0.3.0 --baseline baseline.json",
    .options =
        (const TmOption[]){{"out", "FILE", "Write the events here (default: standard output)", 'o'},
                           {"baseline", "FILE", "Write a baseline of the latest batch here", 0},
                           TM_POOL_OPTION,
                           {0}},
    .run = export_runs};
