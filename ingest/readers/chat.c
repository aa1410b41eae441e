#include "ingest/readers/chat.h"

const TmJson *tm_json_any_of(const TmJson *node, const char *const *paths) {
    const TmJson *found = NULL;
    while (*paths && !found) found = tm_json_get(node, *paths++);
    return found;
}

static TmText text_of_part(TmArena *arena, const TmJson *part) {
    static const char *const private_types[] = {"reasoning",    "reasoning_text",    "thinking",
                                                "summary_text", "redacted_thinking", NULL};
    static const char *const media_types[] = {"image",       "image_url", "input_image", "audio",
                                              "input_audio", "video",     "document",    "file",
                                              "input_file",  NULL};
    if (!tm_json_is(part, TM_JSON_OBJECT)) return tm_json_text(part, NULL);
    const char *type = tm_json_string(part, "type");
    if (tm_json_true(part, "thought") || (type && g_strv_contains(private_types, type)))
        return tm_text(NULL);
    if (type && g_strv_contains(media_types, type))
        return tm_text(tm_arena_printf(arena, "[%s]", type));
    return tm_json_text(tm_json_any(part, "text", "refusal"), NULL);
}

TmText tm_chat_text(TmArena *arena, const TmJson *content) {
    if (!tm_json_is(content, TM_JSON_ARRAY)) return text_of_part(arena, content);
    if (content->count == 1) return text_of_part(arena, tm_json_first(content));
    g_autoptr(GString) joined = g_string_new(NULL);
    TM_JSON_EACH (part, content) {
        TmText text = text_of_part(arena, part);
        if (text.length && joined->len) g_string_append_c(joined, '\n');
        if (text.length) g_string_append_len(joined, text.data, (gssize)text.length);
    }
    if (!joined->len) return tm_text(NULL);
    return tm_text_of(tm_arena_copy(arena, joined->str, joined->len), joined->len);
}

/* Open models write their reasoning into the reply itself. */
static TmText without_thinking(TmText text) {
    if (!tm_text_starts(tm_text_trim(text), "<think>")) return text;
    return tm_text_trim(tm_text_after(text, "</think>"));
}

void tm_chat_emit_text(TmReader *reader, gint64 time_ms, const char *role, const TmJson *content) {
    if (!g_strcmp0(role, "system") || !g_strcmp0(role, "developer")) return;
    tm_emit_message(reader, time_ms, role, without_thinking(tm_chat_text(reader->arena, content)));
}

void tm_chat_emit_call(TmReader *reader, gint64 time_ms, const TmJson *call) {
    const TmJson *id = tm_json_any(call, "call_id", "tool_call_id", "id");
    const TmJson *tool = tm_json_any(call, "function.name", "name", "function_name", "function");
    tm_emit_call(reader, time_ms, tm_json_as_string(reader->arena, id, NULL),
                 tm_json_string(tool, NULL),
                 tm_json_any(call, "function.arguments", "arguments", "input"));
}

gboolean tm_chat_result(TmReader *reader, const TmJson *message, TmToolResult *result) {
    const char *type = tm_json_string(message, "type");
    if (!tm_json_equals(message, "role", "tool") && !tm_json_equals(message, "role", "function") &&
        !(type && g_str_has_suffix(type, "_call_output")))
        return FALSE;
    const TmJson *id = tm_json_any(message, "tool_call_id", "call_id", "tool_call_ids.0", "id");
    result->call_id = tm_json_as_string(reader->arena, id, NULL);
    result->tool = tm_json_string(message, "name");
    result->output = tm_chat_text(reader->arena, tm_json_any(message, "content", "output"));
    result->is_error = tm_json_true(message, "is_error") || tm_json_true(message, "error");
    return TRUE;
}

guint tm_chat_emit(TmReader *reader, gint64 time_ms, const TmJson *message) {
    TmToolResult result = TM_TOOL_RESULT;
    result.time_ms = time_ms;
    if (tm_chat_result(reader, message, &result)) return tm_emit_result(reader, &result), 0;
    if (tm_json_equals(message, "type", "function_call") ||
        tm_json_equals(message, "type", "custom_tool_call"))
        return tm_chat_emit_call(reader, time_ms, message), 1;
    guint calls = 0;
    TM_JSON_EACH (item, tm_json_get(message, "output"))
        calls += tm_chat_emit(reader, time_ms, item);
    const char *role = tm_json_string(message, "role");
    if (role) tm_chat_emit_text(reader, time_ms, role, tm_json_get(message, "content"));
    TM_JSON_EACH (call, tm_json_get(message, "tool_calls")) {
        tm_chat_emit_call(reader, time_ms, call);
        calls++;
    }
    const TmJson *only_call = calls ? NULL : tm_json_get(message, "function_call");
    if (only_call) tm_chat_emit_call(reader, time_ms, only_call);
    return calls + (only_call != NULL);
}

TmUsage tm_chat_usage(const TmJson *usage) {
    double input = tm_json_real(usage, "prompt_tokens");
    if (isnan(input))
        input = tm_json_real(usage, "input_tokens") +
                fmax(tm_json_real(usage, "cache_read_input_tokens"), 0) +
                fmax(tm_json_real(usage, "cache_creation_input_tokens"), 0);
    const TmJson *cached = tm_json_any(
        usage, "prompt_tokens_details.cached_tokens", "input_tokens_details.cached_tokens",
        "cache_read_input_tokens", "cache_read_tokens", "cached_tokens", "prompt_cache_hit_tokens");
    const TmJson *output = tm_json_any(usage, "completion_tokens", "output_tokens");
    return (TmUsage){input, tm_json_real(cached, NULL), tm_json_real(output, NULL), NAN};
}

void tm_add_totals(TmReader *reader, TmUsage usage) {
    tm_add_total(reader, "input_tokens", usage.input);
    tm_add_total(reader, "cached_tokens", usage.cached);
    tm_add_total(reader, "output_tokens", usage.output);
    tm_add_total(reader, "cost_usd", usage.cost_usd);
}

void tm_chat_add_usage(TmReader *reader, const TmJson *usage) {
    tm_add_totals(reader, tm_chat_usage(usage));
}
