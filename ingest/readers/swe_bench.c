/* SWE-bench's verdicts: a report on a whole run, which lists cases by outcome, or one report for
 * each case beside its test log. Each verdict is a small run, until ingest/join.c finds its
 * trajectory. The names of the job and the model are only in the path. */
#include "ingest/readers/swe_bench.h"

#include "base/regex.h"
#include "ingest/readers/look_ahead.h"

enum { REPORT_HEAD_BYTES = 1024 };

typedef struct {
    const char *name, *model;
    guint64 report;
    const char *form;
    gint64 content;    /* of a run report: a hash */
    gboolean is_named; /* as the harness or sb-cli name a run report, or by --batch */
} Job;

typedef struct {
    const char *key;
    TmOutcome outcome;
    const char *reason;
} List;

/* The harness's, sb-cli's, SWE-smith's and the leaderboard's. The first that has a case holds. */
static const List lists[] = {
    {"resolved_ids", TM_OUTCOME_PASS, NULL},
    {"ids_resolved", TM_OUTCOME_PASS, NULL},
    {"resolved", TM_OUTCOME_PASS, NULL},
    {"empty_patch_ids", TM_OUTCOME_FAIL, TM_EMPTY_PATCH},
    {"no_generation", TM_OUTCOME_FAIL, TM_EMPTY_PATCH},
    {"no_apply", TM_OUTCOME_FAIL, TM_PATCH_NOT_APPLIED},
    {"unresolved_ids", TM_OUTCOME_FAIL, NULL},
    {"ids_unresolved", TM_OUTCOME_FAIL, NULL},
    {"error_ids", TM_OUTCOME_INVALID, TM_PATCH_NOT_EVALUATED},
    {"failed_ids", TM_OUTCOME_INVALID, TM_PATCH_NOT_EVALUATED},
    {"no_logs", TM_OUTCOME_INVALID, "The evaluation of the patch left no log"},
    {"install_fail", TM_OUTCOME_INVALID, "The evaluation could not install the project"},
    {"reset_failed", TM_OUTCOME_INVALID, "The evaluation could not reset the project"},
    {"generated", TM_OUTCOME_FAIL, NULL},
    {"pending_ids", TM_OUTCOME_UNJUDGED, NULL},
};

static gboolean has_list(const TmJson *report, const char *key) {
    return tm_json_is(tm_json_member(report, key), TM_JSON_ARRAY);
}

static gboolean is_run_report(const TmJson *report) {
    return has_list(report, "resolved_ids") || has_list(report, "ids_resolved") ||
           has_list(report, "no_generation") ||
           (tm_json_has(report, "resolved_instances") && has_list(report, "completed_ids"));
}

static gboolean is_case_report(const TmJson *report) {
    return tm_json_is(tm_json_member(report, "resolved"), TM_JSON_BOOLEAN) &&
           (tm_json_has(report, "patch_exists") || tm_json_has(report, "tests_status")) &&
           !tm_json_has(report, "instance_id");
}

