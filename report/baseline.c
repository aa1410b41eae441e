#include "report/baseline.h"

#include "base/config.h"
#include "base/error.h"
#include "base/json_parse.h"
#include "base/output_file.h"
#include "report/coverage.h"
#include "stats/groups.h"

#define MARK "tracemine_baseline"
enum { VERSION = 1, MAX_FILE_MB = 64 };

/* Writing and reading go by the same tables. Each ends with {0}. */
typedef struct {
    const char *name;
    gsize offset;
} Field;

#define FIELD(Type, member)                                                                        \
    { #member, offsetof(Type, member) }

static const Field cohort_texts[] = {FIELD(TmCohort, suite),
                                     FIELD(TmCohort, batch),
                                     FIELD(TmCohort, harness),
                                     FIELD(TmCohort, harness_version),
                                     FIELD(TmCohort, workflow_rev),
                                     FIELD(TmCohort, model),
                                     {0}};
static const Field case_texts[] = {FIELD(TmCase, suite),        FIELD(TmCase, case_id),
                                   FIELD(TmCase, case_version), FIELD(TmCase, category),
                                   FIELD(TmCase, difficulty),   {0}};
static const Field run_integers[] = {FIELD(TmRun, trial),
                                     FIELD(TmRun, duration_ms),
                                     FIELD(TmRun, tool_calls),
                                     FIELD(TmRun, input_tokens),
                                     FIELD(TmRun, cached_tokens),
                                     FIELD(TmRun, output_tokens),
                                     {0}};

static void add_texts(TmArena *arena, TmJson *object, const void *owner, const Field *field) {
    for (; field->name; field++)
        tm_json_add_string(arena, object, field->name,
                           G_STRUCT_MEMBER(const char *, owner, field->offset));
}

static void add_trial(TmArena *arena, TmJson *trials, const TmRun *run) {
    TmJson *trial = tm_json_add(arena, trials, NULL, TM_JSON_OBJECT);
    tm_json_add_string(arena, trial, "outcome", tm_outcome_names[run->outcome]);
    if (run->cohort->number) tm_json_add_integer(arena, trial, "cohort", run->cohort->number);
    for (const Field *field = run_integers; field->name; field++)
        tm_json_add_integer(arena, trial, field->name, G_STRUCT_MEMBER(gint64, run, field->offset));
    tm_json_add_real(arena, trial, "cost_usd", run->cost_usd);
    tm_json_add_node(arena, trial, "safety", tm_json_member(run->detail, "safety"));
    tm_json_add_node(arena, trial, "escaped", tm_json_member(run->detail, "escaped"));
    const TmJson *given = tm_json_member(run->detail, "scores");
    TmJson *scores = given ? tm_json_add(arena, trial, "scores", TM_JSON_OBJECT) : NULL;
    /* Numbers alone: a judge may have put its words among them. */
    TM_JSON_EACH (score, given)
        if (score->key) tm_json_add_real(arena, scores, score->key, tm_json_real(score, NULL));
}

static void append_line(GString *out, const TmJson *element, gboolean first) {
    g_string_append(out, first ? "\n  " : ",\n  ");
    tm_json_write(out, element);
}

static int in_file_order(const void *left, const void *right) {
    const TmRun *a = *(const TmRun *const *)left, *b = *(const TmRun *const *)right;
    int order = tm_compare_cases(a->eval_case, b->eval_case);
    if (!order) order = tm_compare_names(a->eval_case->case_version, b->eval_case->case_version);
    if (!order) order = (a->trial > b->trial) - (a->trial < b->trial);
    return order ? order : (a->key > b->key) - (a->key < b->key);
}

static void append_cases(GString *out, TmRunList runs) {
    g_autoptr(TmArena) arena = tm_arena_new();
    qsort(runs.runs, runs.count, sizeof *runs.runs, in_file_order);
    for (guint start = 0, end = 0; start < runs.count; start = end) {
        const TmCase *eval_case = runs.runs[start]->eval_case;
        TmJson *line = tm_json_new(arena, TM_JSON_OBJECT);
        add_texts(arena, line, eval_case, case_texts);
        tm_json_add_node(arena, line, "budget", eval_case->budget);
        TmJson *trials = tm_json_add(arena, line, "trials", TM_JSON_ARRAY);
        for (; end < runs.count && runs.runs[end]->eval_case == eval_case; end++)
            add_trial(arena, trials, runs.runs[end]);
        append_line(out, line, start == 0);
        tm_arena_reset(arena);
    }
}

gboolean tm_baseline_write(const TmRunSet *set, const char *path, GError **error) {
    g_autoptr(TmArena) arena = tm_arena_new();
    TmRunList runs = tm_run_list(arena, set, 0, set->runs->len);
    if (!runs.count)
        return tm_fail(error, TM_ERROR_NOT_FOUND, "no run is selected for the baseline");
    const char **harnesses = tm_distinct_values(arena, runs, "harness");
    if (harnesses[0] && harnesses[1])
        return tm_fail(
            error, TM_ERROR_USAGE,
            "a baseline is of one harness, and these runs are of %s; choose with --harness",
            tm_format_names(arena, harnesses));
    g_autoptr(GString) out = g_string_new(NULL);
    g_string_printf(out, "{\"" MARK "\":%d,\n \"cohorts\":[", VERSION);
    for (guint i = 0; i < set->cohorts->len; i++) {
        const TmCohort *cohort = set->cohorts->pdata[i];
        TmJson *line = tm_json_new(arena, TM_JSON_OBJECT);
        add_texts(arena, line, cohort, cohort_texts);
        tm_json_add_node(arena, line, "setup", cohort->setup);
        append_line(out, line, i == 0);
    }
    append_cases(g_string_append(out, "],\n \"cases\":["), runs);
    g_string_append(out, "]}\n");
    if (out->len > (gsize)MAX_FILE_MB << 20)
        return tm_fail(error, TM_ERROR_LIMIT, "%s: a baseline is at most %d MB; select fewer runs",
                       path, MAX_FILE_MB);
    return tm_output_file_write(path, tm_text_in(out), error);
}

static void read_texts(TmArena *arena, const TmJson *object, void *owner, const Field *field) {
    for (; field->name; field++)
        G_STRUCT_MEMBER(const char *, owner, field->offset) =
            tm_json_as_string(arena, object, field->name);
}

/* The file's cohorts are those of `set` from `first_cohort` on. */
static gboolean read_trial(const TmJson *trial, const TmCase *eval_case, guint first_cohort,
                           TmRunSet *set, GError **error) {
    static const char *const details[] = {"safety", "escaped", "scores"};
    TmRun run = {.key = TM_UNKNOWN,
                 .eval_case = eval_case,
                 .score = NAN,
                 .date_ms = TM_UNKNOWN,
                 .tool_errors = TM_UNKNOWN,
                 .cost_usd = tm_json_real(trial, "cost_usd")};
    if (!tm_outcome_parse(tm_json_string(trial, "outcome"), &run.outcome))
        return tm_fail(error, TM_ERROR_PARSE, "an outcome is pass, fail, invalid or unjudged");
    gint64 cohort = tm_json_member(trial, "cohort") ? tm_json_integer(trial, "cohort") : 0;
    if (cohort < 0 || cohort >= set->cohorts->len - first_cohort)
        return tm_fail(error, TM_ERROR_PARSE, "a trial names a cohort that the file lacks");
    run.cohort = set->cohorts->pdata[first_cohort + cohort];
    for (const Field *field = run_integers; field->name; field++)
        G_STRUCT_MEMBER(gint64, &run, field->offset) = tm_json_integer(trial, field->name);
    TmJson *detail = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(details); i++) {
        const TmJson *given = tm_json_member(trial, details[i]);
        if (!given) continue;
        if (!detail) run.detail = detail = tm_json_new(set->arena, TM_JSON_OBJECT);
        tm_json_add_node(set->arena, detail, details[i], tm_json_copy(set->arena, given));
    }
    g_array_append_val(set->runs, run);
    return TRUE;
}

