/* What formats share: messages, tool calls and token counts as the model APIs write them. */
#pragma once
#include "ingest/reader.h"
#include "ingest/readers/marks.h"

/* The role of what answers no call, such as a complaint about the form of a reply. As a tool's
 * result it would count as a call. */
#define TM_HARNESS_ROLE "harness"

/* The text of a string, of one part, or of an array of parts joined by line ends. Reasoning and
 * tool calls are left out, and an image or the like is its type in brackets. `data` is NULL if
 * there is none. It is borrowed from `content` or kept in `arena`, and ends in NUL. */
TmText tm_chat_text(TmArena *arena, const TmJson *content);

/* Emits the text of `content`, less a <think> block at its start. System prompts are left out. */
void tm_chat_emit_text(TmReader *reader, gint64 time_ms, const char *role, const TmJson *content);

/* One call, in any of the usual shapes: {id, function: {name, arguments}}, {id, function,
 * arguments}, {call_id, name, arguments} and {id, name, input}. */
void tm_chat_emit_call(TmReader *reader, gint64 time_ms, const TmJson *call);

/* Whether `message` is a tool's answer: the role `tool` or `function`, or an item of the Responses
 * API such as function_call_output. If so `result` gets its id, tool, text and error flag. */
gboolean tm_chat_result(TmReader *reader, const TmJson *message, TmToolResult *result);

/* A message of the Chat Completions API with its calls, a result, or a whole response or one item
 * of the Responses API. Returns the number of calls. Tokens are not counted. */
guint tm_chat_emit(TmReader *reader, gint64 time_ms, const TmJson *message);

typedef struct {
    double input, cached, output, cost_usd; /* `input` includes `cached`; NAN if not given */
} TmUsage;

/* One model call's `usage`, whether it is OpenAI's, which includes cached tokens in the input, or
 * Anthropic's, which does not. */
TmUsage tm_chat_usage(const TmJson *usage);
/* Both add to the run's totals. */
void tm_add_totals(TmReader *reader, TmUsage usage);
void tm_chat_add_usage(TmReader *reader, const TmJson *usage);

/* A string node that borrows `text`, and lasts to the end of the block. */
#define TM_JSON_OF_TEXT(text) (&(TmJson){.type = TM_JSON_STRING, .as.string = (text)})

/* The node at the first of the paths that is given, or NULL. */
#define tm_json_any(node, ...) tm_json_any_of(node, (const char *const[]){__VA_ARGS__, NULL})
const TmJson *tm_json_any_of(const TmJson *node, const char *const *paths);
