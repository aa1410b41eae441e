/* A sample's messages and calls. Its events tell the same again, and add only the times of calls,
 * the calls of sub-agents, and those that were trimmed from a long conversation. */
#include "base/time.h"
#include "ingest/readers/inspect.h"

typedef struct {
    TmReader *reader;
    GHashTable *attachments; /* text by hash */
    GHashTable *events;      /* the tool event of each call */
    GHashTable *in_messages; /* the ids of calls */
} Transcript;

/* Long texts are moved to the sample's attachments, and leave a reference. */
static const TmJson *resolved(const Transcript *transcript, const TmJson *node) {
    static const char scheme[] = "attachment://";
    if (!node || !g_hash_table_size(transcript->attachments)) return node;
    if (tm_text_starts(tm_json_text(node, NULL), scheme)) {
        const TmJson *text =
            g_hash_table_lookup(transcript->attachments, node->as.string.data + strlen(scheme));
        return text ? text : node;
    }
    if (!tm_json_first(node)) return node;
    TmArena *arena = transcript->reader->arena;
    TmJson *copy = tm_json_new(arena, node->type);
    TM_JSON_EACH (child, node)
        tm_json_add_node(arena, copy, child->key, resolved(transcript, child));
    return copy;
}

static const TmJson *event_of(const Transcript *transcript, const char *call_id) {
    return call_id ? g_hash_table_lookup(transcript->events, call_id) : NULL;
}

/* `answer` is a tool message or a tool event. */
static void emit_result(const Transcript *transcript, const char *call_id, const TmJson *answer,
                        const TmJson *event) {
    TmArena *arena = transcript->reader->arena;
    TmToolResult result = TM_TOOL_RESULT;
    const TmJson *fault = tm_json_any(answer, "error", "tool_error");
    TmText cause = tm_json_text(fault, tm_json_is(fault, TM_JSON_STRING) ? NULL : "message");
    result.call_id = call_id;
    result.tool = tm_json_string(answer, "function");
    result.time_ms = tm_json_time(tm_json_any(event, "completed", "timestamp"), NULL);
    result.output =
        tm_chat_text(arena, resolved(transcript, tm_json_any(answer, "content", "result")));
    result.is_error = fault != NULL;
    result.denied = tm_json_equals(fault, "type", "approval");
    if (cause.data && (!result.output.length || !tm_text_find(result.output, cause.data)))
        result.output = tm_text_join_lines(arena, result.output, cause);
    tm_emit_result(transcript->reader, &result);
}

static void emit_call(const Transcript *transcript, const TmJson *call, const TmJson *event) {
    tm_emit_call(transcript->reader, tm_json_time(event, "timestamp"), tm_json_string(call, "id"),
                 tm_json_string(call, "function"),
                 resolved(transcript, tm_json_get(call, "arguments")));
}

static void emit_inner_call(const Transcript *transcript, const TmJson *event) {
    const char *id = tm_json_string(event, "id");
    if (!id || !tm_json_equals(event, "event", "tool") ||
        !g_hash_table_add(transcript->in_messages, (char *)id))
        return;
    emit_call(transcript, event, event);
    TM_JSON_EACH (inner, tm_json_get(event, "events")) emit_inner_call(transcript, inner);
    emit_result(transcript, id, event, event);
}

/* An agent that is used as a tool leaves no messages. Its events are within that call's, or in
 * newer logs follow it until it completes. */
static void emit_subagent(const Transcript *transcript, const TmJson *event) {
    if (!event) return;
    transcript->reader->agent = tm_json_string(event, "function");
    TM_JSON_EACH (inner, tm_json_get(event, "events")) emit_inner_call(transcript, inner);
    gint64 end_ms = tm_json_time(event, "completed");
    for (const TmJson *later = event->next; later; later = later->next) {
        if (tm_json_time(later, "timestamp") >= end_ms) break;
        emit_inner_call(transcript, later);
    }
    transcript->reader->agent = NULL;
}

