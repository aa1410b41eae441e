#include "ingest/readers/codex.h"

#include "base/config.h"

void tm_codex_stop(TmAgentRun *run, const char *error) {
    gboolean is_full = error && strstr(error, "context window");
    tm_agent_stop(run, is_full ? "context" : NULL, error ? error : "the turn failed");
}

TmUsage tm_codex_usage(const TmJson *usage) {
    return (TmUsage){tm_json_real(usage, "input_tokens"),
                     tm_json_real(usage, "cached_input_tokens"),
                     tm_json_real(usage, "output_tokens"), NAN};
}

/* The event comes again whenever a rate limit moves, and its total may start at a parent's. */
void tm_codex_count_tokens(TmAgentRun *run, const TmJson *event, double *total_tokens) {
    const TmJson *last = tm_json_get(event, "info.last_token_usage");
    double total = tm_json_real(event, "info.total_token_usage.total_tokens");
    if (total != *total_tokens) tm_agent_count(run, NULL, tm_codex_usage(last ? last : event));
    if (!isnan(total)) *total_tokens = total;
}

gboolean tm_codex_mcp_call_failed(const TmJson *event) {
    return tm_json_get(event, "result.Err") || tm_json_true(event, "result.Ok.isError");
}

static gboolean is_item(const TmJson *item, const char *type) {
    const char *given = tm_json_string(tm_json_any(item, "type", "item_type"), NULL);
    return given && tm_config_same_key(given, type);
}

/* The command that the model wrote, without the `bash -lc` that Codex puts around it. */
static const char *command_of(TmArena *arena, const TmJson *command) {
    static const char *const flags[] = {"-lc", "-c", NULL};
    const char *line = tm_json_string(command, NULL);
    g_auto(GStrv) words = NULL;
    if (line) {
        g_shell_parse_argv(line, NULL, &words, NULL);
    } else {
        g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
        TM_JSON_EACH (word, command)
            if (tm_json_string(word, NULL)) g_strv_builder_add(builder, word->as.string.data);
        words = g_strv_builder_end(builder);
    }
    if (words && g_strv_length(words) == 3 && g_str_has_suffix(words[0], "sh") &&
        g_strv_contains(flags, words[1]))
        return tm_arena_strdup(arena, words[2]);
    g_autofree char *joined = line ? NULL : g_strjoinv(" ", words);
    return line ? line : tm_arena_strdup(arena, joined);
}

gboolean tm_codex_item_call(TmAgentRun *run, const TmJson *item) {
    TmArena *arena = run->reader->arena;
    TmJson *made = tm_json_new(arena, TM_JSON_OBJECT);
    const TmJson *input = made;
    const char *tool = tm_json_string(item, "tool"), *server = tm_json_string(item, "server");
    if (is_item(item, "command_execution")) {
        tool = "exec_command";
        tm_json_add_string(arena, made, "cmd", command_of(arena, tm_json_get(item, "command")));
    } else if (is_item(item, "file_change")) {
        tool = "apply_patch";
        tm_json_add_node(arena, made, "changes", tm_json_get(item, "changes"));
    } else if (is_item(item, "mcp_tool_call")) {
        if (tool && server) tool = tm_arena_printf(arena, "mcp__%s__%s", server, tool);
        input = tm_json_get(item, "arguments");
    } else if (is_item(item, "web_search")) {
        tool = "web_search";
        tm_json_add_node(arena, made, "query", tm_json_get(item, "query"));
    } else if (is_item(item, "collab_tool_call") || is_item(item, "collab_agent_tool_call")) {
        tm_json_add_node(arena, made, "prompt", tm_json_get(item, "prompt"));
    } else {
        return FALSE;
    }
    tm_agent_call(run, tm_json_string(item, "id"), tool, input);
    return TRUE;
}

/* The stream lists {path, kind}; the log and the old stream have each path's diff under its name.
 */
void tm_codex_emit_changes(TmAgentRun *run, const TmJson *changes) {
    TM_JSON_EACH (change, changes) {
        TmText diff =
            tm_json_text(tm_json_any(change, "unified_diff", "update.unified_diff"), NULL);
        TmLineCounts lines = {0};
        for (TmText rest = diff, line; tm_text_next_line(&rest, &line);)
            tm_count_diff_line(&lines, line);
        tm_agent_changed(run, change->key ? change->key : tm_json_string(change, "path"),
                         diff.data ? &lines : NULL);
    }
}

