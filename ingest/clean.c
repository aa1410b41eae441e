#include "ingest/clean.h"

#include "ingest/open_calls.h"
#include "ingest/redact_tree.h"
#include "mine/fact.h"

enum {
    TEXT_CHARACTERS = 2000,
    FAILURE_CHARACTERS = 12000,
    DIFF_CHARACTERS = 40000,
    OWN_ROW_FROM_BYTES = 96, /* a shorter text is cheaper where it is */
};

struct TmCleaner {
    const TmRules *rules;
    TmArena *arena;
    GString *scratch;
    TmTreeRedactor tree;
    TmOpenCalls calls;
};

TmCleaner *tm_cleaner_new(const TmSecretRules *secrets, const TmRules *rules) {
    TmCleaner *cleaner = g_new0(TmCleaner, 1);
    cleaner->rules = rules;
    cleaner->arena = cleaner->tree.arena = tm_arena_new();
    cleaner->scratch = g_string_new(NULL);
    cleaner->tree.redactor = tm_redactor_new(secrets);
    return cleaner;
}

void tm_cleaner_free(TmCleaner *cleaner) {
    if (!cleaner) return;
    tm_redactor_free(cleaner->tree.redactor);
    tm_arena_free(cleaner->arena);
    g_string_free(cleaner->scratch, TRUE);
    g_free(cleaner);
}

static TmText kept(TmCleaner *cleaner, TmText text) {
    return tm_text_of(tm_arena_copy(cleaner->arena, text.data, text.length), text.length);
}

static gboolean names_reasoning(TmText name) {
    return tm_text_is(name, "reasoning") || tm_text_is(name, "reasoning_content") ||
           tm_text_is(name, "thinking") || tm_text_is(name, "thinking_blocks");
}

/* A text within a cut mark's length of the limit stays whole, so an excerpt is never cut again. */
static TmText head_and_tail(TmCleaner *cleaner, TmText text, gsize characters) {
    if (text.length <= characters + TM_CUT_MARK_MAX_CHARACTERS) return text;
    TmText head = tm_text_head(text, characters / 2), tail = tm_text_tail(text, characters / 2);
    if (head.length + tail.length >= text.length) return text;
    TmText middle = tm_text_of(head.data + head.length, text.length - head.length - tail.length);
    if (tm_text_head(middle, TM_CUT_MARK_MAX_CHARACTERS).length == middle.length) return text;
    GString *mark = g_string_truncate(cleaner->scratch, 0);
    tm_append_cut_mark(mark, middle.length);
    gsize length = head.length + mark->len + tail.length;
    char *excerpt = tm_arena_alloc(cleaner->arena, length + 1);
    char *at = mempcpy(mempcpy(excerpt, head.data, head.length), mark->str, mark->len);
    *(char *)mempcpy(at, tail.data, tail.length) = '\0';
    return tm_text_of(excerpt, length);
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
    gint64 count_before = tm_cleaner_redactions(cleaner);
    cleaner->tree.longest_text = 0;
    clean->event = *event;
    clean->event.other_type =
        event->type == TM_EVENT_OTHER ? tm_clean_string(cleaner, event->other_type) : NULL;
    clean->event.payload =
        tm_open_calls_read(&cleaner->calls, cleaner->tree.redactor, event, cleaner->arena);
    clean->event.payload =
        tm_redact_tree(&cleaner->tree, without_reasoning(cleaner, &clean->event));
    clean->redactions = tm_cleaner_redactions(cleaner) - count_before;
    guint64 hash = tm_hash_both(tm_hash_both(cleaner->tree.hash, event->timestamp_ms), event->type);
    if (clean->event.other_type) hash = tm_hash(tm_text(clean->event.other_type), hash);
    clean->digest = MAX(hash >> 33, 1);
    clean->shows_failure = tm_event_shows_failure(cleaner->rules, &clean->event);
    if (keep == TM_KEEP_EXCERPTS && !event->is_excerpt &&
        cleaner->tree.longest_text > TEXT_CHARACTERS)
        cut_to_excerpts(cleaner, clean);
}

const TmJson *tm_clean_json(TmCleaner *cleaner, const TmJson *node) {
    return node ? tm_redact_tree(&cleaner->tree, node) : NULL;
}

const char *tm_clean_string(TmCleaner *cleaner, const char *string) {
    return string ? tm_redact_tree_text(&cleaner->tree, tm_text(string)).data : NULL;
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

void tm_cleaner_forget_calls(TmCleaner *cleaner) {
    cleaner->calls.count = 0;
}

gint64 tm_cleaner_redactions(const TmCleaner *cleaner) {
    return tm_redactor_count(cleaner->tree.redactor) - cleaner->tree.looks;
}

void tm_split_event(const TmEvent *event, GString *payload, TmText *text) {
    const char *field = tm_event_text_field(event->type);
    const TmJson *main = field ? tm_json_member(event->payload, field) : NULL;
    if (tm_json_text(main, NULL).length < OWN_ROW_FROM_BYTES) main = NULL;
    *text = tm_json_text(main, NULL);
    tm_json_write_object(payload, event->payload, main);
}
