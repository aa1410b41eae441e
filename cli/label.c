#include "base/error.h"
#include "cli/typed.h"
#include "ingest/recorder.h"
#include "mine/labels.h"
#include "report/coverage.h"
#include "report/proposal_tables.h"

typedef struct {
    GArray *targets; /* of TmTarget */
    TmLabel label;
    const char *outcome;
} Request;

static gboolean has_option_to_act_on(const TmCall *call) {
    static const char *const options[] = {"ignore", "unignore", "clear",
                                          "family", "note",     "outcome"};
    for (gsize i = 0; i < G_N_ELEMENTS(options); i++)
        if (tm_call_has(call, options[i])) return TRUE;
    return FALSE;
}

static gboolean read_outcome(const char *word, Request *request) {
    TmOutcome outcome;
    if (!tm_outcome_parse(word, &outcome) || outcome == TM_OUTCOME_UNJUDGED) return FALSE;
    request->outcome = tm_outcome_names[outcome];
    return TRUE;
}

/* The first argument is a target. Those after it are decisions if they read as such. */
static gboolean read_argument(TmCall *call, guint at, Request *request, GError **error) {
    const char *word = call->arguments[at];
    g_autoptr(GError) no_class = NULL;
    TmClass class;
    if (at && tm_class_from_words(word, &class, &no_class)) {
        if (request->label.second_class)
            return tm_fail(error, TM_ERROR_USAGE, "a run has at most two classes");
        *(request->label.class ? &request->label.second_class : &request->label.class) =
            tm_class_names[class];
        return TRUE;
    }
    const char *earlier = request->outcome;
    if (at && g_ascii_isalpha(*word) && strlen(word) > 1 && read_outcome(word, request))
        return !earlier || earlier == request->outcome ||
               tm_fail(error, TM_ERROR_USAGE, "give one verdict, not %s and %s", earlier, word);
    TmTarget target;
    gboolean must_decide = at && at + 1 == call->argument_count && !has_option_to_act_on(call);
    if (must_decide) return g_propagate_error(error, g_steal_pointer(&no_class)), FALSE;
    if (!tm_find_target(call->store, word, call->result->arena, &target, error)) return FALSE;
    if (at == 0 || !request->label.class) return g_array_append_val(request->targets, target), TRUE;
    return tm_fail(error, TM_ERROR_USAGE, "runs and patterns come before the class");
}

static gboolean read_request(TmCall *call, Request *request, GError **error) {
    if (tm_call_has(call, "ignore") && tm_call_has(call, "unignore"))
        return tm_fail(error, TM_ERROR_USAGE, "give --ignore or --unignore, not both");
    TmLabel *label = &request->label;
    label->ignored = tm_call_has(call, "ignore")     ? 1
                     : tm_call_has(call, "unignore") ? 0
                                                     : TM_UNKNOWN;
    const char *outcome = tm_call_text(call, "outcome");
    if (outcome && !read_outcome(outcome, request))
        return tm_fail(error, TM_ERROR_USAGE, "--outcome: '%s' is not pass, fail or invalid",
                       outcome);
    for (guint at = 0; at < call->argument_count; at++)
        if (!read_argument(call, at, request, error)) return FALSE;
    if (!label->class && !request->outcome && !has_option_to_act_on(call))
        return tm_fail(error, TM_ERROR_USAGE,
                       "say what to record: a class, pass or fail, --ignore or --family");
    for (guint i = 0; request->outcome && i < request->targets->len; i++)
        if (!g_array_index(request->targets, TmTarget, i).is_run)
            return tm_fail(error, TM_ERROR_USAGE, "only a run can %s, and %s is a pattern",
                           request->outcome, g_array_index(request->targets, TmTarget, i).id);
    return tm_call_clean_text(call, "family", &label->family, error) &&
           tm_call_clean_text(call, "note", &label->note, error);
}

