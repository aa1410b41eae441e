/* tau-bench's results: an array of whole runs. The model and the agent's strategy are only in the
 * file's name, and the domain also in the policy that is the system prompt. */
#include "base/regex.h"
#include "ingest/readers/tau_actions.h"

enum { POLICY_TITLE_BYTES = 64, DOMAIN_SEARCH_BYTES = 256 << 10 };

typedef struct {
    const char *suite, *harness, *model, *user_model;
} FileLabels;

static gboolean recognises(const TmProbe *probe) {
    const TmJson *run = probe->first;
    return tm_json_has(run, "task_id") && tm_json_has(run, "reward") &&
           (tm_json_is(tm_json_member(run, "traj"), TM_JSON_ARRAY) ||
            tm_json_get(run, "info.task.actions"));
}

static const char *suite_in(TmText text, const char *airline, const char *retail) {
    return tm_text_after(text, airline).data  ? "tau-bench/airline"
           : tm_text_after(text, retail).data ? "tau-bench/retail"
                                              : NULL;
}

static const char *suite_by_policy(TmText text, gsize bytes) {
    text.length = MIN(text.length, bytes);
    return suite_in(text, "# Airline", "# Retail");
}

static const char *group_of(TmArena *arena, const TmMatch *match, guint number) {
    TmText group = match->group[number];
    return group.data ? tm_arena_copy(arena, group.data, group.length) : NULL;
}

/* The benchmark names a file
 * <strategy>-<model>-<temperature>_range_..._user-<model>-<strategy>_..., and its published ones
 * are <model>-<domain>. */
static FileLabels labels_of_file(TmReader *reader) {
    static TmRegex *name;
    if (g_once_init_enter(&name))
        g_once_init_leave(&name,
                          tm_regex_builtin("^(?|(tool-calling|act|react|few-shot)-(.+)-[\\d.]+"
                                           "_range_[\\d-]+(?:_user-(.+)-[a-z]+_\\d+$)?"
                                           "|()(.+)[-_](?:airline|retail)$)"));
    TmArena *arena = reader->file_arena;
    TmText stem = tm_text(tm_entry_stem(reader->entry, 0, arena));
    TmText head = tm_input_peek(reader->records.input, DOMAIN_SEARCH_BYTES);
    FileLabels labels = {.suite = suite_by_policy(head, DOMAIN_SEARCH_BYTES)};
    if (!labels.suite) labels.suite = suite_in(stem, "airline", "retail");
    if (!labels.suite) labels.suite = "tau-bench";
    TmMatch match = {0};
    if (tm_regex_search(name, stem, 0, &match) != TM_REGEX_MATCH) return labels;
    labels.harness = group_of(arena, &match, 1);
    labels.model = group_of(arena, &match, 2);
    labels.user_model = group_of(arena, &match, 3);
    return labels;
}

/* The strategies act and react write "Action:" and the call as JSON. Returns it in an array. */
static const TmJson *emit_written_call(TmReader *reader, const TmJson *reply) {
    TmText written = tm_text_after(tm_json_text(reply, "content"), "Action:");
    TmJson *call = written.length ? tm_json_read(reader->arena, tm_text_trim(written)) : NULL;
    if (!call || !tm_json_string(call, "name") || tm_json_equals(call, "name", "respond"))
        return NULL;
    tm_chat_emit_call(reader, TM_UNKNOWN, call);
    TmJson *calls = tm_json_new(reader->arena, TM_JSON_ARRAY);
    tm_json_link(calls, call);
    return calls;
}

static void emit_conversation(TmReader *reader, const TmJson *messages, TmTauActions *actions) {
    static const char written_result[] = "API output: ";
    const TmJson *calls = NULL;
    TM_JSON_EACH (message, messages) {
        TmToolResult result = TM_TOOL_RESULT;
        TmText content = tm_json_text(message, "content");
        if (calls && tm_text_starts(content, written_result)) {
            result.output = tm_text_after(content, written_result);
        } else if (!tm_chat_result(reader, message, &result)) {
            calls = tm_chat_emit(reader, TM_UNKNOWN, message) ? tm_json_get(message, "tool_calls")
                    : tm_json_equals(message, "role", "assistant")
                        ? emit_written_call(reader, message)
                        : NULL;
            continue;
        }
        result.is_error = tm_text_starts(result.output, "Error") ||
                          tm_text_starts(result.output, "Unknown action");
        tm_tau_note_result(actions, calls, &result);
        tm_emit_result(reader, &result);
    }
}

static void emit_rejection(TmReader *reader, const TmJson *info, TmTauActions *actions) {
    g_autoptr(GString) why = g_string_new(NULL);
    /* The judge is asked only when the conversation ends. */
    if (tm_json_has(info, "reward_info") && !tm_json_get(info, "reward_info")) {
        tm_set_string(reader, reader->finished, "limit", "steps");
        g_string_append(why, "The conversation did not end within the limit of steps\n");
    }
    TM_JSON_EACH (output, tm_json_get(info, "reward_info.info.outputs"))
        if (!tm_json_true(output, NULL)) tm_tau_explain_output(output->key, why);
    TM_JSON_EACH (action, tm_json_get(info, "task.actions"))
        tm_tau_expect(actions, tm_json_string(action, "name"),
                      tm_json_any(action, "kwargs", "arguments"));
    if (tm_json_get(info, "task.actions")) tm_tau_explain(actions, TRUE, why);
    if (why->len) tm_emit_check(reader, TM_UNKNOWN, "reward", FALSE, tm_text_in(why));
}

static void read_run(TmReader *reader, const TmJson *run, const FileLabels *file) {
    const char *case_id = tm_json_as_string(reader->arena, run, "task_id");
    const TmJson *info = tm_json_get(run, "info"), *messages = tm_json_get(run, "traj");
    if (!case_id) {
        tm_reader_problem(reader, TM_PROBLEM_LOSS, "the run has no task_id");
        return;
    }
    tm_emit_id_from(reader, run);
    tm_set_string(reader, reader->started, "case_id", case_id);
    tm_set_string(reader, reader->started, "suite",
                  suite_by_policy(tm_json_text(messages, "0.content"), POLICY_TITLE_BYTES));
    tm_set_integer(reader, reader->started, "trial", tm_json_integer(run, "trial"));
    tm_set(reader, reader->started, "task", tm_json_get(info, "task.instruction"));
    tm_set_string(reader, reader->defaults, "suite", file->suite);
    tm_set_string(reader, reader->defaults, "harness", "tau-bench");
    tm_set_string(reader, reader->defaults, "harness", file->harness);
    tm_set_string(reader, reader->defaults, "model", file->model);
    tm_benchmark_setup(reader, reader->defaults, "user_model", file->user_model);
    TmTauActions actions = {.arena = reader->arena};
    emit_conversation(reader, messages, &actions);
    tm_emit_score(reader, tm_json_real(run, "reward"));
    if (tm_json_string(info, "error"))
        tm_benchmark_broke_off(reader, tm_json_string(info, "error"), NULL);
    else if (tm_json_equals(reader->finished, "outcome", "fail"))
        emit_rejection(reader, info, &actions);
    tm_emit_end(reader);
}

static gboolean read_runs(TmReader *reader, G_GNUC_UNUSED GError **error) {
    FileLabels labels = labels_of_file(reader);
    for (const TmJson *run; (run = tm_reader_next(reader));) read_run(reader, run, &labels);
    return TRUE;
}

const TmFormat tm_format_tau_bench = {.name = "tau-bench",
                                      .summary = "tau-bench's results",
                                      .recognises = recognises,
                                      .read = read_runs};