static gboolean recognises(const TmProbe *probe) {
    const TmJson *report = probe->first;
    return probe->layout != TM_LAYOUT_ARRAY && report &&
           (is_run_report(report) || is_case_report(report) ||
            is_case_report(tm_json_first(report)));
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
static const char *model_named(TmArena *arena, TmText written) {
    g_autoptr(GString) model = g_string_new_len(written.data, (gssize)written.length);
    g_string_replace(model, "__", "/", 0);
    return tm_arena_strdup(arena, model->str);
}

static void emit_verdict(TmReader *reader, const Job *job, const char *case_id, TmOutcome outcome,
                         TmText evidence) {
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

/* The dot of <model>.<run_id>. Either may have dots of its own, but mostly between digits. */
static const char *dot_before_run_id(const char *stem) {
    const char *last = strrchr(stem, '.');
    for (const char *at = last; at && at > stem; at--)
        if (*at == '.' && !(g_ascii_isdigit(at[-1]) && g_ascii_isdigit(at[1]))) return at;
    return last;
}

/* What browsers, file managers and people add to the name of a copy. */
static gboolean is_marked_as_copy(const char *stem) {
    static TmRegex *mark;
    if (g_once_init_enter(&mark))
        g_once_init_leave(&mark, tm_regex_builtin("(?i)\\(\\d+\\)$|^(?:copy|backup)[ _-]|"
                                                  "[ _.(-](?:copy|backup|bak|orig)[ )\\d]*$"));
    return tm_regex_matches(mark, tm_text(stem));
}

static Job job_of_run_report(TmReader *reader, const TmJson *report, const char *stem) {
    static const char *const plain_names[] = {"report", "results", "final_report", NULL};
    TmArena *arena = reader->file_arena;
    Job job = {.name = stem, .form = "run-report"};
    for (guint up = 1; up <= 2 && g_strv_contains(plain_names, job.name); up++)
        job.name = tm_entry_stem(reader->entry, up, arena);
    /* sb-cli writes <subset>__<split>__<run_id>. */
    TmText after_split = tm_text_after(tm_text_after(tm_text(stem), "__"), "__");
    const char *dot = dot_before_run_id(stem);
    if (tm_json_has(report, "pending_ids") && after_split.length) {
        job.name = after_split.data;
        job.is_named = TRUE;
    } else if (dot && dot[1]) {
        job.name = dot + 1;
        job.model = model_named(arena, tm_text_of(stem, dot - stem));
        job.is_named = TRUE;
    }
    if (is_marked_as_copy(stem)) job.is_named = FALSE;
    if (reader->options->batch) job.is_named = TRUE;
    job.content = (gint64)(tm_json_hash(report) >> 1);
    /* Two jobs can end alike, and then only their names tell their reports apart. */
    job.report = tm_hash(tm_text(job.name), tm_json_hash(report));
    job.report = tm_hash(tm_text(job.model), job.report);
    return job;
}

/* The leaderboard lists no failures. They are the rest of the cases that the submission has. */
static const TmJson *submitted_cases(TmReader *reader) {
    static const char *const folders[] = {"../../logs", "../../trajs"};
    TmArena *arena = reader->file_arena;
    TmJson *cases = tm_json_new(arena, TM_JSON_ARRAY);
    for (gsize i = 0; !cases->count && i < G_N_ELEMENTS(folders); i++) {
        g_autoptr(TmEntry) folder = tm_entry_find(reader->entry, folders[i]);
        g_auto(GStrv) names = folder && folder->is_folder ? tm_entry_names(folder, NULL) : NULL;
        for (char **name = names; name && *name; name++) {
            g_autoptr(TmEntry) entry = strstr(*name, "__") ? tm_entry_find(folder, *name) : NULL;
            if (!entry) continue;
            TmText stem = tm_text_before(tm_text(tm_entry_stem(entry, 0, arena)), ".");
            tm_json_add_string(arena, cases, NULL, tm_arena_copy(arena, stem.data, stem.length));
        }
    }
    if (!cases->count)
        tm_reader_problem(
            reader, TM_PROBLEM_WARNING,
            "this file does not list the unresolved cases, so rates from it alone are "
            "too high; keep it beside the submission's logs/ or trajs/ folder");
    return cases;
}

static void emit_list(TmReader *reader, const Job *job, const List *list, const TmJson *cases,
                      GHashTable *seen) {
    const char *stem = tm_entry_stem(reader->entry, 0, reader->file_arena);
    TM_JSON_EACH (element, cases) {
        const char *case_id = tm_json_string(element, NULL);
        if (!case_id)
            tm_reader_problem(reader, TM_PROBLEM_LOSS, "an id in %s is not text", list->key);
        if (!case_id || !g_hash_table_add(seen, (char *)case_id)) continue;
        tm_emit_id_from(reader,
                        &(TmJson){.type = TM_JSON_INTEGER, .as.integer = (gint64)job->report});
        tm_set_string(reader, reader->defaults, "report_name", stem);
        tm_set_integer(reader, reader->defaults, "report_content", job->content);
        if (!job->is_named) tm_set_integer(reader, reader->defaults, "may_be_copy", TRUE);
        emit_verdict(reader, job, case_id, list->outcome, tm_text(list->reason));
    }
}

static void read_run_report(TmReader *reader, const TmJson *report) {
    Job job =
        job_of_run_report(reader, report, tm_entry_stem(reader->entry, 0, reader->file_arena));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (const List *list = lists; list < lists + G_N_ELEMENTS(lists); list++)
        if (has_list(report, list->key))
            emit_list(reader, &job, list, tm_json_member(report, list->key), seen);
    if (has_list(report, "no_generation") && !has_list(report, "generated"))
        emit_list(reader, &job, &(List){"the submission", TM_OUTCOME_FAIL, NULL},
                  submitted_cases(reader), seen);
}

/* The harness writes <run>/<model>/<case>/, SWE-smith <run>/<case>/, and the leaderboard has
 * <run>/logs/<case>/. */
static Job job_of_case_report(TmReader *reader, const TmEntry *file, const TmJson *report) {
    static const char *const plain_names[] = {"logs", "run_evaluation", "eval_outputs", NULL};
    TmArena *arena = reader->file_arena;
    gboolean is_flat = is_case_report(report);
    gboolean in_own_folder = is_flat || tm_json_has(report, tm_entry_stem(file, 1, arena));
    guint up = in_own_folder ? 2 : 0;
    const char *above = tm_entry_stem(file, up, arena);
    Job job = {.report = tm_entry_place(file, up), .form = "instance-report"};
    if (in_own_folder && g_strv_contains(plain_names, above)) {
        up++;
    } else if (in_own_folder && !is_flat) {
        job.model = model_named(arena, tm_text(above));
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

static void read_case_report(TmReader *reader, const Job *job, const TmEntry *file,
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
    emit_verdict(reader, job, case_id, resolved ? TM_OUTCOME_PASS : TM_OUTCOME_FAIL, evidence);
}

static void read_report(TmReader *reader, const TmEntry *file, const TmJson *report) {
    if (is_run_report(report)) {
        read_run_report(reader, report);
        return;
    }
    Job job = job_of_case_report(reader, file, report);
    if (is_case_report(report) && !file->absolute)
        tm_reader_problem(reader, TM_PROBLEM_LOSS,
                          "only this report's folder names its case; give it as a file");
    else if (is_case_report(report))
        read_case_report(reader, &job, file, tm_entry_stem(file, 1, reader->file_arena), report,
                         TRUE);
    else if (!tm_json_is(report, TM_JSON_OBJECT) || !is_case_report(tm_json_first(report)))
        tm_reader_problem(reader, TM_PROBLEM_LOSS, "this is not a SWE-bench report");
    else
        TM_JSON_EACH (member, report)
            read_case_report(reader, &job, file, member->key, member, report->count == 1);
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
