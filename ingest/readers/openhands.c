#include "ingest/readers/openhands.h"

#include "base/time.h"

void tm_openhands_add_metrics(TmReader *reader, const TmJson *metrics) {
    const TmJson *all = tm_json_get(metrics, "accumulated_token_usage");
    tm_benchmark_add_if_counted(reader, "cost_usd", tm_json_get(metrics, "accumulated_cost"));
    if (tm_json_real(all, "prompt_tokens") > 0)
        tm_chat_add_usage(reader, all);
    else
        TM_JSON_EACH (usage, tm_json_get(metrics, "token_usages")) tm_chat_add_usage(reader, usage);
}

static void emit_text(TmReader *reader, gint64 time_ms, gboolean by_user, const TmJson *content) {
    if (by_user && !reader->agent && !tm_json_has(reader->started, "task"))
        tm_set_string(reader, reader->started, "task", tm_chat_text(reader->arena, content).data);
    tm_chat_emit_text(reader, time_ms, by_user ? "user" : "assistant", content);
}

/* The action's own `args` have many defaults that the model never wrote. */
static const TmJson *arguments_of(const TmJson *action) {
    const TmJson *origin = tm_json_get(action, "tool_call_metadata");
    const char *id = tm_json_string(origin, "tool_call_id");
    TM_JSON_EACH (call, tm_json_get(origin, "model_response.choices.0.message.tool_calls"))
        if (id && tm_json_equals(call, "id", id)) return tm_json_get(call, "function.arguments");
    return tm_json_get(action, "args");
}

static void count_usage(TmOpenHands *run, const TmJson *action, const TmJson *response) {
    static const char *const fields[][2] = {{"input_tokens", "prompt_tokens"},
                                            {"cached_tokens", "cache_read_tokens"},
                                            {"output_tokens", "completion_tokens"}};
    TmReader *reader = run->reader;
    guint64 id = tm_json_hash(tm_json_any(response, "id", "usage"));
    if (response && id != run->last_response)
        tm_chat_add_usage(reader, tm_json_get(response, "usage"));
    if (response) run->last_response = id;
    /* These are totals so far, and take in replies that made no call. */
    double cost = tm_json_real(action, "llm_metrics.accumulated_cost");
    const TmJson *tokens = tm_json_get(action, "llm_metrics.accumulated_token_usage");
    if (cost > 0) tm_set_real(reader, reader->finished, "cost_usd", cost);
    for (gsize i = 0; tm_json_real(tokens, "prompt_tokens") > 0 && i < G_N_ELEMENTS(fields); i++)
        tm_set_integer(reader, reader->finished, fields[i][0],
                       tm_json_integer(tokens, fields[i][1]));
}

/* An exit code of -1 means that the command is still running, which `note` then says. */
static void emit_result(TmReader *reader, TmToolResult *result, const char *note) {
    if (result->exit_code == -1 && note && result->output.data)
        result->output = tm_text(tm_arena_printf(reader->arena, "%s%s", result->output.data, note));
    if (result->exit_code == -1) result->exit_code = TM_UNKNOWN;
    tm_emit_result(reader, result);
}

static void emit_action(TmOpenHands *run, gint64 time_ms, const TmJson *event, const char *action) {
    static const char *const no_calls[] = {
        "system", "null", "change_agent_state", "recall", "condensation", "initialize",
        "start",  NULL};
    TmReader *reader = run->reader;
    gboolean by_agent = tm_json_equals(event, "source", "agent");
    const TmJson *response = tm_json_get(event, "tool_call_metadata.model_response");
    if (run->counts_usage) count_usage(run, event, response);
    if (!tm_json_has(reader->started, "model"))
        tm_set(reader, reader->started, "model", tm_json_get(response, "model"));
    if (g_str_equal(action, "message")) {
        emit_text(reader, time_ms, !by_agent, tm_json_any(event, "args.content", "message"));
        return;
    }
    if (!by_agent || g_strv_contains(no_calls, action)) return;
    const char *tool = tm_json_string(event, "tool_call_metadata.function_name");
    if (!g_str_equal(action, "think"))
        emit_text(reader, time_ms, FALSE, tm_json_get(event, "args.thought"));
    tm_emit_call(reader, time_ms, tm_json_as_string(reader->arena, event, "id"),
                 tool ? tool : action, arguments_of(event));
    run->last_call = tm_json_hash(tm_json_get(event, "id"));
}

