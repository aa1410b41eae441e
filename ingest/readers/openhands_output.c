/* The output.jsonl of an OpenHands evaluation: one run a line, with its verdict once the
 * evaluation's results have been merged in. */
#include "ingest/readers/openhands.h"
#include "ingest/readers/swe_bench.h"

static gboolean recognises(const TmProbe *probe) {
    const TmJson *run = probe->first;
    return tm_json_has(run, "instance_id") &&
           (tm_json_any(run, "metadata.agent_class", "test_result.report.empty_generation") ||
            (tm_json_has(run, "test_result") && tm_json_has(run, "history")) ||
            (tm_json_has(run, "test_result") && tm_json_has(run, "instruction")));
}

static void set_suite(TmReader *reader, const TmJson *run) {
    const char *dataset = tm_json_string(run, "metadata.dataset");
    g_autofree char *lower = dataset ? g_ascii_strdown(dataset, -1) : NULL;
    gboolean is_swe_bench = lower ? strstr(lower, "swe-bench") || strstr(lower, "swe_bench")
                                  : tm_json_any(run, "test_result.git_patch", "git_patch") != NULL;
    tm_set_string(reader, reader->started, "suite", is_swe_bench ? TM_SWE_BENCH_SUITE : dataset);
}

static void set_labels(TmReader *reader, const TmJson *run) {
    TmJson *started = reader->started;
    const TmJson *metadata = tm_json_get(run, "metadata");
    set_suite(reader, run);
    tm_set_string(reader, started, "harness", "openhands");
    tm_set(reader, started, "workflow_rev", tm_json_get(metadata, "git_commit"));
    tm_set(reader, started, "model",
           tm_json_any(metadata, "llm_config.model", "llm.model", "model_name"));
    tm_set(reader, started, "difficulty", tm_json_get(run, "instance.difficulty"));
    tm_set(reader, started, "task", tm_json_any(run, "instance.problem_statement", "instruction"));
    tm_benchmark_budget(reader, "steps", tm_json_get(metadata, "max_iterations"));
    tm_benchmark_setup(reader, started, "agent_class", tm_json_string(metadata, "agent_class"));
    tm_emit_origin(reader, g_str_has_prefix(reader->entry->name, "output."));
    /* A job that retries keeps each round in output.critic_attempt_N.jsonl. */
    TmText round = tm_text_after(tm_text(reader->entry->name), ".critic_attempt_");
    if (round.data)
        tm_set_integer(reader, reader->defaults, "attempt", g_ascii_strtoll(round.data, NULL, 10));
    tm_set_integer(reader, started, "attempt", tm_json_integer(run, "attempt"));
}

static void emit_verdict(TmReader *reader, const TmJson *run) {
    static const char *const reasons[][2] = {{"empty_generation", TM_EMPTY_PATCH},
                                             {"failed_apply_patch", TM_PATCH_NOT_APPLIED},
                                             {"test_timeout", "The tests timed out"}};
    const TmJson *report = tm_json_any(run, "report", "test_result.report");
    const TmJson *verdict = tm_json_any(run, "report.resolved", "test_result.report.resolved",
                                        "test_result.resolved", "test_result.score");
    if (!tm_json_is(verdict, TM_JSON_BOOLEAN)) {
        tm_emit_score(reader, tm_json_real(verdict, NULL));
        return;
    }
    TmText evidence = tm_swe_bench_test_part(tm_json_text(run, "test_result.test_output"));
    for (gsize i = 0; !evidence.length && i < G_N_ELEMENTS(reasons); i++)
        if (tm_json_true(report, reasons[i][0])) evidence = tm_text(reasons[i][1]);
    gboolean resolved = verdict->as.boolean;
    if (!resolved && !evidence.length && tm_json_true(report, "error_eval")) {
        tm_set_string(reader, reader->finished, "error", TM_PATCH_NOT_EVALUATED);
        tm_emit_outcome(reader, TM_OUTCOME_INVALID);
        return;
    }
    if (evidence.length) tm_emit_check(reader, TM_UNKNOWN, "tests", resolved, evidence);
    tm_emit_outcome(reader, resolved ? TM_OUTCOME_PASS : TM_OUTCOME_FAIL);
}

static void read_run(TmReader *reader, const TmJson *run) {
    const char *case_id = tm_json_as_string(reader->arena, run, "instance_id");
    if (!case_id) {
        tm_reader_problem(reader, TM_PROBLEM_LOSS, "the run has no instance_id");
        return;
    }
    /* Merging in the verdict rewrites the line, and must not make it another run. */
    const TmJson *start = tm_json_any(run, "history.0.timestamp", "history.0.0.timestamp");
    tm_emit_id(reader, case_id);
    tm_emit_id_from(reader, start ? start : tm_json_get(run, "history"));
    if (!start) tm_emit_id_from(reader, tm_json_any(run, "test_result", "error"));
    if (!start) tm_emit_id_from(reader, tm_json_get(run, "metadata"));
    tm_set_string(reader, reader->started, "case_id", case_id);
    set_labels(reader, run);
    tm_openhands_add_metrics(reader, tm_json_get(run, "metrics"));
    TmOpenHands events = {.reader = reader,
                          .counts_usage = !tm_json_has(reader->finished, "input_tokens")};
    TM_JSON_EACH (event, tm_json_get(run, "history")) tm_openhands_emit(&events, event);
    tm_benchmark_broke_off(reader, tm_json_string(run, "error"), NULL);
    tm_set(reader, reader->finished, "diff",
           tm_json_any(run, "test_result.git_patch", "git_patch"));
    emit_verdict(reader, run);
    reader->head.rank = tm_json_has(reader->finished, "outcome");
    /* A line of output.swebench_eval.jsonl is only the verdict on one of output.jsonl. */
    TmVerdictHead verdict = {.authority = TM_BY_SOURCE,
                             .form = "instance-report",
                             .run_name = reader->head.origin.name,
                             .report = tm_entry_place(reader->entry, 0)};
    if (!tm_json_get(run, "history") && tm_json_get(run, "test_result.report"))
        reader->head.verdict = &verdict;
    tm_emit_end(reader);
}

static gboolean read_runs(TmReader *reader, G_GNUC_UNUSED GError **error) {
    for (const TmJson *run; (run = tm_reader_next(reader));) read_run(reader, run);
    return TRUE;
}

const TmFormat tm_format_openhands_output = {.name = "openhands-output",
                                             .summary =
                                                 "the output.jsonl of an OpenHands evaluation",
                                             .recognises = recognises,
                                             .read = read_runs,
                                             .independent_lines = TRUE};
