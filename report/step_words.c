#include "report/step_words.h"

static const char *field(TmArena *arena, const TmJson *payload, const char *name,
                         const char *otherwise) {
    const char *text = tm_json_as_string(arena, payload, name);
    return text ? text : otherwise;
}

/* The elements of a list, or the members of an object as "name: value", with `between` them. */
static void append_items(GString *out, TmArena *arena, const TmJson *node, const char *between) {
    if (!tm_json_first(node) && !tm_json_is(node, TM_JSON_OBJECT) &&
        !tm_json_is(node, TM_JSON_ARRAY))
        g_string_append(out, field(arena, node, NULL, ""));
    TM_JSON_EACH (item, node) {
        if (item != tm_json_first(node)) g_string_append(out, between);
        if (node->type == TM_JSON_OBJECT) g_string_append_printf(out, "%s: ", item->key);
        g_string_append(out, field(arena, item, NULL, "null"));
    }
}

static const char *items(TmArena *arena, const TmJson *node, const char *between) {
    g_autoptr(GString) out = g_string_new(NULL);
    append_items(out, arena, node, between);
    return tm_arena_strdup(arena, out->str);
}

/* The argument that says most about a call comes first and bare; the others follow by name. */
static const char *call_words(TmArena *arena, const TmJson *input) {
    static const char *const telling[] = {"command", "cmd",     "keystrokes", "code", "file_path",
                                          "path",    "pattern", "query",      "url"};
    if (!tm_json_is(input, TM_JSON_OBJECT)) return items(arena, input, " ");
    const TmJson *lead = input->count == 1 ? tm_json_first(input) : NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(telling) && !lead; i++)
        lead = tm_json_member(input, telling[i]);
    g_autoptr(GString) out = g_string_new(NULL);
    append_items(out, arena, lead, " ");
    TM_JSON_EACH (member, input)
        if (member != lead)
            g_string_append_printf(out, "%s%s: %s", out->len ? "\n" : "", member->key,
                                   field(arena, member, NULL, "null"));
    return tm_arena_strdup(arena, out->str);
}

static const char *with_detail(TmArena *arena, const char *words, const TmJson *payload,
                               const char *name) {
    const char *detail = field(arena, payload, name, NULL);
    return detail ? tm_arena_printf(arena, "%s (%s: %s)", words, name, detail) : words;
}

static const char *file_words(TmArena *arena, const TmJson *payload) {
    const char *path = field(arena, payload, "path", "a file");
    if (!tm_json_get(payload, "added") && !tm_json_get(payload, "removed")) return path;
    return tm_arena_printf(arena, "%s (+%s -%s)", path, field(arena, payload, "added", "?"),
                           field(arena, payload, "removed", "?"));
}

static const char *check_words(TmArena *arena, const TmJson *payload, const char *verb) {
    const char *check = field(arena, payload, "check", "verification");
    return with_detail(arena, tm_arena_printf(arena, "%s %s", check, verb), payload, "gate");
}

static TmText review_words(TmArena *arena, const TmJson *payload) {
    static const char *const parts[] = {"scores", "findings", "residual_risks", "improvements"};
    g_autoptr(GString) out = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        const TmJson *part = tm_json_member(payload, parts[i]);
        if (!tm_json_first(part)) continue;
        g_string_append_printf(out, "%s%s:\n- ", out->len ? "\n" : "", parts[i]);
        append_items(out, arena, part, "\n- ");
    }
    return tm_text(out->len ? tm_arena_strdup(arena, out->str) : NULL);
}

