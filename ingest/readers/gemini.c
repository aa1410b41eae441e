#include "ingest/readers/gemini.h"

void tm_gemini_call(TmAgentRun *run, const char *id, const char *tool, const TmJson *arguments) {
    TmAgentCall *call = tm_agent_call(run, id, tool, arguments);
    if (!g_strcmp0(tool, "replace") || !g_strcmp0(tool, "write_file"))
        call->edit = tm_arena_strdup(run->reader->arena, tm_json_string(arguments, "file_path"));
    if (!g_strcmp0(tool, "write_todos"))
        tm_agent_plan(run, tm_json_get(arguments, "todos"), "description");
}

static TmText take_last_line(TmText *text) {
    const char *end = memrchr(text->data, '\n', text->length);
    const char *start = end ? end + 1 : text->data;
    TmText line = tm_text_of(start, text->data + text->length - start);
    text->length = end ? (gsize)(end - text->data) : 0;
    return line;
}

/* A command's answer is "Output: ..." and then a line for each of these. Newer versions leave out
 * those that say nothing, an exit code of 0 among them; older ones start with the command. */
static void read_shell_output(TmToolResult *result) {
    static const char *const endings[] = {
        "Process Group PGID: ", "Background PIDs: ", "Signal: ", "Exit Code: ", "Error: (none)"};
    TmText text = result->output;
    const char *start = tm_text_starts(text, "Command: ") ? tm_text_find(text, "\nOutput: ") : NULL;
    if (start) text = tm_text_of(start + 1, text.data + text.length - start - 1);
    if (!tm_text_skip(&text, "Output: ")) return;
    gint64 exit_code = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(endings); i++) {
        TmText rest = text, line = take_last_line(&rest);
        if (!tm_text_skip(&line, endings[i])) continue;
        text = rest;
        if (g_str_equal(endings[i], "Exit Code: ")) exit_code = tm_text_leading_integer(line);
        if (g_str_equal(endings[i], "Signal: ") && !tm_text_is(line, "(none)")) {
            exit_code = TM_UNKNOWN;
            result->is_error = TRUE;
        }
    }
    result->exit_code = result->is_error && !exit_code ? TM_UNKNOWN : exit_code;
    result->output = tm_text_is(text, "(empty)") ? tm_text("") : text;
}

static void unwrap(TmText *text) {
    TmText inner = *text;
    if (!tm_text_skip(&inner, "<untrusted_context>\n")) return;
    if (tm_text_is(take_last_line(&inner), "</untrusted_context>")) *text = inner;
}

void tm_gemini_result(TmAgentRun *run, TmToolResult *result, const TmJson *display) {
    static const char *const refusals[] = {"Tool execution denied by policy",
                                           "Tool execution blocked", "Tool execution for \"",
                                           "[Operation Cancelled] Reason: User d", NULL};
    unwrap(&result->output);
    result->denied |= result->is_error && tm_text_starts_any(result->output, refusals);
    const TmAgentCall *call = tm_agent_find_call(run, result->call_id);
    /* The stream has a command's bare output, which says nothing of its exit code. */
    if (call && !g_strcmp0(call->tool, "run_shell_command") &&
        run->format->account == TM_ACCOUNT_LOG)
        read_shell_output(result);
    TmLineCounts lines = {tm_json_integer(display, "diffStat.model_added_lines"),
                          tm_json_integer(display, "diffStat.model_removed_lines")};
    tm_agent_changed(run, tm_agent_result(run, result), &lines);
}
