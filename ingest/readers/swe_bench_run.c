/* A report on a whole run of SWE-bench, which lists cases by outcome. */
#include "base/regex.h"
#include "ingest/readers/swe_bench_reports.h"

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

gboolean tm_swe_bench_is_run_report(const TmJson *report) {
    return has_list(report, "resolved_ids") || has_list(report, "ids_resolved") ||
           has_list(report, "no_generation") ||
           (tm_json_has(report, "resolved_instances") && has_list(report, "completed_ids"));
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

static TmSweBenchJob job_of_run_report(TmReader *reader, const TmJson *report, const char *stem) {
    static const char *const plain_names[] = {"report", "results", "final_report", NULL};
    TmArena *arena = reader->file_arena;
    TmSweBenchJob job = {.name = stem, .form = "run-report"};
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
        job.model = tm_swe_bench_model(arena, tm_text_of(stem, dot - stem));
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

static void emit_list(TmReader *reader, const TmSweBenchJob *job, const List *list,
                      const TmJson *cases, GHashTable *seen) {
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
        tm_swe_bench_emit_verdict(reader, job, case_id, list->outcome, tm_text(list->reason));
    }
}

void tm_swe_bench_read_run_report(TmReader *reader, const TmJson *report) {
    TmSweBenchJob job =
        job_of_run_report(reader, report, tm_entry_stem(reader->entry, 0, reader->file_arena));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (const List *list = lists; list < lists + G_N_ELEMENTS(lists); list++)
        if (has_list(report, list->key))
            emit_list(reader, &job, list, tm_json_member(report, list->key), seen);
    if (has_list(report, "no_generation") && !has_list(report, "generated"))
        emit_list(reader, &job, &(List){"the submission", TM_OUTCOME_FAIL, NULL},
                  submitted_cases(reader), seen);
}