static gboolean record_verdicts(TmCall *call, const Request *request, GError **error) {
    g_autoptr(TmRecorder) recorder = tm_recorder_new(call->store, call->settings, NULL, error);
    if (!recorder) return FALSE;
    TmArena *arena = call->result->arena;
    TmJson *payload = tm_json_new(arena, TM_JSON_OBJECT);
    tm_json_add_string(arena, payload, "outcome", request->outcome);
    tm_json_add_string(arena, payload, "note", request->label.note);
    TmEvent finished = {
        .type = TM_EVENT_RUN_FINISHED, .timestamp_ms = TM_UNKNOWN, .payload = payload};
    for (guint i = 0; i < request->targets->len; i++)
        tm_recorder_put_verdict(recorder, g_array_index(request->targets, TmTarget, i).id,
                                TM_BY_PERSON, &finished, 1);
    return tm_recorder_flush(recorder, error);
}

static gboolean record_labels(TmCall *call, const Request *request, GError **error) {
    const TmLabel *label = &request->label;
    gboolean labels = label->class || label->family || label->note || label->ignored != TM_UNKNOWN;
    if (!tm_store_begin(call->store, error)) return FALSE;
    for (guint i = 0; i < request->targets->len; i++) {
        const TmTarget *target = &g_array_index(request->targets, TmTarget, i);
        if ((tm_call_has(call, "clear") && !tm_unlabel(call->store, target, error)) ||
            (labels && !tm_label(call->store, target, label, error)))
            return FALSE;
    }
    return tm_store_commit(call->store, error);
}

static gboolean list(TmCall *call, GError **error) {
    if (has_option_to_act_on(call))
        return tm_fail(error, TM_ERROR_USAGE, "name the run or the pattern to label");
    if (!tm_call_open_store(call, TM_STORE_READ, error)) return FALSE;
    const TmTable *table = tm_add_labels(call->result, call->store, NULL, error);
    if (table && !table->rows->len)
        tm_result_say(call->result, TM_PART_HEADLINE,
                      "Nothing is labelled yet; see `tracemine label --help`.");
    return table != NULL;
}

static gboolean run(TmCall *call, GError **error) {
    if (!call->argument_count) return list(call, error);
    g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(TmTarget));
    Request request = {.targets = targets};
    if (!tm_call_open_store(call, TM_STORE_WRITE, error) || !read_request(call, &request, error) ||
        !record_labels(call, &request, error) ||
        (request.outcome && !record_verdicts(call, &request, error)))
        return FALSE;
    TmArena *arena = call->result->arena;
    const char **ids = tm_arena_new0(arena, const char *, targets->len + 1);
    for (guint i = 0; i < targets->len; i++) ids[i] = g_array_index(targets, TmTarget, i).id;
    const char *names = tm_format_names(arena, ids);
    if (request.outcome)
        tm_result_say(call->result, TM_PART_HEADLINE, "Recorded a person's verdict on %s: %s.",
                      names, request.outcome);
    else
        tm_result_say(call->result, TM_PART_HEADLINE, "%s %s.",
                      tm_call_has(call, "clear") ? "Cleared the label of" : "Labelled", names);
    return tm_add_labels(call->result, call->store, ids, error) != NULL;
}

const TmCommand tm_command_label = {
    .name = "label",
    .arguments = "[RUN|PATTERN... [CLASS [SECOND_CLASS] | pass|fail]]",
    .max_arguments = G_MAXUINT,
    .summary = "Record a person's class or verdict, or mute a pattern",
    .description = "A person's decision wins over the rules, and survives `reindex`. A pattern's\n"
                   "class also goes to the failed runs that show it, unless they have their own.\n"
                   "pass or fail overrules the judge. Without arguments, it lists the labels.\n"
                   "\n"
                   "Classes: specification_gap, context_gap, tool_gap, policy_gap,\n"
                   "planning_failure, implementation_failure, verification_gap, judge_error,\n"
                   "context_rot, infrastructure_failure, unclassified.",
    .examples = "tracemine label 3fa9 specification_gap --note \"the task names no format\"\n"
                "tracemine label 3fa9 pass\n"
                "tracemine label b2b5366 --ignore\n"
                "tracemine label b2b5366 64b3784 --family \"No database\"",
    .options =
        (const TmOption[]){{"ignore", NULL, "Leave this pattern out of rankings and proposals", 0},
                           {"unignore", NULL, "Take that back", 0},
                           {"family", "NAME", "Put these patterns in one family", 0},
                           {"outcome", "pass|fail|invalid", "The run's verdict, as an option", 0},
                           {"note", "TEXT", "Keep these words with the label", 0},
                           {"clear", NULL, "Remove the label; a verdict stays", 0},
                           {0}},
    .run = run,
};
