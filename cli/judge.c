#include "base/error.h"
#include "cli/model_options.h"
#include "cli/terminal.h"
#include "report/judge_tables.h"
#include "runner/regrade.h"

enum { DEFAULT_JOBS = 4, MAX_JOBS = 256 };

static gboolean load_rubric(TmCall *call, TmRegrade *regrade, GError **error) {
    const char *path = tm_call_text(call, "rubric");
    if (!path) return TRUE;
    if (call->argument_count)
        return tm_fail(error, TM_ERROR_USAGE, "give a suite or --rubric, not both");
    g_autoptr(GString) text = tm_config_read_text(path, error);
    if (!text) return FALSE;
    regrade->rubric = tm_rubric_parse(call->result->arena, text->str, error);
    return regrade->rubric || tm_fail_within(error, "%s: ", path);
}

static gboolean load_suite(const TmCall *call, TmSuite **suite, GError **error) {
    if (!call->argument_count) return TRUE;
    if (!(*suite = tm_suite_load(call->arguments[0], error))) return FALSE;
    const GPtrArray *faults = (*suite)->faults;
    for (guint i = 0; i < faults->len; i++) tm_warn("%s", (char *)faults->pdata[i]);
    return !faults->len ||
           tm_fail(error, TM_ERROR_PARSE, "the suite has faults; nothing was judged");
}

static TmRecorder *open_recorder(TmCall *call, const TmModels *models, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const char **name = models->key_variables; *name; name++)
        g_strv_builder_add(builder, g_getenv(*name));
    g_auto(GStrv) keys = g_strv_builder_end(builder);
    if (!tm_call_open_store(call, TM_STORE_WRITE, error)) return NULL;
    return tm_recorder_new(call->store, call->settings, (const char **)keys, error);
}

static gboolean ask_judges(TmCall *call, const GPtrArray *runs, GError **error) {
    gint64 jobs = DEFAULT_JOBS;
    TmRegrade regrade = {.any_suite = tm_selection_has(&call->selection, "suite"),
                         .records =
                             !tm_call_has(call, "calibrate") && !tm_call_has(call, "dry-run"),
                         .progress = tm_progress};
    g_autoptr(TmSuite) suite = NULL;
    g_autoptr(TmModels) models = tm_call_models(call, error);
    if (!models || !tm_call_integer(call, "jobs", 1, MAX_JOBS, &jobs, error) ||
        !tm_judges_check(models, "grading", error) || !load_rubric(call, &regrade, error) ||
        !load_suite(call, &suite, error))
        return FALSE;
    g_autoptr(TmRecorder) recorder = open_recorder(call, models, error);
    if (!recorder) return FALSE;
    regrade.panel = (TmPanel){models, recorder, NULL};
    regrade.store = call->store;
    regrade.suite = suite;
    regrade.jobs = jobs;
    TmResult *result = call->result;
    double cost_usd = 0;
    g_autoptr(GArray) rows = tm_regrade(&regrade, runs, result->arena, &cost_usd, error);
    tm_progress_end();
    if (!rows) return FALSE;
    for (guint i = 0; i < rows->len; i++)
        if (g_array_index(rows, TmRegraded, i).status == TM_REGRADE_BROKE)
            call->status = TM_EXIT_ERROR;
    if (tm_call_has(call, "calibrate"))
        tm_add_calibration(result, rows);
    else
        tm_add_regrading(result, rows, tm_judges_name(models, result->arena), regrade.records);
    if (cost_usd)
        tm_result_say(result, TM_PART_HINT, "Judging cost %s, by your prices.",
                      tm_format(result->arena, TM_STYLE_DOLLARS, cost_usd));
    return TRUE;
}

static gboolean run(TmCall *call, GError **error) {
    g_autoptr(TmRunSet) set = tm_call_select(call, error);
    if (!set || !set->runs->len) return set != NULL;
    gboolean calibrates = tm_call_has(call, "calibrate");
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    for (guint i = 0; i < set->runs->len; i++) {
        const TmRun *one = tm_run_at(set, i);
        if (!calibrates || (tm_json_true(one->detail, "by_person") && tm_run_judged(one)))
            g_ptr_array_add(runs, (void *)one);
    }
    if (!calibrates || call->argument_count || tm_call_has(call, "rubric") ||
        tm_call_has(call, "judge-url") || tm_call_has(call, "judge-model"))
        return ask_judges(call, runs, error);
    g_autoptr(GArray) rows = tm_stored_opinions(call->store, runs, call->result->arena, error);
    if (rows) tm_add_calibration(call->result, rows);
    return rows != NULL;
}

static const TmOption options[] = {
    {"rubric", "FILE", "Grade every selected run's transcript by this Markdown rubric", 0},
    {"dry-run", NULL, "Ask the judge and show what would change, but store nothing", 0},
    {"calibrate", NULL, "Compare the judge with people's labels, and store nothing", 0},
    {"jobs", "N", "Grade N runs at once (default 4)", 'j'},
    TM_JUDGE_OPTIONS,
    {0}};

const TmCommand tm_command_judge = {
    .name = "judge",
    .arguments = "[SUITE]",
    .max_arguments = 1,
    .flags = TM_READS_STORE | TM_SELECTS_RUNS,
    .summary = "Grade stored runs again, or check a judge against people",
    .description =
        "Grades the selected runs without running them, by the rubrics that they ran\n"
        "with, those in the folder SUITE, or --rubric. Earlier verdicts are kept, and a\n"
        "person's still wins. If the judge breaks, the run stays as it was and the exit\n"
        "status is 2. --calibrate uses the stored verdicts; given a judge, a suite or a\n"
        "rubric, it asks afresh about the labelled runs.",
    .examples = "tracemine judge --batch latest --outcome invalid\n"
                "tracemine judge evals --judge-url http://localhost:8000/v1 --judge-model NAME\n"
                "tracemine judge --harness claude-code --rubric rubric.md --dry-run\n"
                "tracemine judge --calibrate",
    .options = options,
    .run = run,
};
