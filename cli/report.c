#include "base/error.h"
#include "base/output_file.h"
#include "cli/sides.h"
#include "report/folder.h"
#include "report/html.h"
#include "report/scope.h"

enum { MEGABYTE = 1000 * 1000, DEFAULT_MEGABYTES = 8, MOST_MEGABYTES = 500 };

static const TmOption options[] = {
    {"out", "FILE", "Also write the whole report, as one HTML page", 'o'},
    {"dir", "DIR", "Write transcripts, scores, reviews and batch summaries as files", 0},
    {"policy", "FILE", "Show how B fares at this release gate; the exit status stays 0", 0},
    {"max-size", "MB", "Add timelines to the page until it has this size (default 8)", 0},
    TM_POOL_OPTION,
    TM_POOL_SUITES_OPTION,
    {0}};

static gboolean write_file(const char *path, const GString *content, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0) return tm_fail_errno(error, path);
    return tm_output_file_write(path, tm_text_in(content), error);
}

static gboolean write_page(TmCall *call, const TmScope *scope, const TmMorning *morning,
                           GError **error) {
    const char *path = tm_call_text(call, "out");
    double megabytes = DEFAULT_MEGABYTES;
    if (!tm_call_real(call, "max-size", 0, MOST_MEGABYTES, &megabytes, error)) return FALSE;
    if (!tm_call_check_output(call, path, error)) return FALSE;
    TmRequest request = tm_call_request(call);
    TmParts covered = tm_one_part(scope->set);
    g_autoptr(TmParts) history = tm_scope_history(&request, &covered, error);
    g_autoptr(GString) page = g_string_new(NULL);
    TmTimelineCount timelines = {0};
    if (!history ||
        !tm_html_write(page, morning, history->set, (gsize)(megabytes * MEGABYTE), &timelines,
                       error) ||
        !write_file(path, page, error))
        return FALSE;
    TmArena *arena = call->result->arena;
    tm_result_say(call->result, TM_PART_HINT, "Wrote %s (%.1f MB, %s%s).", path,
                  (double)page->len / MEGABYTE,
                  timelines.left_out ? tm_arena_printf(arena, "%u of ", timelines.kept) : "",
                  tm_format_count(arena, scope->set->runs->len, "timeline"));
    return TRUE;
}

static gboolean apply_policy(TmCall *call, TmMorningInput *input, TmConfig **config,
                             GError **error) {
    TmPolicy policy;
    if (!(*config = tm_config_load(tm_call_text(call, "policy"), error)) ||
        !tm_policy_read(*config, &policy, error))
        return FALSE;
    TmArena *arena = call->result->arena;
    TmComparison sides = {0};
    if (input->comparison)
        sides = *input->comparison;
    else
        sides.pairing = tm_pair(arena, tm_run_list(arena, input->set, 0, 0),
                                tm_run_list(arena, input->set, 0, input->set->runs->len));
    TmRequest request = tm_call_request(call);
    g_autoptr(GError) unfit = NULL;
    if (!input->comparison && tm_policy_compares(&policy))
        tm_fail(&unfit, TM_ERROR_USAGE, "its policy needs two sides");
    else if (tm_check_gate_sides(&request, &sides, &policy, &unfit))
        input->gate = tm_gate(arena, sides.pairing, &policy);
    if (unfit)
        input->choice = tm_arena_printf(arena, "%s%sThe gate is left out: %s.",
                                        input->choice ? input->choice : "",
                                        input->choice ? " " : "", unfit->message);
    return TRUE;
}

/* A script that asked for files must not go on without them. The result has the reason. */
static gboolean fail_empty(const TmCall *call, GError **error) {
    return tm_fail(error, TM_ERROR_NOT_FOUND, "nothing was written. %s",
                   g_array_index(call->result->parts, TmPart, 0).text);
}

