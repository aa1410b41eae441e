/* SWE-bench's verdicts: a report on a whole run, which lists cases by outcome, or one report for
 * each case beside its test log. Each verdict is a small run, until ingest/join.c finds its
 * trajectory. The names of the job and the model are only in the path. */
#include "ingest/readers/look_ahead.h"
#include "ingest/readers/swe_bench_reports.h"

enum { REPORT_HEAD_BYTES = 1024 };

static gboolean recognises(const TmProbe *probe) {
    const TmJson *report = probe->first;
    return probe->layout != TM_LAYOUT_ARRAY && report &&
           (tm_swe_bench_is_run_report(report) || tm_swe_bench_is_case_report(report) ||
            tm_swe_bench_is_case_report(tm_json_first(report)));
}

static gboolean claims(const TmEntry *folder) {
    g_autoptr(TmEntry) log = tm_entry_find(folder, "test_output.txt");
    g_autoptr(TmEntry) report = log ? tm_entry_find(folder, "report.json") : NULL;
    if (!tm_file_opens_with(report, REPORT_HEAD_BYTES, "\"patch_exists\"", "\"resolved\""))
        return FALSE;
    /* Some keep the trajectory here too, and it must get to its own reader. */
    g_autoptr(GPtrArray) files = tm_entry_files(folder);
    for (guint i = 0; i < files->len; i++) {
        const char *name = ((const TmEntry *)files->pdata[i])->name;
        if (strstr(name, ".traj") ||
            (strstr(name, ".json") && !g_str_has_prefix(name, "report.json")))
            return FALSE;
    }
    return TRUE;
}

/* The harness writes "/" in a model's name as "__". */
const char *tm_swe_bench_model(TmArena *arena, TmText written) {
    g_autoptr(GString) model = g_string_new_len(written.data, (gssize)written.length);
    g_string_replace(model, "__", "/", 0);
    return tm_arena_strdup(arena, model->str);
}

void tm_swe_bench_emit_verdict(TmReader *reader, const TmSweBenchJob *job, const char *case_id,
                               TmOutcome outcome, TmText evidence) {
    gboolean judges_an_agent = g_strcmp0(job->model, "gold") != 0;
    TmVerdictHead verdict = {.authority = TM_BY_SOURCE,
                             .form = judges_an_agent ? job->form : NULL,
                             .run_name = job->name,
                             .report = job->report};
    reader->head.verdict = &verdict;
    reader->head.origin = (TmOrigin){job->name, job->report};
    tm_emit_id(reader, case_id);
    tm_set_string(reader, reader->started, "suite", TM_SWE_BENCH_SUITE);
    tm_set_string(reader, reader->started, "case_id", case_id);
    tm_set_string(reader, reader->defaults, "model", job->model);
    if (outcome == TM_OUTCOME_INVALID)
        tm_set_string(reader, reader->finished, "error", evidence.data);
    else if (evidence.length)
        tm_emit_check(reader, TM_UNKNOWN, "tests", outcome == TM_OUTCOME_PASS, evidence);
    tm_emit_outcome(reader, outcome);
    tm_emit_end(reader);
}

static void read_report(TmReader *reader, const TmEntry *file, const TmJson *report) {
    if (tm_swe_bench_is_run_report(report))
        tm_swe_bench_read_run_report(reader, report);
    else
        tm_swe_bench_read_case_reports(reader, file, report);
}

static gboolean read_reports(TmReader *reader, G_GNUC_UNUSED GError **error) {
    if (!reader->entry->is_folder) {
        for (const TmJson *report; (report = tm_reader_next(reader));)
            read_report(reader, reader->entry, report);
        return TRUE;
    }
    g_autoptr(TmEntry) file = tm_entry_find(reader->entry, "report.json");
    const TmJson *report = tm_json_copy(reader->file_arena, tm_reader_json(reader, file));
    if (report) read_report(reader, file, report);
    return TRUE;
}

const TmFormat tm_format_swe_bench = {.name = "swe-bench",
                                      .summary = "SWE-bench's reports, on a run or on each case",
                                      .recognises = recognises,
                                      .claims = claims,
                                      .read = read_reports};
