/* Finds a model call's messages. Each generation of each convention keeps them elsewhere. */
#include "ingest/readers/otel.h"

enum { INPUT, OUTPUT, MOST_KEY_PARTS = 12 };

static const TmJson *decoded(TmArena *arena, const TmJson *value) {
    return tm_json_is(value, TM_JSON_STRING) ? tm_json_read(arena, value->as.string) : value;
}

/* Shorter first puts numbers in order, whatever order the attributes came in. */
static int compare_keys(TmText a, TmText b) {
    return a.length != b.length ? (a.length > b.length) - (a.length < b.length)
                                : memcmp(a.data, b.data, a.length);
}

static TmJson *child_named(TmArena *arena, TmJson *parent, TmText key) {
    TmJson **link = &parent->as.children.first, *last = parent->as.children.last;
    if (last && compare_keys(tm_json_key(last), key) == 0) return last;
    if (last && compare_keys(tm_json_key(last), key) < 0) link = &last->next;
    while (*link && compare_keys(tm_json_key(*link), key) < 0) link = &(*link)->next;
    if (*link && compare_keys(tm_json_key(*link), key) == 0) return *link;
    TmJson *child = tm_json_new(arena, TM_JSON_OBJECT);
    child->key = tm_arena_copy(arena, key.data, key.length);
    child->key_length = key.length;
    child->next = *link;
    *link = child;
    if (!child->next) parent->as.children.last = child;
    parent->count++;
    return child;
}

static void insert(TmArena *arena, TmJson *node, const char *path, const TmJson *value) {
    for (int parts = 0; path; parts++) {
        if (node->type != TM_JSON_OBJECT || parts == MOST_KEY_PARTS) return;
        const char *end = strchrnul(path, '.');
        node = child_named(arena, node, tm_text_of(path, end - path));
        path = *end ? end + 1 : NULL;
    }
    /* Only plain values, so that no later path leads into the parser's own tree. */
    if (node->count || value->type >= TM_JSON_ARRAY) return;
    node->type = value->type;
    node->as = value->as;
}

/* Attributes such as PREFIX.0.role, as a list. NULL if there is none. */
static const TmJson *unflattened(TmArena *arena, const TmJson *attributes, const char *prefix) {
    TmJson *list = tm_json_new(arena, TM_JSON_OBJECT);
    TM_JSON_EACH (attribute, attributes)
        if (tm_text_starts(tm_json_key(attribute), prefix) &&
            g_ascii_isdigit(attribute->key[strlen(prefix)]))
            insert(arena, list, attribute->key + strlen(prefix), attribute);
    return list->count ? list : NULL;
}

static const TmJson *listed(TmArena *arena, const TmJson *message) {
    if (!message || message->type == TM_JSON_ARRAY) return message;
    TmJson *list = tm_json_new(arena, TM_JSON_ARRAY);
    tm_json_add_node(arena, list, NULL, message);
    return list;
}

static const TmJson *in_attributes(TmArena *arena, const TmJson *attributes, int side) {
    static const struct {
        const char *name, *path;
    } whole[][3] = {[INPUT] = {{"gen_ai.input.messages", NULL},
                               {"gen_ai.prompt", NULL},
                               {"gcp.vertex.agent.llm_request", "contents"}},
                    [OUTPUT] = {{"gen_ai.output.messages", NULL},
                                {"gen_ai.completion", NULL},
                                {"gcp.vertex.agent.llm_response", "content"}}};
    static const char *const flat[][2] = {
        [INPUT] = {"llm.input_messages.", "gen_ai.prompt."},
        [OUTPUT] = {"llm.output_messages.", "gen_ai.completion."}};
    const TmJson *found = NULL;
    for (gsize i = 0; !found && i < G_N_ELEMENTS(flat[side]); i++)
        found = unflattened(arena, attributes, flat[side][i]);
    for (gsize i = 0; !found && i < G_N_ELEMENTS(whole[side]); i++) {
        const TmJson *value = tm_json_member(attributes, whole[side][i].name);
        const TmJson *tree = decoded(arena, value);
        /* What is no JSON is plain text, unless a limit on length cut it: that may hold anything.
         */
        if (!tree && !tm_text_starts(tm_json_text(value, NULL), "[")) tree = value;
        found = listed(arena, tm_json_get(tree, whole[side][i].path));
    }
    return found;
}

/* Up to version 1.36 each message was an event, such as gen_ai.user.message or gen_ai.choice. */
static void add_message_event(TmArena *arena, TmJson *messages, const char *role,
                              const TmJson *attributes) {
    const TmJson *body = decoded(arena, tm_json_member(attributes, "gen_ai.event.content"));
    TmJson *named = tm_json_new(arena, TM_JSON_OBJECT);
    if (!body) body = attributes;
    const TmJson *inner = tm_json_member(body, "message"),
                 *content = tm_json_member(body, "content");
    if (tm_json_is(decoded(arena, inner), TM_JSON_OBJECT))
        body = decoded(arena, inner);
    else if (inner)
        content = inner;
    const TmJson *parts = decoded(arena, content);
    tm_json_add_node(arena, named, "content", tm_json_is(parts, TM_JSON_ARRAY) ? parts : content);
    tm_json_add_string(arena, named, "role", role);
    tm_json_link(messages, tm_json_overlay(arena, body, named));
}

const TmJson *tm_span_messages(const TmRawSpan *raw, gboolean output, TmArena *scratch) {
    static const struct {
        const char *event, *role;
        int side;
    } events[] = {{"gen_ai.user.message", "user", INPUT},
                  {"gen_ai.assistant.message", "assistant", INPUT},
                  {"gen_ai.tool.message", "tool", INPUT},
                  {"gen_ai.choice", "assistant", OUTPUT}};
    int side = output ? OUTPUT : INPUT;
    const TmJson *found = in_attributes(scratch, raw->attributes, side);
    TmJson *messages = tm_json_new(scratch, TM_JSON_ARRAY);
    for (const TmJson *event = tm_json_first(raw->events); event && !found; event = event->next) {
        const TmJson *attributes = tm_json_member(event, "attributes");
        found = in_attributes(scratch, attributes, side);
        for (gsize i = 0; i < G_N_ELEMENTS(events); i++)
            if (events[i].side == side && tm_json_equals(event, "name", events[i].event))
                add_message_event(scratch, messages, events[i].role, attributes);
    }
    return found ? found : messages;
}
