#include "ingest/same_event.h"

#include "base/json_parse.h"

static gboolean same_occasion(const TmEventRow *a, const TmEventRow *b) {
    return a->type == b->type && a->timestamp_ms == b->timestamp_ms &&
           g_strcmp0(a->other_type, b->other_type) == 0;
}

gboolean tm_same_event(const TmEventRow *a, const TmEventRow *b) {
    return same_occasion(a, b) && g_strcmp0(a->payload.data, b->payload.data) == 0 &&
           g_strcmp0(a->text.data, b->text.data) == 0;
}

/* G_MAXSIZE if it has none. */
static gsize bytes_before_mark(TmText text) {
    const char *redacted = tm_text_find(text, TM_MARK_OPENING);
    if (redacted) text = tm_text_between(text.data, redacted);
    const char *cut = tm_text_find(text, TM_CUT_MARK_OPENING);
    return cut ? (gsize)(cut - text.data) : redacted ? text.length : G_MAXSIZE;
}

static gboolean same_value(const TmJson *a, const TmJson *b) {
    TmText ours = tm_json_text(a, NULL), theirs = tm_json_text(b, NULL);
    gsize plain = MIN(bytes_before_mark(ours), bytes_before_mark(theirs));
    if (plain == G_MAXSIZE) return tm_json_hash(a) == tm_json_hash(b);
    return !plain ||
           (MIN(ours.length, theirs.length) >= plain && !memcmp(ours.data, theirs.data, plain));
}

static gboolean same_tree(const TmJson *a, const TmJson *b) {
    if (!a || !b) return FALSE;
    if (a->type < TM_JSON_ARRAY || a->type != b->type) return same_value(a, b);
    if (a->count != b->count) return FALSE;
    const TmJson *beside = tm_json_first(b);
    TM_JSON_EACH (child, a) {
        gboolean in_step = !g_strcmp0(child->key, beside->key);
        if (!same_tree(child, in_step ? beside : tm_json_member(b, child->key))) return FALSE;
        beside = beside->next;
    }
    return TRUE;
}

static const TmJson *whole_payload(TmArena *arena, const TmEventRow *row) {
    TmJson *payload = tm_json_read(arena, row->payload);
    const char *field = tm_event_text_field(row->type);
    if (tm_json_is(payload, TM_JSON_OBJECT) && field && row->text.data)
        tm_json_add_text(arena, payload, field, row->text);
    return payload;
}

gboolean tm_same_event_but_for_marks(TmArena *scratch, const TmEventRow *a, const TmEventRow *b) {
    return same_occasion(a, b) && same_tree(whole_payload(scratch, a), whole_payload(scratch, b));
}
