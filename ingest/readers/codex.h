/* What Codex's streams and its saved log share. */
#pragma once
#include "ingest/readers/agent.h"

#define TM_CODEX_CLI "codex"

/* An error that ended a turn: an outage, unless the context was full. */
void tm_codex_stop(TmAgentRun *run, const char *error);
TmUsage tm_codex_usage(const TmJson *usage);
/* Counts a `token_count` event, unless its total is still `*total_tokens`, which is 0 at first. */
void tm_codex_count_tokens(TmAgentRun *run, const TmJson *event, double *total_tokens);
/* For an `mcp_tool_call_end` event. */
gboolean tm_codex_mcp_call_failed(const TmJson *event);

/* Emits the call that an item stands for, such as a command that ran or a patch. FALSE if it is no
 * call. The stream and the log spell items differently; both are known. */
gboolean tm_codex_item_call(TmAgentRun *run, const TmJson *item);
/* Emits the result of such an item, and the files that it changed. */
void tm_codex_item_result(TmAgentRun *run, const TmJson *item);
void tm_codex_emit_changes(TmAgentRun *run, const TmJson *changes);

/* Reads a tool's answer as the model got it: a header with the exit code and then the output, a
 * JSON object of both, or the words in which Codex refuses or fails. */
void tm_codex_read_output(TmArena *arena, TmText text, TmToolResult *result);
/* Emits the files that a patch in apply_patch's own format changes. */
void tm_codex_emit_patch(TmAgentRun *run, const char *patch);