void tm_codex_item_result(TmAgentRun *run, const TmJson *item) {
    TmToolResult result = TM_TOOL_RESULT;
    result.call_id = tm_json_string(item, "id");
    result.exit_code = tm_json_integer(item, "exit_code");
    result.is_error = tm_json_equals(item, "status", "failed");
    result.denied = tm_json_equals(item, "status", "declined");
    result.output = tm_chat_text(
        run->reader->arena, tm_json_any(item, "aggregated_output", "error.message",
                                        "result.content", result.is_error ? "stderr" : "stdout"));
    tm_agent_result(run, &result);
    if (!result.is_error && !result.denied)
        tm_codex_emit_changes(run, tm_json_get(item, "changes"));
}

static gboolean read_json_output(TmArena *arena, TmText text, TmToolResult *result) {
    if (!tm_text_starts(text, "{\"output\"") && !tm_text_starts(text, "{\"chunk_id\"") &&
        !tm_text_starts(text, "{\"metadata\""))
        return FALSE;
    const TmJson *object = tm_json_read(arena, text);
    const TmJson *exit_code = tm_json_any(object, "exit_code", "metadata.exit_code");
    if (!exit_code || !tm_json_string(object, "output")) return FALSE;
    result->exit_code = tm_json_integer(exit_code, NULL);
    result->output = tm_json_text(object, "output");
    return TRUE;
}

static gboolean read_header(TmText text, TmToolResult *result) {
    static const char *const others[] = {"Chunk ID: ",      "Wall time",     "Process running ",
                                         "Original token ", "Total output ", NULL};
    gint64 exit_code = TM_UNKNOWN;
    for (TmText line; tm_text_next_line(&text, &line);) {
        if (tm_text_is(line, "Output:")) {
            result->exit_code = exit_code;
            result->output = text;
            return TRUE;
        }
        if (tm_text_skip(&line, "Process exited with code ") || tm_text_skip(&line, "Exit code: "))
            exit_code = tm_text_leading_integer(line);
        else if (!tm_text_starts_any(line, others))
            break;
    }
    return FALSE;
}

void tm_codex_read_output(TmArena *arena, TmText text, TmToolResult *result) {
    static const char *const refusals[] = {"patch rejected", "exec command rejected",
                                           "rejected by user", "approval policy is ", NULL};
    static const char *const failures[] = {"exec_command failed",
                                           "write_stdin failed",
                                           "apply_patch verification failed",
                                           "failed to parse function arguments",
                                           "failed in sandbox",
                                           "execution error",
                                           "unsupported call",
                                           "unsupported custom tool call",
                                           "tool call error",
                                           "aborted",
                                           NULL};
    result->output = text;
    if (read_json_output(arena, text, result) || read_header(text, result)) return;
    TmText line = {0};
    if (tm_text_starts(text, "Wall time")) tm_text_next_line(&text, &line);
    gboolean failed = tm_text_starts_any(text, failures);
    result->is_error |= failed;
    result->denied = tm_text_starts_any(text, refusals) ||
                     (failed && tm_text_find(text, "Rejected(")) ||
                     (tm_text_starts(text, "`") && tm_text_find(text, "` rejected: "));
}

void tm_codex_emit_patch(TmAgentRun *run, const char *patch) {
    const char *path = NULL;
    gboolean is_deleted = FALSE;
    TmLineCounts lines = {0};
    for (TmText rest = tm_text(patch), line; tm_text_next_line(&rest, &line);) {
        gboolean deletes = tm_text_skip(&line, "*** Delete File: ");
        if (deletes || tm_text_skip(&line, "*** Add File: ") ||
            tm_text_skip(&line, "*** Update File: ")) {
            tm_agent_changed(run, path, is_deleted ? NULL : &lines);
            path = tm_arena_copy(run->reader->arena, line.data, line.length);
            is_deleted = deletes;
            lines = (TmLineCounts){0};
        } else {
            tm_count_diff_line(&lines, line);
        }
    }
    tm_agent_changed(run, path, is_deleted ? NULL : &lines);
}