static gboolean read_runs(const TmJson *root, TmBaselineFilter wanted, const void *data,
                          TmRunSet *set, GError **error) {
    gint64 version = tm_json_integer(root, MARK);
    if (version < 1) return tm_fail(error, TM_ERROR_PARSE, MARK " is not a version number");
    if (version > VERSION)
        return tm_fail(error, TM_ERROR_PARSE, "this baseline needs a newer tracemine");
    if (!tm_json_first(tm_json_member(root, "cases")))
        return tm_fail(error, TM_ERROR_PARSE, "this baseline has no cases");
    guint first_cohort = set->cohorts->len;
    TM_JSON_EACH (line, tm_json_member(root, "cohorts")) {
        TmCohort cohort = {.source = "baseline", .setup = tm_json_member(line, "setup")};
        read_texts(set->arena, line, &cohort, cohort_texts);
        if (!tm_json_is(cohort.setup, TM_JSON_OBJECT)) cohort.setup = NULL;
        tm_run_set_add_cohort(set, &cohort);
    }
    TM_JSON_EACH (line, tm_json_member(root, "cases")) {
        TmCase described = {.budget = tm_json_member(line, "budget")};
        read_texts(set->arena, line, &described, case_texts);
        if (!wanted(&described, data)) continue;
        const TmCase *eval_case = tm_run_set_add_case(set, &described);
        const TmJson *trials = tm_json_member(line, "trials");
        if (!tm_json_first(trials))
            return tm_fail(error, TM_ERROR_PARSE, "case %s: no trials", tm_case_name(eval_case));
        TM_JSON_EACH (trial, trials)
            if (!read_trial(trial, eval_case, first_cohort, set, error))
                return tm_fail_within(error, "case %s: ", tm_case_name(eval_case));
    }
    return TRUE;
}

gboolean tm_baseline_read(const char *path, TmBaselineFilter wanted, const void *data,
                          TmRunSet *set, GError **error) {
    g_autoptr(GString) text = tm_config_read_text(path, error);
    if (!text) return FALSE;
    if (!tm_text_find(tm_text_in(text), "\"" MARK "\""))
        return tm_fail(error, TM_ERROR_NOT_FOUND,
                       "%s: not a baseline; `tracemine export --baseline FILE` writes one", path);
    g_autoptr(TmJsonParser) parser = tm_json_parser_new();
    const TmJson *root = tm_json_parse(parser, tm_text_in(text), error);
    if (!root) return tm_fail_within(error, "%s:%u: ", path, tm_json_parser_error_line(parser));
    return read_runs(root, wanted, data, set, error) || tm_fail_within(error, "%s: ", path);
}
