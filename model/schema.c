#include "model/schema.h"

#include "base/error.h"
#include "base/json_parse.h"

TmText tm_reply_words(TmText reply) {
    static const char closing[] = "</think>";
    reply = tm_text_trim(reply);
    /* Some chat templates write the opening tag themselves. No JSON holds a line that starts so. */
    const char *end =
        tm_text_find(reply, tm_text_starts(reply, "<think>") ? closing : "\n</think>");
    if (!end) return reply;
    end += (*end == '\n') + strlen(closing);
    return tm_text_trim(tm_text_of(end, reply.data + reply.length - end));
}

/* From the first fence to the last, so that two blocks are no JSON at all. */
static TmText within_fence(TmText reply) {
    const char *start = tm_text_find(reply, "```"), *end = reply.data + reply.length;
    if (!start) return reply;
    while (start < end && (*start == '`' || g_ascii_isalpha(*start))) start++;
    const char *close = g_strrstr_len(start, end - start, "```");
    while (close && close > start && close[-1] == '`') close--;
    return tm_text_of(start, close ? close - start : 0);
}

/* From the first line that starts with a brace to the last brace, if that ends its line. */
static TmText between_remarks(TmText reply) {
    const char *start = tm_text_starts(reply, "{") ? reply.data : tm_text_find(reply, "\n{");
    const char *end = reply.data + reply.length;
    const char *close = start ? memrchr(start, '}', end - start) : NULL;
    if (!close || (++close < end && *close != '\n' && *close != '\r')) return reply;
    return tm_text_of(start, close - start);
}

TmJson *tm_reply_json(TmArena *arena, TmText reply) {
    reply = tm_reply_words(reply);
    if (!reply.length) return NULL;
    TmJson *json = tm_json_read(arena, between_remarks(reply));
    if (!json && !tm_text_starts(reply, "{")) json = tm_json_read(arena, within_fence(reply));
    return tm_json_is(json, TM_JSON_OBJECT) ? json : NULL;
}

static const char *type_of(const TmJson *value) {
    static const char *const names[] = {"null",   "boolean", "number", "number",
                                        "string", "array",   "object"};
    return names[value->type];
}

static gboolean is_listed(const TmJson *choices, const TmJson *value) {
    TM_JSON_EACH (choice, choices)
        if (tm_json_equals(value, NULL, tm_json_string(choice, NULL))) return TRUE;
    return !choices;
}

static gboolean check(const TmJson *schema, const TmJson *value, const char *place,
                      GError **error) {
    if (!tm_json_equals(schema, "type", type_of(value)))
        return tm_fail(error, TM_ERROR_PARSE, "%s is not of type %s", place,
                       tm_json_string(schema, "type"));
    if (!is_listed(tm_json_member(schema, "enum"), value))
        return tm_fail(error, TM_ERROR_PARSE, "%s is none of the values allowed", place);
    double least = tm_json_real(schema, "minimum"), most = tm_json_real(schema, "maximum");
    if (tm_json_real(value, NULL) < least || tm_json_real(value, NULL) > most)
        return tm_fail(error, TM_ERROR_PARSE, "%s is not from %g to %g", place, least, most);
    TM_JSON_EACH (name, tm_json_member(schema, "required"))
        if (!tm_json_member(value, tm_json_string(name, NULL)))
            return tm_fail(error, TM_ERROR_PARSE, "%s lacks %s", place, tm_json_string(name, NULL));
    TM_JSON_EACH (child, value) {
        const TmJson *part = child->key
                                 ? tm_json_member(tm_json_member(schema, "properties"), child->key)
                                 : tm_json_member(schema, "items");
        if (!part) continue;
        g_autofree char *inner = g_strconcat(place, child->key ? "." : "[]", child->key, NULL);
        if (!check(part, child, inner, error)) return FALSE;
    }
    return TRUE;
}

gboolean tm_schema_check(const TmJson *schema, const TmJson *value, GError **error) {
    return check(schema, value, "reply", error);
}

void tm_schema_close(TmArena *arena, TmJson *schema) {
    const TmJson *items = tm_json_member(schema, "items");
    if (items) tm_schema_close(arena, (TmJson *)items);
    if (!tm_json_equals(schema, "type", "object")) return;
    TmJson *required = tm_json_add(arena, schema, "required", TM_JSON_ARRAY);
    tm_json_add_boolean(arena, schema, "additionalProperties", FALSE);
    TM_JSON_EACH (property, tm_json_member(schema, "properties")) {
        tm_json_add_string(arena, required, NULL, property->key);
        tm_schema_close(arena, (TmJson *)property);
    }
}