static void emit_observation(TmOpenHands *run, gint64 time_ms, const TmJson *event,
                             const char *observation) {
    TmReader *reader = run->reader;
    TmToolResult result = TM_TOOL_RESULT;
    result.output = tm_json_text(event, "content");
    result.is_error = g_str_equal(observation, "error") || tm_json_true(event, "extras.error") ||
                      tm_text_starts(result.output, "ERROR:");
    if (tm_json_equals(event, "extras.agent_state", "error"))
        tm_benchmark_broke_off(reader, tm_json_string(event, "extras.reason"), NULL);
    const TmJson *cause = tm_json_get(event, "cause");
    if (!cause ||
        (tm_json_hash(cause) != run->last_call && !tm_json_get(event, "tool_call_metadata"))) {
        if (result.is_error) tm_emit_message(reader, time_ms, TM_HARNESS_ROLE, result.output);
        return;
    }
    result.time_ms = time_ms;
    result.call_id = tm_json_as_string(reader->arena, cause, NULL);
    result.denied = g_str_equal(observation, "user_rejected");
    result.exit_code =
        tm_json_integer(tm_json_any(event, "extras.metadata.exit_code", "extras.exit_code"), NULL);
    emit_result(reader, &result, tm_json_string(event, "extras.metadata.suffix"));
}

static void emit_sdk_result(TmReader *reader, gint64 time_ms, const TmJson *event) {
    const TmJson *observation = tm_json_get(event, "observation");
    const TmJson *output = tm_json_any(event, "observation.content", "observation.output", "error",
                                       "rejection_reason");
    TmToolResult result = {.time_ms = time_ms,
                           .duration_ms = TM_UNKNOWN,
                           .exit_code = tm_json_integer(observation, "exit_code"),
                           .call_id = tm_json_string(event, "tool_call_id"),
                           .tool = tm_json_string(event, "tool_name"),
                           .output = tm_chat_text(reader->arena, output),
                           .denied = tm_json_equals(event, "kind", "UserRejectObservation")};
    result.is_error = tm_json_true(observation, "is_error") || tm_json_true(observation, "error") ||
                      tm_json_equals(event, "kind", "AgentErrorEvent");
    emit_result(reader, &result, tm_json_string(observation, "metadata.suffix"));
}

static void emit_sdk_event(TmReader *reader, gint64 time_ms, const TmJson *event, TmText kind) {
    if (tm_text_is(kind, "MessageEvent")) {
        emit_text(reader, time_ms, !tm_json_equals(event, "source", "agent"),
                  tm_json_get(event, "llm_message.content"));
    } else if (tm_text_is(kind, "ActionEvent")) {
        emit_text(reader, time_ms, FALSE, tm_json_get(event, "thought"));
        tm_emit_call(reader, time_ms, tm_json_string(event, "tool_call_id"),
                     tm_json_string(event, "tool_name"),
                     tm_json_any(event, "action", "tool_call.arguments"));
    } else if (tm_text_is(kind, "ObservationEvent") || tm_text_is(kind, "AgentErrorEvent") ||
               tm_text_is(kind, "UserRejectObservation")) {
        emit_sdk_result(reader, time_ms, event);
    } else if (tm_text_is(kind, "ConversationErrorEvent") && reader->agent) {
        tm_chat_emit_text(reader, time_ms, TM_HARNESS_ROLE, tm_json_any(event, "detail", "code"));
    } else if (tm_text_is(kind, "ConversationErrorEvent")) {
        tm_benchmark_broke_off(reader, tm_json_string(event, "code"),
                               tm_json_string(event, "detail"));
    }
}

void tm_openhands_emit(TmOpenHands *run, const TmJson *event) {
    gint64 time_ms = tm_json_time(event, "timestamp");
    const char *action = tm_json_string(event, "action");
    const char *observation = tm_json_string(event, "observation");
    if (tm_json_is(event, TM_JSON_ARRAY)) /* the oldest histories are pairs */
        TM_JSON_EACH (half, event) tm_openhands_emit(run, half);
    else if (action)
        emit_action(run, time_ms, event, action);
    else if (observation)
        emit_observation(run, time_ms, event, observation);
    else
        emit_sdk_event(run->reader, time_ms, event, tm_json_text(event, "kind"));
}