static gboolean write_folder(TmCall *call, GError **error) {
    const char *folder = tm_call_text(call, "dir"), *batch = NULL;
    if (!*folder || call->argument_count)
        return tm_fail(error, TM_ERROR_USAGE, "--dir takes a folder and a selection, but no sides");
    g_autoptr(TmRunSet) set = tm_call_select(call, error);
    if (!set) return FALSE;
    if (!set->runs->len) return fail_empty(call, error);
    if (!tm_folder_write(call->store, set, folder, &batch, error)) return FALSE;
    tm_result_say(call->result, TM_PART_HINT, "Wrote the files of %s to %s; latest.md is of %s.",
                  tm_format_count(call->result->arena, set->runs->len, "run"), folder,
                  batch ? batch : "the runs without a batch");
    return TRUE;
}

/* If no run is selected, the scope's set is empty and the result says why. */
static gboolean load_scope(TmCall *call, TmScope *scope, GError **error) {
    TmRequest request = tm_call_request(call);
    if (call->argument_count)
        return tm_scope_of_sides(&request, call->arguments[0], call->arguments[1], scope, error);
    if (!request.pool && !tm_selection_has(&call->selection, "batch"))
        tm_selection_add(&call->selection, request.arena, "batch", "latest", NULL);
    TmRunSet *set = tm_call_select(call, error);
    return set && tm_scope_of_set(&request, set, scope, error);
}

static gboolean run(TmCall *call, GError **error) {
    if (tm_call_has(call, "dir") && !write_folder(call, error)) return FALSE;
    if (tm_call_has(call, "dir") && !tm_call_has(call, "out")) return TRUE;
    if (call->argument_count == 1)
        return tm_fail(error, TM_ERROR_USAGE, "give both sides, A and B, or neither");
    g_auto(TmScope) scope = {0};
    if (!load_scope(call, &scope, error)) return FALSE;
    if (!scope.set->runs->len && call->argument_count)
        return tm_fail(error, TM_ERROR_USAGE, "both sides are baseline files; use `compare`");
    if (!scope.set->runs->len) return !tm_call_has(call, "out") || fail_empty(call, error);

    if (tm_call_has(call, "out") && scope.set->runs->len > TM_HTML_MOST_RUNS)
        return tm_fail(
            error, TM_ERROR_LIMIT,
            "a page holds at most %d runs, and %u are selected; narrow the selection, or leave out --out",
            TM_HTML_MOST_RUNS, scope.set->runs->len);

    TmMorningInput input = {.store = call->store, .set = scope.set, .choice = scope.choice};
    const TmSides *sides = scope.sides;
    if (sides) input.comparison = &sides->comparison;
    if (sides && !sides->sides[TM_A].is_baseline && !sides->sides[TM_B].is_baseline)
        input.sides = sides->set;
    g_autoptr(TmConfig) policy = NULL;
    if (tm_call_has(call, "policy") && !apply_policy(call, &input, &policy, error)) return FALSE;
    g_autoptr(TmMorning) morning = tm_morning_new(&input, error);
    if (!morning) return FALSE;
    tm_add_first_screen(call->result, morning);
    if (tm_call_has(call, "out")) return write_page(call, &scope, morning, error);
    if (call->output.format == TM_OUTPUT_TABLE)
        tm_result_say(
            call->result, TM_PART_HINT,
            "More: --out report.html, --pool for all batches, or `tracemine mine PATTERN`.");
    return TRUE;
}

const TmCommand tm_command_report = {
    .name = "report",
    .arguments = "[A B]",
    .max_arguments = 2,
    .flags = TM_READS_STORE | TM_SELECTS_RUNS,
    .summary = "Was the night sound, is B better, and what is to be fixed?",
    .description = "Answers these on one screen; with --out, also on a page that opens offline\n"
                   "and leads from every figure to its runs. Sides are as for `compare`. Without\n"
                   "them it takes the latest batch, and compares its two harnesses or models, or\n"
                   "else that batch with the one before it. It never changes the store.",
    .examples = "tracemine report\n"
                "tracemine report --out report.html --policy gate.yaml\n"
                "tracemine report --dir results --suite exam\n"
                "tracemine report 0.3.0 0.4.0 --format markdown",
    .options = options,
    .run = run,
};