static const char *headline_of(const TmEvent *event, TmArena *arena) {
    const TmJson *payload = event->payload;
    switch (event->type) {
    case TM_EVENT_RUN_STARTED: return field(arena, payload, "task", "");
    case TM_EVENT_CONTEXT_LOADED:
        return with_detail(arena, field(arena, payload, "name", ""), payload, "tokens");
    case TM_EVENT_PLAN_CREATED: return items(arena, tm_json_member(payload, "steps"), ";\n");
    case TM_EVENT_MESSAGE: return field(arena, payload, "text", "");
    case TM_EVENT_TOOL_REQUESTED: return call_words(arena, tm_json_member(payload, "input"));
    case TM_EVENT_POLICY_DENIED:
    case TM_EVENT_TOOL_COMPLETED: return "(the request was not recorded)";
    case TM_EVENT_FILE_CHANGED: return file_words(arena, payload);
    case TM_EVENT_VERIFICATION_STARTED: return check_words(arena, payload, "started");
    case TM_EVENT_VERIFICATION_PASSED: return check_words(arena, payload, "passed");
    case TM_EVENT_VERIFICATION_FAILED: return check_words(arena, payload, "failed");
    case TM_EVENT_SEMANTIC_REVIEWED:
        return with_detail(arena, field(arena, payload, "decision", "no decision"), payload,
                           "judge");
    case TM_EVENT_HUMAN_INTERVENED:
        return with_detail(arena, field(arena, payload, "reason", ""), payload, "minutes");
    case TM_EVENT_RUN_FINISHED:
        return with_detail(arena, field(arena, payload, "outcome", "finished"), payload, "score");
    default: return items(arena, payload, "\n");
    }
}

void tm_step_describe_result(TmStep *step, const TmEvent *result, TmArena *arena) {
    const char *text_field = tm_event_text_field(result->type);
    step->result_sequence = result->sequence;
    step->exit_code = tm_json_integer(result->payload, "exit_code");
    step->duration_ms = tm_json_integer(result->payload, "duration_ms");
    step->body = tm_text(field(arena, result->payload, text_field, NULL));
}

void tm_step_describe(TmStep *step, TmArena *arena) {
    static const struct {
        const char *actor, *actor_field;
        gboolean is_result;
    } types[TM_EVENT_TYPES] = {[TM_EVENT_RUN_STARTED] = {"start", NULL, FALSE},
                               [TM_EVENT_CONTEXT_LOADED] = {"context", NULL, FALSE},
                               [TM_EVENT_PLAN_CREATED] = {"plan", NULL, FALSE},
                               [TM_EVENT_MESSAGE] = {"message", "role", FALSE},
                               [TM_EVENT_TOOL_REQUESTED] = {"tool", "tool", FALSE},
                               [TM_EVENT_POLICY_DENIED] = {"denied", "tool", TRUE},
                               [TM_EVENT_TOOL_COMPLETED] = {"tool", "tool", TRUE},
                               [TM_EVENT_FILE_CHANGED] = {"changed", NULL, FALSE},
                               [TM_EVENT_VERIFICATION_STARTED] = {"check", NULL, FALSE},
                               [TM_EVENT_VERIFICATION_PASSED] = {"check", NULL, TRUE},
                               [TM_EVENT_VERIFICATION_FAILED] = {"check", NULL, TRUE},
                               [TM_EVENT_SEMANTIC_REVIEWED] = {"review", NULL, FALSE},
                               [TM_EVENT_HUMAN_INTERVENED] = {"person", NULL, FALSE},
                               [TM_EVENT_RUN_FINISHED] = {"end", NULL, TRUE}};
    const TmEvent *event = step->event;
    step->actor = event->type == TM_EVENT_OTHER ? event->other_type : types[event->type].actor;
    if (types[event->type].actor_field)
        step->actor = field(arena, event->payload, types[event->type].actor_field, step->actor);
    step->headline = tm_text_trim(tm_text(headline_of(event, arena)));
    if (types[event->type].is_result) tm_step_describe_result(step, event, arena);
    if (event->type == TM_EVENT_SEMANTIC_REVIEWED) step->body = review_words(arena, event->payload);
    step->failed = event->type == TM_EVENT_VERIFICATION_FAILED;
}
