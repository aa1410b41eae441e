#include "ingest/clean.h"

#include "mine/fact.h"

enum {
    TEXT_CHARACTERS = 2000,
    FAILURE_CHARACTERS = 12000,
    DIFF_CHARACTERS = 40000,
    OWN_ROW_FROM_BYTES = 96, /* a shorter text is cheaper where it is */
    REMEMBERED_TEXTS = 1 << 13,
    REMEMBERED_KEYS = 1 << 10,
};

struct TmCleaner {
    TmRedactor *redactor;
    const TmRules *rules;
    TmArena *arena;
    GString *scratch;
    gboolean has_long_text; /* of the event at hand */
    guint64 hash;           /* of the text or the node that was cleaned last */
    /* Hashes of texts that need no change, and of keys that say nothing of their values either.
     * Keys repeat in every event, and trials of a case read the same files. */
    guint64 clean_texts[REMEMBERED_TEXTS], plain_keys[REMEMBERED_KEYS];
};

TmCleaner *tm_cleaner_new(const TmSecretRules *secrets, const TmRules *rules) {
    TmCleaner *cleaner = g_new0(TmCleaner, 1);
    cleaner->redactor = tm_redactor_new(secrets);
    cleaner->rules = rules;
    cleaner->arena = tm_arena_new();
    cleaner->scratch = g_string_new(NULL);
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
    guint64 hash = cleaner->hash = tm_hash(text, 0);
    guint64 *remembered = &cleaner->clean_texts[hash % REMEMBERED_TEXTS];
    if (*remembered == hash && !name.data) return text;
    TmText clean = name.data ? tm_redact_named(cleaner->redactor, name, text)
                             : tm_redact(cleaner->redactor, text);
    clean = without_nul(cleaner, clean.data == text.data ? text : kept(cleaner, clean));
    if (clean.data != text.data)
        cleaner->hash = tm_hash(clean, 0);
    else if (!name.data)
        *remembered = hash;
    return clean;
}

/* Stores hold digests that are made with this. */
static guint64 mixed(guint64 a, guint64 b) {
    guint64 both = (a ^ (b << 29 | b >> 35)) * 0x9E3779B97F4A7C15U;
    return both ^ both >> 32;
}

static TmText if_suspected(TmCleaner *cleaner, TmText name) {
    return name.data && tm_redactor_suspects_name(cleaner->redactor, name) ? name : tm_text(NULL);
}

static gboolean names_environment(TmText key) {
    return tm_text_is(key, "env") || tm_text_is(key, "environ") || tm_text_is(key, "environment") ||
           tm_text_is(key, "env_vars");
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

static TmJson *clean_unusual_member(TmCleaner *cleaner, const TmJson *object, const TmJson *member,
                                    TmText parent_name, const TmJson *clean_object) {
    TmText key = redacted(cleaner, tm_text(NULL), tm_json_key(member));
    TmText name = name_of_member(cleaner, object, member, parent_name);
    guint64 key_hash = cleaner->hash;
    if (key.data == member->key && !name.data && !names_environment(key) &&
        !tm_text_is(key, "value"))
        cleaner->plain_keys[key_hash % REMEMBERED_KEYS] = key_hash;
    /* Two keys that were both secrets must not become one. */
    if (key.data != member->key && tm_json_has(clean_object, key.data))
        key = tm_text(tm_arena_printf(cleaner->arena, "%s#%u", key.data, clean_object->count));
    gboolean is_environment = member->type >= TM_JSON_ARRAY && names_environment(key);
    TmJson *value = is_environment ? clean_environment(cleaner, member, FALSE)
                                   : clean_node(cleaner, member, name);
    cleaner->hash = mixed(is_environment ? tm_json_hash(value) : cleaner->hash, key_hash);
    value->key = key.data, value->key_length = key.length;
    return value;
}

static void clean_members(TmCleaner *cleaner, const TmJson *object, TmText name, TmJson *clean) {
    guint64 hash = TM_JSON_OBJECT;
    TM_JSON_EACH (member, object) {
        guint64 key_hash = tm_hash(tm_json_key(member), 0);
        if (cleaner->plain_keys[key_hash % REMEMBERED_KEYS] != key_hash) {
            tm_json_link(clean, clean_unusual_member(cleaner, object, member, name, clean));
            hash += cleaner->hash;
            continue;
        }
        TmJson *value = clean_node(cleaner, member, tm_text(NULL));
        value->key = member->key, value->key_length = member->key_length;
        tm_json_link(clean, value);
        hash += mixed(cleaner->hash, key_hash);
    }
    cleaner->hash = hash;
}

/* An element is called what its list is, or by the word before it: ["--token", "..."]. */
static void clean_elements(TmCleaner *cleaner, const TmJson *array, TmText name, TmJson *clean) {
    TmText flag = {0};
    guint64 hash = TM_JSON_ARRAY;
    TM_JSON_EACH (element, array) {
        tm_json_link(clean, clean_node(cleaner, element, flag.data ? flag : name));
        hash = mixed(hash, cleaner->hash);
        flag = tm_json_text(element, NULL);
        gboolean names_next =
            tm_text_starts(flag, "-") ? !tm_text_find(flag, "=") : array->count == 2;
        flag = names_next ? if_suspected(cleaner, flag) : tm_text(NULL);
    }
    cleaner->hash = hash;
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
        cleaner->hash = tm_json_hash(node);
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
    guint64 hash = mixed(mixed(cleaner->hash, event->timestamp_ms), event->type);
    if (clean->event.other_type) hash = tm_hash(tm_text(clean->event.other_type), hash);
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
