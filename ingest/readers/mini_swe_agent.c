/* mini-swe-agent's trajectories. The oldest are a bare array of messages. Up to version 1 a command
 * is a fenced block in the reply, and its result the next message of the user. Version 2 has tool
 * calls, in the shape of the Chat Completions or the Responses API, and facts under `extra`. */
#include "base/time.h"
#include "ingest/readers/benchmark.h"

typedef struct {
    TmReader *reader;
    const char *open_call; /* the id of a fenced command that awaits its result */
    gboolean submitting;   /* that command hands in the work */
    gboolean bad_reply;    /* the last reply did not hold exactly one command */
    guint commands;
    const TmJson *submission;
} Conversation;

static gboolean has_final_mark(TmText text) {
    return tm_text_after(text, "COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT").data ||
           tm_text_after(text, "MINI_SWE_AGENT_FINAL_OUTPUT").data;
}

static gboolean is_own_conversation(const TmJson *messages) {
    if (!tm_json_equals(messages, "0.role", "system")) return FALSE;
    TM_JSON_EACH (message, messages) {
        TmText content = tm_json_text(tm_json_any(message, "content.0.text", "content"), NULL);
        if (has_final_mark(content) || tm_text_starts(content, "<returncode>")) return TRUE;
    }
    return FALSE;
}

static gboolean recognises(const TmProbe *probe) {
    const TmJson *run = probe->first, *info = tm_json_get(run, "info");
    if (tm_text_starts(tm_json_text(run, "trajectory_format"), "mini-swe-agent") ||
        tm_json_has(info, "mini_version") || is_own_conversation(tm_json_get(run, "messages")))
        return TRUE;
    if (tm_json_has(info, "exit_status") || tm_json_has(info, "model_stats"))
        return tm_json_has(run, "messages") || strstr(probe->entry->name, ".traj.json");
    return probe->layout == TM_LAYOUT_ARRAY && is_own_conversation(probe->records);
}

static gboolean is_reply(const TmJson *message) {
    return tm_json_equals(message, "role", "assistant") ||
           tm_json_equals(message, "object", "response");
}

/* The command of a reply; `data` is NULL unless it has exactly one. */
static TmText only_command(TmText reply) {
    static const char *const fences[][2] = {{"```mswea_bash_command", "\n```"},
                                            {"<mswea_bash_command>", "</mswea_bash_command>"},
                                            {"<bash_code>", "</bash_code>"},
                                            {"```bash", "\n```"}};
    for (gsize i = 0; i < G_N_ELEMENTS(fences); i++) {
        TmText inside = tm_text_after(reply, fences[i][0]);
        TmText rest = tm_text_after(inside, fences[i][1]);
        if (!rest.data) continue;
        return tm_text_after(rest, fences[i][0]).data ? tm_text(NULL)
                                                      : tm_text_before(inside, fences[i][1]);
    }
    return tm_text(NULL);
}

static void emit_reply(Conversation *talk, gint64 time_ms, const TmJson *reply) {
    TmReader *reader = talk->reader;
    tm_chat_add_usage(reader, tm_json_any(reply, "extra.response.usage", "usage"));
    talk->open_call = NULL;
    talk->bad_reply = FALSE;
    if (tm_chat_emit(reader, time_ms, reply)) return;
    const TmJson *actions = tm_json_get(reply, "extra.actions");
    TmText command = actions
                         ? tm_json_text(actions, "0.command")
                         : only_command(tm_chat_text(reader->arena, tm_json_get(reply, "content")));
    talk->bad_reply = !command.data;
    if (!command.data) return;
    talk->open_call = tm_arena_printf(reader->arena, "%u", ++talk->commands);
    talk->submitting = has_final_mark(command);
    tm_benchmark_emit_command(reader, time_ms, talk->open_call, "bash", command);
}

