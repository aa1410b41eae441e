#include "ingest/readers/claude.h"

const char *const tm_claude_injected[] = {"<system-reminder>", "<local-command-",
                                          "<task-notification>", "<ide_", NULL};

void tm_claude_stop(TmAgentRun *run, const char *error) {
    gboolean is_full = tm_text_starts(tm_text(error), "Prompt is too long");
    tm_agent_stop(run, is_full ? "context" : NULL, error ? error : "API Error");
}

static void take_call(TmAgentRun *run, const TmJson *block) {
    static const char *const editors[] = {"Edit", "MultiEdit", "Write", "NotebookEdit", NULL};
    const char *tool = tm_json_string(block, "name");
    const TmJson *input = tm_json_get(block, "input");
    TmAgentCall *call = tm_agent_call(run, tm_json_string(block, "id"), tool, input);
    if (tool && g_strv_contains(editors, tool))
        call->edit =
            tm_arena_strdup(run->reader->arena,
                            tm_json_string(tm_json_any(input, "file_path", "notebook_path"), NULL));
    if (!g_strcmp0(tool, "TodoWrite")) tm_agent_plan(run, tm_json_get(input, "todos"), "content");
}

/* Older versions say so in the text alone. */
static gboolean is_denial(const TmJson *record, TmText output) {
    static const char *const refusals[] = {"Claude requested permissions to ",
                                           "Permission to use ",
                                           "Permission for this action ",
                                           "This command requires approval",
                                           "The user doesn't want to proceed with this tool use",
                                           "PreToolUse:",
                                           NULL};
    const TmJson *decision = tm_json_any(record, "permissionDecision.decision",
                                         "tool_result_meta.0.permission_decision.decision");
    return tm_json_get(record, "toolDenialKind") || tm_json_equals(decision, NULL, "reject") ||
           tm_text_starts_any(output, refusals);
}

static void read_exit_code(TmToolResult *result, const TmJson *detail) {
    TmText rest = result->output, line = {0};
    if (!result->is_error) {
        /* A status such as grep's 1 is explained rather than given. */
        if (!tm_json_any(detail, "backgroundTaskId", "returnCodeInterpretation") &&
            !tm_json_true(detail, "interrupted") &&
            !tm_text_starts(rest, "Command running in background"))
            result->exit_code = 0;
    } else if (tm_text_next_line(&rest, &line) && tm_text_skip(&line, "Exit code ")) {
        result->exit_code = tm_text_leading_integer(line);
        if (result->exit_code != TM_UNKNOWN) result->output = rest;
    }
}

static void take_edit(TmAgentRun *run, const char *path, const TmJson *detail) {
    TmLineCounts lines = {0};
    const TmJson *hunks = tm_json_get(detail, "structuredPatch");
    TM_JSON_EACH (hunk, hunks)
        TM_JSON_EACH (line, tm_json_get(hunk, "lines"))
            tm_count_diff_line(&lines, tm_json_text(line, NULL));
    if (!tm_json_first(hunks) && tm_json_equals(detail, "type", "create"))
        for (TmText rest = tm_json_text(detail, "content"), line; tm_text_next_line(&rest, &line);)
            lines.added++;
    tm_agent_changed(run, path, hunks ? &lines : NULL);
}

static void take_result(TmAgentRun *run, const TmJson *record, const TmJson *block) {
    const TmJson *detail = tm_json_any(record, "toolUseResult", "tool_use_result");
    TmToolResult result = TM_TOOL_RESULT;
    result.call_id = tm_json_string(block, "tool_use_id");
    result.output = tm_chat_text(run->reader->arena, tm_json_get(block, "content"));
    result.is_error = tm_json_true(block, "is_error");
    result.denied = result.is_error && is_denial(record, result.output);
    const TmAgentCall *call = tm_agent_find_call(run, result.call_id);
    if (call && (!g_strcmp0(call->tool, "Bash") || !g_strcmp0(call->tool, "PowerShell")))
        read_exit_code(&result, detail);
    const char *path = tm_agent_result(run, &result);
    if (path) take_edit(run, path, detail);
}

static void take_user(TmAgentRun *run, const TmJson *record, const TmJson *content) {
    gboolean has_results = FALSE;
    TM_JSON_EACH (block, content) {
        if (!tm_json_equals(block, "type", "tool_result")) continue;
        take_result(run, record, block);
        has_results = TRUE;
    }
    if (!has_results && !tm_json_true(record, "isMeta") && !tm_json_true(record, "isSynthetic") &&
        !tm_json_true(record, "isCompactSummary"))
        tm_agent_say(run, "user", content);
}

/* Each block of an answer has a line of its own, which repeats the answer's usage. */
static void count_answer(TmAgentRun *run, const TmJson *record, const TmJson *message) {
    TmUsage usage = tm_chat_usage(tm_json_get(message, "usage"));
    usage.cost_usd = tm_json_real(record, "costUSD");
    const char *id = tm_json_string(message, "id"), *request = tm_json_string(record, "requestId");
    g_autofree char *key = id ? g_strconcat(id, request, NULL) : NULL;
    tm_agent_count(run, key, usage);
}

static void take_assistant(TmAgentRun *run, const TmJson *record, const TmJson *content) {
    const TmJson *message = tm_json_get(record, "message");
    if (tm_json_equals(message, "model", "<synthetic>")) {
        TmText text = tm_chat_text(run->reader->arena, content);
        if (tm_json_true(record, "isApiErrorMessage") || tm_json_get(record, "error") ||
            tm_text_starts(text, "API Error"))
            tm_claude_stop(run, text.data);
        return;
    }
    tm_agent_stop(run, NULL, NULL);
    tm_agent_label(run, "model", tm_json_get(message, "model"));
    count_answer(run, record, message);
    tm_agent_say(run, "assistant", content);
    TM_JSON_EACH (block, content)
        if (tm_json_equals(block, "type", "tool_use")) take_call(run, block);
}

void tm_claude_take_message(TmAgentRun *run, const TmJson *record) {
    gboolean is_user = tm_json_equals(record, "type", "user");
    if (!is_user && !tm_json_equals(record, "type", "assistant")) return;
    /* Compaction, forks and replays write lines again. */
    if (!tm_agent_is_new(run, "line", tm_json_string(record, "uuid"))) return;
    (is_user ? take_user : take_assistant)(run, record, tm_json_get(record, "message.content"));
}