/* Trimming a long conversation can leave a result without its call. */
static void emit_tool_message(const Transcript *transcript, const TmJson *message) {
    const char *call_id = tm_json_string(message, "tool_call_id");
    const TmJson *event = event_of(transcript, call_id);
    if (call_id && g_hash_table_contains(transcript->in_messages, call_id)) {
        emit_subagent(transcript, event);
        emit_result(transcript, call_id, message, event);
    } else if (event) {
        emit_inner_call(transcript, event);
    } else {
        tm_chat_emit_text(transcript->reader, TM_UNKNOWN, TM_HARNESS_ROLE,
                          resolved(transcript, tm_json_any(message, "error.message", "content")));
    }
}

static void emit_message(const Transcript *transcript, const TmJson *message) {
    const char *role = tm_json_string(message, "role");
    if (!g_strcmp0(role, "tool")) {
        emit_tool_message(transcript, message);
        return;
    }
    tm_chat_emit_text(transcript->reader, TM_UNKNOWN, role,
                      resolved(transcript, tm_json_get(message, "content")));
    TM_JSON_EACH (call, tm_json_get(message, "tool_calls"))
        emit_call(transcript, call, event_of(transcript, tm_json_string(call, "id")));
}

static gboolean is_prompt(const TmJson *message) {
    return tm_json_equals(message, "role", "system") || tm_json_equals(message, "role", "user");
}

/* When the context is full, an agent may drop its earliest turns. `kept` is the first that stayed,
 * or NULL. The calls of a scorer are not the agent's. */
static void emit_trimmed_calls(const Transcript *transcript, const TmJson *events,
                               const TmJson *kept) {
    TM_JSON_EACH (event, events) {
        if (tm_text_starts(tm_json_text(event, "type"), "scorer")) return;
        const char *id =
            tm_json_equals(event, "event", "tool") ? tm_json_string(event, "id") : NULL;
        if (!id) continue;
        if (g_hash_table_contains(transcript->in_messages, id) ||
            tm_json_equals(kept, "tool_call_id", id))
            return;
        emit_inner_call(transcript, event);
    }
}

static void set_task(const Transcript *transcript, const TmJson *input) {
    const TmJson *content = input;
    TM_JSON_EACH (message, input)
        if (tm_json_equals(message, "role", "user")) content = tm_json_get(message, "content");
    TmReader *reader = transcript->reader;
    tm_set_string(reader, reader->started, "task",
                  tm_chat_text(reader->arena, resolved(transcript, content)).data);
}

void tm_inspect_emit_transcript(TmReader *reader, const TmJson *sample) {
    g_autoptr(GHashTable) attachments = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) events = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) in_messages = g_hash_table_new(g_str_hash, g_str_equal);
    TM_JSON_EACH (text, tm_json_any(sample, "attachments", "transcript.content"))
        if (text->key) g_hash_table_insert(attachments, (char *)text->key, (TmJson *)text);
    const TmJson *all_events = tm_json_any(sample, "events", "transcript.events");
    TM_JSON_EACH (event, all_events) {
        const char *id =
            tm_json_equals(event, "event", "tool") ? tm_json_string(event, "id") : NULL;
        if (id) g_hash_table_insert(events, (char *)id, (TmJson *)event);
    }
    const TmJson *messages = tm_json_get(sample, "messages");
    TM_JSON_EACH (message, messages)
        TM_JSON_EACH (call, tm_json_get(message, "tool_calls"))
            if (tm_json_string(call, "id"))
                g_hash_table_add(in_messages, (char *)tm_json_string(call, "id"));
    Transcript transcript = {reader, attachments, events, in_messages};
    set_task(&transcript, tm_json_get(sample, "input"));
    const TmJson *message = tm_json_first(messages);
    for (; is_prompt(message); message = message->next) emit_message(&transcript, message);
    emit_trimmed_calls(&transcript, all_events, message);
    for (; message; message = message->next) emit_message(&transcript, message);
}
