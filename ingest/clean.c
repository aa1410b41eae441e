#include "ingest/clean.h"

#include "mine/fact.h"

enum {
    TEXT_CHARACTERS = 2000,
    FAILURE_CHARACTERS = 12000,
    DIFF_CHARACTERS = 40000,
    OWN_ROW_FROM_BYTES = 96, /* a shorter text is cheaper where it is */
};

struct TmCleaner {
    TmRedactor *redactor;
    const TmRules *rules;
    TmArena *arena;
    GString *scratch;
    gboolean has_long_text; /* of the event at hand */
};

TmCleaner *tm_cleaner_new(const TmSecretRules *secrets, const TmRules *rules) {
    TmCleaner *cleaner = g_new(TmCleaner, 1);
    *cleaner =
        (TmCleaner){tm_redactor_new(secrets), rules, tm_arena_new(), g_string_new(NULL), FALSE};
    return cleaner;
}

void tm_cleaner_free(TmCleaner *cleaner) {
    if (!cleaner) return;
    tm_redactor_free(cleaner->redactor);
    tm_arena_free(cleaner->arena);
    g_string_free(cleaner->scratch, TRUE);
    g_free(cleaner);
}

static TmText kept(TmCleaner *cleaner, TmText text) {
    return tm_text_of(tm_arena_copy(cleaner->arena, text.data, text.length), text.length);
}

/* SQLite's JSON functions cut text at NUL, so it is stored as its picture, U+2400. */
static TmText without_nul(TmCleaner *cleaner, TmText text) {
    if (G_LIKELY(!memchr(text.data, '\0', text.length))) return text;
    g_autoptr(GString) shown = g_string_new(NULL);
    for (gsize at = 0; at < text.length; at++)
        if (text.data[at])
            g_string_append_c(shown, text.data[at]);
        else
            g_string_append(shown, "␀");
    return kept(cleaner, tm_text_in(shown));
}

/* `name` is what the text is called, if that may make it a secret. */
static TmText redacted(TmCleaner *cleaner, TmText name, TmText text) {
    TmText clean = name.data ? tm_redact_named(cleaner->redactor, name, text)
                             : tm_redact(cleaner->redactor, text);
    return without_nul(cleaner, clean.data == text.data ? text : kept(cleaner, clean));
}

static TmText if_suspected(TmCleaner *cleaner, TmText name) {
    return name.data && tm_redactor_suspects_name(cleaner->redactor, name) ? name : tm_text(NULL);
}

static gboolean is_environment(const TmJson *member) {
    TmText key = tm_json_key(member);
    return member->type >= TM_JSON_ARRAY &&
           (tm_text_is(key, "env") || tm_text_is(key, "environ") ||
            tm_text_is(key, "environment") || tm_text_is(key, "env_vars"));
}

static gboolean names_reasoning(TmText name) {
    return tm_text_is(name, "reasoning") || tm_text_is(name, "reasoning_content") ||
           tm_text_is(name, "thinking") || tm_text_is(name, "thinking_blocks");
}

static TmJson *clean_node(TmCleaner *cleaner, const TmJson *node, TmText name);

/* The names of variables stay, whether as keys, as NAME=value, or as {name, value}. */
static TmJson *clean_environment(TmCleaner *cleaner, const TmJson *node, gboolean is_name) {
    if (node->type == TM_JSON_NULL || is_name) return clean_node(cleaner, node, tm_text(NULL));
    TmJson *clean = tm_json_new(cleaner->arena, MAX(node->type, TM_JSON_STRING));
    if (clean->type == TM_JSON_STRING) {
        TmText text = node->key ? tm_text(NULL) : tm_json_text(node, NULL);
        const char *equals = tm_text_find(text, "=");
        if (text.data && !equals) return clean_node(cleaner, node, tm_text(NULL));
        TmText name =
            redacted(cleaner, tm_text(NULL),
                     tm_text_of(equals ? text.data : "", equals ? equals - text.data : 0));
        clean->as.string = tm_text(tm_arena_printf(cleaner->arena, "%.*s%s[REDACTED:env]",
                                                   (int)name.length, name.data, equals ? "=" : ""));
    }
    TM_JSON_EACH (child, node) {
        TmJson *value =
            clean_environment(cleaner, child, !node->key && tm_text_is(tm_json_key(child), "name"));
        if (child->key) {
            TmText key = redacted(cleaner, tm_text(NULL), tm_json_key(child));
            value->key = key.data, value->key_length = key.length;
        }
        tm_json_link(clean, value);
    }
    return clean;
}

