#include "runner/judge_form.h"

#include "base/config.h"

/* Each row is our word, and then what else it is called. */
typedef const char *const Synonyms[7];

static Synonyms keys[] = {
    {"criteria", "hard_criteria"},         {"result", "pass", "passed", "met", "verdict", "status"},
    {"decision", "verdict", "result"},     {"evidence", "quote"},
    {"text", "suggestion", "improvement"}, {"required_fix", "fix"},
    {"id", "criterion", "name"},           {NULL}};

static Synonyms choices[] = {{"pass", "true", "passed", "met", "approve"},
                             {"fail", "false", "failed", "not_met", "reject"},
                             {"low", "minor"},
                             {"high", "major"},
                             {"critical", "blocker"},
                             {NULL}};

static gboolean means(const Synonyms *table, const char *word, const char *ours) {
    for (; **table; table++)
        for (const char *const *other = *table; g_str_equal(**table, ours) && *other; other++)
            if (tm_config_same_key(word, *other)) return TRUE;
    return tm_config_same_key(word, ours);
}

static const TmJson *member_for(const TmJson *object, const char *key) {
    if (!tm_json_is(object, TM_JSON_OBJECT)) return NULL;
    if (tm_json_member(object, key)) return tm_json_member(object, key);
    TM_JSON_EACH (member, object)
        if (member->type != TM_JSON_NULL && means(keys, member->key, key)) return member;
    return tm_json_member(tm_json_member(object, "scores"), key);
}

/* The one that has this id; or, in a list of the right length, the one in its place. */
static const TmJson *element_for(const TmJson *list, const TmJson *properties, const char *id) {
    const TmJson *property = tm_json_first(properties), *in_place = NULL;
    TM_JSON_EACH (element, list) {
        const char *named = tm_json_string(member_for(element, "id"), NULL);
        if (named && tm_config_same_key(named, id)) return element;
        if (list->count != properties->count) continue;
        if (g_str_equal(property->key, id) && !(named && tm_config_get(properties, named)))
            in_place = element;
        property = property->next;
    }
    return in_place;
}

static const TmJson *string_node(TmArena *arena, const char *text) {
    TmJson *node = tm_json_new(arena, TM_JSON_STRING);
    node->as.string = tm_text(text);
    return node;
}

static const TmJson *fit_choice(TmArena *arena, const TmJson *allowed, const TmJson *value) {
    const char *said = tm_json_as_string(arena, value, NULL);
    said += *said == '[';
    const char *word = tm_arena_copy(arena, said, strcspn(said, "]"));
    TM_JSON_EACH (choice, allowed)
        if (means(choices, word, tm_json_string(choice, NULL))) return choice;
    return value;
}

static const TmJson *fit_quote(const TmJson *value) {
    if (value->type == TM_JSON_ARRAY) value = tm_json_first(value);
    return member_for(value, "evidence") ? member_for(value, "evidence") : value;
}

/* What may go unsaid of one criterion or finding. Without evidence a criterion is not met. */
static gboolean may_be_empty(const TmJson *properties, const char *key) {
    return !tm_json_has(properties, "overall") &&
           g_strv_contains((const char *[]){"evidence", "reason", "file", NULL}, key);
}

static const TmJson *fit_object(TmArena *arena, const TmJson *properties, const TmJson *value) {
    gboolean is_tagged = value->type == TM_JSON_STRING && tm_json_has(properties, "tag");
    if (value->type < TM_JSON_ARRAY && !is_tagged) return value;
    TmJson *fitted = tm_json_new(arena, TM_JSON_OBJECT);
    TM_JSON_EACH (property, properties) {
        const TmJson *part = is_tagged ? value
                             : value->type == TM_JSON_ARRAY
                                 ? element_for(value, properties, property->key)
                                 : member_for(value, property->key);
        part = tm_fit_reply(arena, property, part);
        if (!part && may_be_empty(properties, property->key)) part = string_node(arena, "");
        tm_json_add_node(arena, fitted, property->key, part);
    }
    return fitted;
}

static const TmJson *fit_list(TmArena *arena, const TmJson *items, const TmJson *value) {
    TmJson *fitted = tm_json_new(arena, TM_JSON_ARRAY);
    if (value->type == TM_JSON_OBJECT) return value;
    if (value->type != TM_JSON_ARRAY)
        tm_json_add_node(arena, fitted, NULL, tm_fit_reply(arena, items, value));
    TM_JSON_EACH (element, value)
        tm_json_add_node(arena, fitted, NULL, tm_fit_reply(arena, items, element));
    return fitted;
}

const TmJson *tm_fit_reply(TmArena *arena, const TmJson *schema, const TmJson *reply) {
    if (!reply || reply->type == TM_JSON_NULL) return NULL;
    if (tm_json_has(schema, "properties"))
        return fit_object(arena, tm_json_member(schema, "properties"), reply);
    if (tm_json_has(schema, "items"))
        return fit_list(arena, tm_json_member(schema, "items"), reply);
    if (tm_json_has(schema, "enum"))
        return fit_choice(arena, tm_json_member(schema, "enum"), reply);
    return tm_json_equals(schema, "type", "string") ? fit_quote(reply) : reply;
}
