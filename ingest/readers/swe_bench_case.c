/* SWE-bench's report on one case, with its test log and its patch beside it. */
#include "ingest/readers/swe_bench_reports.h"

gboolean tm_swe_bench_is_case_report(const TmJson *report) {
    return tm_json_is(tm_json_member(report, "resolved"), TM_JSON_BOOLEAN) &&
           (tm_json_has(report, "patch_exists") || tm_json_has(report, "tests_status")) &&
           !tm_json_has(report, "instance_id");
}

/* The harness writes <run>/<model>/<case>/, SWE-smith <run>/<case>/, and the leaderboard has
 * <run>/logs/<case>/. */
static TmSweBenchJob job_of_case_report(TmReader *reader, const TmEntry *file,
                                        const TmJson *report) {
    static const char *const plain_names[] = {"logs", "run_evaluation", "eval_outputs", NULL};
    TmArena *arena = reader->file_arena;
    gboolean is_flat = tm_swe_bench_is_case_report(report);
    gboolean in_own_folder = is_flat || tm_json_has(report, tm_entry_stem(file, 1, arena));
    guint up = in_own_folder ? 2 : 0;
    const char *above = tm_entry_stem(file, up, arena);
    TmSweBenchJob job = {.report = tm_entry_place(file, up), .form = "instance-report"};
    if (in_own_folder && g_strv_contains(plain_names, above)) {
        up++;
    } else if (in_own_folder && !is_flat) {
        job.model = tm_swe_bench_model(arena, tm_text(above));
        up++;
    }
    job.name = tm_entry_stem(file, up, arena);
    return job;
}

static TmText text_beside(TmReader *reader, const TmEntry *file, const char *relative) {
    g_autoptr(TmEntry) other = tm_entry_find(file, relative);
    return tm_reader_text(reader, other);
}

TmText tm_swe_bench_test_part(TmText log) {
    TmText part = tm_text_after(tm_text_after(log, ">>>>> Start Test Output"), "\n");
    if (!part.data) return log;
    TmText tests = tm_text_before(part, ">>>>> End Test Output");
    while (tests.length < part.length && tests.length && tests.data[tests.length - 1] != '\n')
        tests.length--;
    return tests;
}

static TmText reason_in(TmReader *reader, const TmJson *report) {
    if (tm_json_true(report, "patch_is_None") ||
        (tm_json_has(report, "patch_exists") && !tm_json_true(report, "patch_exists")))
        return tm_text(TM_EMPTY_PATCH);
    g_autoptr(GString) failed = g_string_new(NULL);
    const TmJson *groups[] = {tm_json_get(report, "tests_status.FAIL_TO_PASS.failure"),
                              tm_json_get(report, "tests_status.PASS_TO_PASS.failure")};
    for (gsize i = 0; i < G_N_ELEMENTS(groups); i++)
        TM_JSON_EACH (test, groups[i])
            if (tm_json_string(test, NULL))
                g_string_append_printf(failed, "FAILED %s\n", tm_json_string(test, NULL));
    if (failed->len) return tm_text(tm_arena_strdup(reader->arena, failed->str));
    return tm_text(tm_json_true(report, "patch_successfully_applied") ? NULL
                                                                      : TM_PATCH_NOT_APPLIED);
}

static void read_case_report(TmReader *reader, const TmSweBenchJob *job, const TmEntry *file,
                             const char *case_id, const TmJson *report, gboolean has_the_folder) {
    if (!tm_json_is(tm_json_member(report, "resolved"), TM_JSON_BOOLEAN)) {
        tm_reader_problem(reader, TM_PROBLEM_LOSS, "a report does not say whether it is resolved");
        return;
    }
    TmText log = has_the_folder ? text_beside(reader, file, "../test_output.txt") : tm_text(NULL);
    tm_emit_id_from(reader, report);
    /* The logs hold times, and so tell two evaluations apart with no help from the path. */
    tm_emit_id(reader, log.length ? log.data : job->name);
    if (has_the_folder) {
        tm_emit_id(reader, text_beside(reader, file, "../run_instance.log").data);
        tm_set_string(reader, reader->finished, "diff",
                      text_beside(reader, file, "../patch.diff").data);
    }
    gboolean resolved = tm_json_true(report, "resolved");
    TmText evidence = tm_text_trim(tm_swe_bench_test_part(log));
    if (!evidence.length && !resolved) evidence = reason_in(reader, report);
    tm_swe_bench_emit_verdict(reader, job, case_id, resolved ? TM_OUTCOME_PASS : TM_OUTCOME_FAIL,
                              evidence);
}

void tm_swe_bench_read_case_reports(TmReader *reader, const TmEntry *file, const TmJson *report) {
    TmSweBenchJob job = job_of_case_report(reader, file, report);
    if (tm_swe_bench_is_case_report(report) && !file->absolute)
        tm_reader_problem(reader, TM_PROBLEM_LOSS,
                          "only this report's folder names its case; give it as a file");
    else if (tm_swe_bench_is_case_report(report))
        read_case_report(reader, &job, file, tm_entry_stem(file, 1, reader->file_arena), report,
                         TRUE);
    else if (!tm_json_is(report, TM_JSON_OBJECT) ||
             !tm_swe_bench_is_case_report(tm_json_first(report)))
        tm_reader_problem(reader, TM_PROBLEM_LOSS, "this is not a SWE-bench report");
    else
        TM_JSON_EACH (member, report)
            read_case_report(reader, &job, file, member->key, member, report->count == 1);
}