/* A `value` is called what its sibling `name` or `key` says, or else what its parent is. */
static TmText name_of_member(TmCleaner *cleaner, const TmJson *object, const TmJson *member,
                             TmText parent_name) {
    if (!tm_text_is(tm_json_key(member), "value"))
        return if_suspected(cleaner, tm_json_key(member));
    TmText name = tm_json_text(object, "name");
    if (!name.data) name = tm_json_text(object, "key");
    return name.data ? if_suspected(cleaner, name) : parent_name;
}

static void clean_members(TmCleaner *cleaner, const TmJson *object, TmText name, TmJson *clean) {
    TM_JSON_EACH (member, object) {
        TmJson *value =
            is_environment(member)
                ? clean_environment(cleaner, member, FALSE)
                : clean_node(cleaner, member, name_of_member(cleaner, object, member, name));
        TmText key = redacted(cleaner, tm_text(NULL), tm_json_key(member));
        /* Two keys that were both secrets must not become one. */
        if (key.data != member->key && tm_json_has(clean, key.data))
            key = tm_text(tm_arena_printf(cleaner->arena, "%s#%u", key.data, clean->count));
        value->key = key.data, value->key_length = key.length;
        tm_json_link(clean, value);
    }
}

/* An element is called what its list is, or by the word before it: ["--token", "..."]. */
static void clean_elements(TmCleaner *cleaner, const TmJson *array, TmText name, TmJson *clean) {
    TmText flag = {0};
    TM_JSON_EACH (element, array) {
        tm_json_link(clean, clean_node(cleaner, element, flag.data ? flag : name));
        flag = tm_json_text(element, NULL);
        gboolean names_next =
            tm_text_starts(flag, "-") ? !tm_text_find(flag, "=") : array->count == 2;
        flag = names_next ? if_suspected(cleaner, flag) : tm_text(NULL);
    }
}

static TmJson *clean_node(TmCleaner *cleaner, const TmJson *node, TmText name) {
    TmJson *clean = tm_json_new(cleaner->arena, node->type);
    if (node->type == TM_JSON_OBJECT) {
        clean_members(cleaner, node, name, clean);
    } else if (node->type == TM_JSON_ARRAY) {
        clean_elements(cleaner, node, name, clean);
    } else if (node->type == TM_JSON_STRING) {
        clean->as.string = redacted(cleaner, name, node->as.string);
        cleaner->has_long_text |= clean->as.string.length > TEXT_CHARACTERS;
    } else {
        clean->as = node->as;
        if (node->type != TM_JSON_INTEGER || !name.data) return clean;
        TmText digits = tm_text(tm_json_as_string(cleaner->arena, node, NULL));
        TmText hidden = redacted(cleaner, name, digits);
        if (hidden.data != digits.data) clean->type = TM_JSON_STRING, clean->as.string = hidden;
    }
    return clean;
}

/* A text within a cut mark's length of the limit stays whole, so an excerpt is never cut again. */
static TmText head_and_tail(TmCleaner *cleaner, TmText text, gsize characters) {
    if (text.length <= characters + TM_CUT_MARK_MAX_CHARACTERS) return text;
    TmText head = tm_text_head(text, characters / 2), tail = tm_text_tail(text, characters / 2);
    if (head.length + tail.length >= text.length) return text;
    TmText middle = tm_text_of(head.data + head.length, text.length - head.length - tail.length);
    if (tm_text_head(middle, TM_CUT_MARK_MAX_CHARACTERS).length == middle.length) return text;
    GString *out = g_string_truncate(cleaner->scratch, 0);
    g_string_append_len(out, head.data, (gssize)head.length);
    tm_append_cut_mark(out, middle.length);
    g_string_append_len(out, tail.data, (gssize)tail.length);
    return kept(cleaner, tm_text_in(out));
}

static void cut_texts(TmCleaner *cleaner, TmJson *node, gsize characters) {
    if (node->type == TM_JSON_STRING)
        node->as.string = head_and_tail(cleaner, node->as.string, characters);
    TM_JSON_EACH (child, node) cut_texts(cleaner, (TmJson *)child, characters);
}

