#include "ingest/readers/codex_old_stream.h"

gboolean tm_codex_is_old_heading(const TmJson *record) {
    return tm_json_has(record, "workdir") && tm_json_has(record, "provider") &&
           tm_json_has(record, "approval") && tm_json_has(record, "sandbox");
}

gboolean tm_codex_is_old_turn_start(const TmJson *record) {
    return tm_json_string(record, "id") && tm_json_equals(record, "msg.type", "task_started");
}

/* A call's event has the fields of the item that later versions print for it. */
static void take_call(TmAgentRun *run, const TmJson *event, const char *item_type) {
    TmArena *arena = run->reader->arena;
    const TmJson *invocation = tm_json_member(event, "invocation");
    TmJson *item = tm_json_new(arena, TM_JSON_OBJECT);
    tm_json_add_string(arena, item, "type", item_type);
    tm_json_add_node(arena, item, "id", tm_json_member(event, "call_id"));
    tm_agent_stop(run, NULL, NULL);
    tm_codex_item_call(run, tm_json_overlay(arena, invocation ? invocation : event, item));
}

static TmText output_of(TmArena *arena, const TmJson *event) {
    const TmJson *whole =
        tm_json_any(event, "aggregated_output", "result.Err", "result.Ok.content");
    return whole ? tm_chat_text(arena, whole)
                 : tm_text_join_lines(arena, tm_json_text(event, "stdout"),
                                      tm_json_text(event, "stderr"));
}

static void take_result(TmAgentRun *run, const TmJson *event) {
    double nanoseconds = tm_json_real(event, "duration.nanos");
    double duration_ms = tm_json_real(event, "duration.secs") * 1e3 + nanoseconds / 1e6;
    TmToolResult result = TM_TOOL_RESULT;
    result.call_id = tm_json_string(event, "call_id");
    result.exit_code = tm_json_integer(event, "exit_code");
    result.output = output_of(run->reader->arena, event);
    result.is_error = tm_codex_mcp_call_failed(event) ||
                      (tm_json_has(event, "success") && !tm_json_true(event, "success"));
    /* A command that could not start, or that the sandbox stopped, has 0. */
    if (duration_ms > 0 && duration_ms < G_MAXINT32) result.duration_ms = llround(duration_ms);
    tm_agent_result(run, &result);
    /* A time in nanoseconds is as good as an id. */
    run->is_identified |= nanoseconds > 0;
}

static void take_work(TmAgentRun *run, TmCodexOldStream *stream, const TmJson *event, TmText type) {
    if (tm_text_is(type, "exec_command_begin")) {
        take_call(run, event, "command_execution");
    } else if (tm_text_is(type, "mcp_tool_call_begin")) {
        take_call(run, event, "mcp_tool_call");
    } else if (tm_text_is(type, "exec_command_end") || tm_text_is(type, "mcp_tool_call_end")) {
        take_result(run, event);
    } else if (tm_text_is(type, "patch_apply_begin")) {
        take_call(run, event, "file_change");
        stream->changes = tm_json_copy(run->reader->arena, tm_json_member(event, "changes"));
    } else if (tm_text_is(type, "patch_apply_end")) {
        take_result(run, event);
        const TmJson *changes = g_steal_pointer(&stream->changes);
        if (tm_json_true(event, "success")) tm_codex_emit_changes(run, changes);
    } else if (tm_text_is(type, "web_search_end")) { /* it begins without its query */
        take_call(run, event, "web_search");
        take_result(run, event);
    }
}

static gboolean tells_of_error(const TmJson *event, TmText type) {
    return tm_text_is(type, "error") || tm_text_is(type, "stream_error") ||
           (tm_text_is(type, "background_event") &&
            tm_text_starts(tm_json_text(event, "message"), "stream error"));
}

void tm_codex_take_old_line(TmAgentRun *run, TmCodexOldStream *stream, const TmJson *record) {
    const TmJson *event = tm_json_member(record, "msg");
    TmText type = tm_json_text(event, "type");
    if (tm_codex_is_old_heading(record)) {
        tm_agent_label(run, "model", tm_json_member(record, "model"));
    } else if (!event) {
        if (record->count == 1) tm_agent_say(run, "user", tm_json_member(record, "prompt"));
    } else if (tm_text_is(type, "agent_message")) {
        tm_agent_stop(run, NULL, NULL);
        tm_agent_say(run, "assistant", tm_json_member(event, "message"));
    } else if (tm_text_is(type, "plan_update")) {
        tm_agent_plan(run, tm_json_member(event, "plan"), "step");
    } else if (tm_text_is(type, "token_count")) {
        tm_codex_count_tokens(run, event, &stream->total_tokens);
    } else if (tells_of_error(event, type)) {
        tm_codex_stop(run, tm_json_string(event, "message"));
    } else {
        take_work(run, stream, event, type);
    }
}