/* Takes the exit code and the output out of what the model was shown. */
static void read_observation(TmToolResult *result) {
    static const char closing[] = "</output>";
    TmText shown = tm_text_trim(result->output);
    if (!tm_text_starts(shown, "<returncode>")) {
        result->is_error |= tm_text_after(shown, "timed out and has been killed").data != NULL;
        return;
    }
    result->exit_code = g_ascii_strtoll(tm_text_after(shown, ">").data, NULL, 10);
    result->output = tm_text_trim(tm_text_after(shown, "</returncode>"));
    if (!tm_text_starts(result->output, "<output>")) return;
    TmText output = tm_text_after(result->output, ">");
    gsize length = output.length - MIN(output.length, strlen(closing));
    if (tm_text_is(tm_text_of(output.data + length, output.length - length), closing))
        output.length = length;
    result->output = tm_text_trim(output);
}

static void emit_result(TmReader *reader, const TmJson *extra, TmToolResult *result) {
    TmText whole = tm_json_text(extra, "raw_output"), fault = tm_json_text(extra, "exception_info");
    result->tool = "bash";
    result->exit_code = tm_json_integer(extra, "returncode");
    if (whole.data)
        result->output = whole;
    else
        read_observation(result);
    if (whole.data && fault.length) {
        result->is_error = TRUE;
        result->output = tm_text_join_lines(reader->arena, whole, fault);
    }
    tm_emit_result(reader, result);
}

static void emit_message(Conversation *talk, const TmJson *message, gboolean is_closing) {
    TmReader *reader = talk->reader;
    const TmJson *extra = tm_json_get(message, "extra"), *content = tm_json_get(message, "content");
    TmToolResult result = TM_TOOL_RESULT;
    result.time_ms = tm_json_time(tm_json_any(message, "extra.timestamp", "timestamp"), NULL);
    if (is_reply(message)) {
        emit_reply(talk, result.time_ms, message);
        return;
    }
    tm_chat_add_usage(reader, tm_json_get(extra, "response.usage"));
    TmText text = tm_chat_text(reader->arena, content);
    if (tm_chat_result(reader, message, &result)) {
        emit_result(reader, extra, &result);
    } else if (!tm_json_equals(message, "role", "user")) {
        return;
    } else if (talk->open_call && talk->submitting && !message->next && !extra &&
               !tm_text_starts(text, "<returncode>")) {
        talk->submission = content;
    } else if (talk->open_call) {
        result.call_id = talk->open_call;
        result.output = text;
        emit_result(reader, extra, &result);
    } else if (talk->bad_reply || tm_json_equals(extra, "interrupt_type", "FormatError")) {
        tm_emit_message(reader, result.time_ms, TM_HARNESS_ROLE, text);
    } else if (!is_closing) {
        tm_emit_message(reader, result.time_ms, "user", text);
    }
    talk->open_call = NULL;
    talk->bad_reply = FALSE;
}

static void set_labels(TmReader *reader, const TmJson *info, const TmJson *messages) {
    TmJson *started = reader->started;
    tm_set_string(reader, started, "suite", TM_SWE_BENCH_SUITE);
    tm_set_string(reader, started, "harness", "mini-swe-agent");
    tm_set(reader, started, "harness_version", tm_json_get(info, "mini_version"));
    const TmJson *model = tm_json_get(info, "config.model.model_name");
    tm_set(reader, started, "model",
           model ? model : tm_json_get(messages, "2.extra.response.model"));
    tm_benchmark_budget(reader, "steps", tm_json_get(info, "config.agent.step_limit"));
    tm_benchmark_budget(reader, "cost_usd", tm_json_get(info, "config.agent.cost_limit"));
    TmText prompt = tm_chat_text(reader->arena, tm_json_get(messages, "1.content"));
    TmText issue = tm_text_before(tm_text_after(prompt, "<pr_description>"), "</pr_description>");
    TmText task = tm_text_trim(issue.data ? issue : prompt);
    if (task.length)
        tm_set_string(reader, started, "task",
                      tm_arena_copy(reader->arena, task.data, task.length));
}