static void cut_to_excerpts(TmCleaner *cleaner, const TmCleanEvent *clean) {
    const char *main_field = tm_event_text_field(clean->event.type);
    TM_JSON_EACH (each, clean->event.payload) {
        TmJson *member = (TmJson *)each;
        TmText key = tm_json_key(member), text = tm_json_text(member, NULL);
        if (clean->shows_failure && main_field && text.data && tm_text_is(key, main_field)) {
            if (tm_text_head(text, FAILURE_CHARACTERS).length == text.length) continue;
            tm_failure_excerpt(cleaner->rules->fingerprints, text, FAILURE_CHARACTERS,
                               g_string_truncate(cleaner->scratch, 0));
            member->as.string = kept(cleaner, tm_text_in(cleaner->scratch));
        } else {
            gboolean is_diff =
                clean->event.type == TM_EVENT_RUN_FINISHED && tm_text_is(key, "diff");
            cut_texts(cleaner, member, is_diff ? DIFF_CHARACTERS : TEXT_CHARACTERS);
        }
    }
}

/* The event stays, so that none is lost, but without the model's private words. */
static const TmJson *without_reasoning(TmCleaner *cleaner, const TmEvent *event) {
    if (event->type != TM_EVENT_MESSAGE && event->type != TM_EVENT_OTHER &&
        event->type != TM_EVENT_TOOL_REQUESTED && event->type != TM_EVENT_PLAN_CREATED)
        return event->payload;
    gboolean all = event->type == TM_EVENT_OTHER && names_reasoning(tm_text(event->other_type));
    gboolean some = FALSE;
    TM_JSON_EACH (member, event->payload) {
        some |= names_reasoning(tm_json_key(member));
        all |=
            tm_text_is(tm_json_key(member), "role") && names_reasoning(tm_json_text(member, NULL));
    }
    if (!all && !some) return event->payload;
    TmJson *rest = tm_json_new(cleaner->arena, TM_JSON_OBJECT);
    TM_JSON_EACH (member, event->payload) {
        TmText key = tm_json_key(member);
        if (member->type < TM_JSON_STRING || tm_text_is(key, "role") ||
            !(all || names_reasoning(key)))
            tm_json_add_node(cleaner->arena, rest, member->key, member);
    }
    return rest;
}

void tm_clean_event(TmCleaner *cleaner, const TmEvent *event, TmKeep keep, TmCleanEvent *clean) {
    tm_arena_reset(cleaner->arena);
    gint64 count_before = tm_redactor_count(cleaner->redactor);
    cleaner->has_long_text = FALSE;
    clean->event = *event;
    clean->event.other_type =
        event->type == TM_EVENT_OTHER ? tm_clean_string(cleaner, event->other_type) : NULL;
    clean->event.payload = clean_node(cleaner, without_reasoning(cleaner, event), tm_text(NULL));
    clean->redactions = tm_redactor_count(cleaner->redactor) - count_before;
    guint64 hash = tm_hash(tm_text(tm_event_type_name(&clean->event)),
                           tm_json_hash(clean->event.payload) + (guint64)event->timestamp_ms);
    clean->digest = MAX(hash >> 33, 1);
    clean->shows_failure = tm_event_shows_failure(cleaner->rules, &clean->event);
    if (keep == TM_KEEP_EXCERPTS && !event->is_excerpt && cleaner->has_long_text)
        cut_to_excerpts(cleaner, clean);
}

const TmJson *tm_clean_json(TmCleaner *cleaner, const TmJson *node) {
    return node ? clean_node(cleaner, node, tm_text(NULL)) : NULL;
}

const char *tm_clean_string(TmCleaner *cleaner, const char *string) {
    return string ? redacted(cleaner, tm_text(NULL), tm_text(string)).data : NULL;
}

const char *tm_clean_id(TmCleaner *cleaner, const char *id) {
    const char *clean = tm_clean_string(cleaner, id);
    if (clean == id) return id;
    return tm_arena_printf(cleaner->arena, "%s-%012" G_GINT64_MODIFIER "x", clean,
                           tm_hash(tm_text(id), 0) >> 16);
}

void tm_cleaner_reset(TmCleaner *cleaner) {
    tm_arena_reset(cleaner->arena);
}

gint64 tm_cleaner_redactions(const TmCleaner *cleaner) {
    return tm_redactor_count(cleaner->redactor);
}

void tm_split_event(const TmEvent *event, GString *payload, TmText *text) {
    const char *field = tm_event_text_field(event->type);
    const TmJson *main = field ? tm_json_member(event->payload, field) : NULL;
    if (tm_json_text(main, NULL).length < OWN_ROW_FROM_BYTES) main = NULL;
    *text = tm_json_text(main, NULL);
    tm_json_write_object(payload, event->payload, main);
}