static void set_ending(TmReader *reader, const TmJson *info, const TmJson *last) {
    const char *status = tm_json_string(info, "exit_status");
    const TmJson *cost = tm_json_get(info, "model_stats.instance_cost");
    tm_set_string(reader, reader->finished, "exit_status", status);
    tm_benchmark_add_if_counted(reader, "cost_usd", cost);
    if (g_str_equal(status, "Submitted")) {
        tm_set(reader, reader->finished, "diff", tm_json_get(info, "submission"));
        return;
    }
    /* Version 1 keeps the exception's text in place of the submission. */
    const TmJson *detail = tm_json_get(last, "extra.exception_str");
    if (!detail) detail = tm_json_any(info, "exception_str", "submission");
    tm_benchmark_broke_off(reader, status, tm_json_string(detail, NULL));
    if (g_str_equal(status, "LimitsExceeded") &&
        tm_json_real(cost, NULL) >= tm_json_real(reader->started, "budget.cost_usd"))
        tm_set_string(reader, reader->finished, "limit", "cost");
}

/* The file is saved after every step, so the first reply identifies it if that has an id or a time.
 * FALSE if there is nothing yet to tell the run by. */
static gboolean identify(TmReader *reader, const TmJson *run, const TmJson *messages,
                         gboolean ended) {
    const TmJson *reply = tm_json_first(messages);
    while (reply && !is_reply(reply)) reply = reply->next;
    const TmJson *id = tm_json_any(reply, "extra.response.id", "id");
    const TmJson *time =
        tm_json_any(reply, "extra.timestamp", "timestamp", "extra.response.created", "created_at");
    const char *case_id = tm_benchmark_place_run(reader, tm_json_string(run, "instance_id"));
    if (id || time) {
        tm_emit_id_from(reader, tm_json_get(messages, "1.content"));
        tm_emit_id_from(reader, id);
        tm_emit_id_from(reader, time);
    } else {
        /* Two cases that broke off before any reply can have the same content. */
        if (!reply) tm_emit_id(reader, case_id);
        tm_emit_id_from(reader, run);
    }
    return reply || ended;
}

static void read_run(TmReader *reader, const TmJson *run) {
    const TmJson *info = tm_json_get(run, "info");
    const TmJson *messages = run->type == TM_JSON_ARRAY ? run : tm_json_get(run, "messages");
    gboolean ended = tm_json_text(info, "exit_status").length > 0;
    if (!tm_json_is(messages, TM_JSON_ARRAY)) {
        tm_reader_problem(reader, TM_PROBLEM_LOSS, "the trajectory has no array of messages");
        return;
    }
    if (!identify(reader, run, messages, ended)) {
        tm_reader_problem(reader, TM_PROBLEM_WARNING,
                          "the run has made no step yet, and was left for the next time");
        tm_emit_drop(reader);
        return;
    }
    set_labels(reader, info, messages);
    Conversation talk = {.reader = reader};
    TM_JSON_EACH (message, messages) emit_message(&talk, message, ended && !message->next);
    if (ended)
        set_ending(reader, info, tm_json_last(messages));
    else if (talk.submission)
        tm_set(reader, reader->finished, "diff", talk.submission);
    else
        reader->finished = tm_json_new(reader->arena, TM_JSON_OBJECT);
    tm_emit_end(reader);
}

/* The oldest file, from its `first` message on. It is known by its content, so all must be read. */
static gboolean read_bare_messages(TmReader *reader, const TmJson *first, GError **error) {
    TmJson *messages = tm_json_new(reader->file_arena, TM_JSON_ARRAY);
    g_autoptr(GError) fault = NULL;
    for (const TmJson *message = first; message;
         message = tm_records_next(&reader->records, &fault))
        tm_json_link(messages, tm_json_copy(reader->file_arena, message));
    if (fault) return g_propagate_error(error, g_steal_pointer(&fault)), FALSE;
    read_run(reader, messages);
    return TRUE;
}

static gboolean read_runs(TmReader *reader, GError **error) {
    const TmJson *run = tm_reader_next(reader);
    if (reader->records.layout == TM_LAYOUT_ARRAY && tm_json_get(run, "role"))
        return read_bare_messages(reader, run, error);
    for (; run; run = tm_reader_next(reader)) read_run(reader, run);
    return TRUE;
}

const TmFormat tm_format_mini_swe_agent = {.name = "mini-swe-agent",
                                           .summary = "mini-swe-agent's .traj.json files",
                                           .recognises = recognises,
                                           .read = read_runs};
