/* tracemine's own events. Runs may be interleaved, out of order and spread over files. */
#include "ingest/readers/native.h"

#include "base/time.h"
#include "ingest/readers/marks.h"

enum { MOST_SCRATCH_BYTES = 1 << 20 };

typedef struct {
    const TmJson *run_id, *sequence, *type, *time, *payload, *exported;
    TmJson *others;
} Envelope;

static gboolean recognises(const TmProbe *probe) {
    TM_JSON_EACH (record, probe->records)
        if (tm_json_string(record, "event_type") && tm_json_has(record, "run_id") +
                                                            tm_json_has(record, "sequence") +
                                                            tm_json_has(record, "payload") >=
                                                        (probe->first_is_whole ? 2 : 1))
            return TRUE;
    return FALSE;
}

static gboolean may_be_one_run(TmText lines) {
    TmText first = {0};
    for (TmText line; tm_text_next_line(&lines, &line) && lines.length;) {
        TmText id = tm_text_after(line, "\"run_id\"");
        id = tm_text_before(tm_text_before(id, ","), "}");
        if (!first.length) first = id;
        if (id.length && (id.length != first.length || memcmp(id.data, first.data, id.length) != 0))
            return FALSE;
    }
    return TRUE;
}

static void open_envelope(const TmJson *record, TmArena *arena, Envelope *envelope) {
    TM_JSON_EACH (member, record) {
        TmText key = tm_json_key(member);
        const TmJson **place = tm_text_is(key, "run_id")         ? &envelope->run_id
                               : tm_text_is(key, "sequence")     ? &envelope->sequence
                               : tm_text_is(key, "event_type")   ? &envelope->type
                               : tm_text_is(key, "timestamp_ms") ? &envelope->time
                               : tm_text_is(key, "payload")      ? &envelope->payload
                               : tm_text_is(key, "tracemine")    ? &envelope->exported
                                                                 : NULL;
        if (place) {
            *place = member->type == TM_JSON_NULL ? NULL : member;
            continue;
        }
        if (!envelope->others) envelope->others = tm_json_new(arena, TM_JSON_OBJECT);
        tm_json_add_node(arena, envelope->others, member->key, member);
    }
}

/* Nothing is lost: a payload that is no object goes under `value`, and what stood beside it under
 * `envelope`. */
static const TmJson *payload_of(const Envelope *envelope, TmArena *arena) {
    gboolean is_object = tm_json_is(envelope->payload, TM_JSON_OBJECT);
    if (is_object && !envelope->others) return envelope->payload;
    TmJson *payload = tm_json_overlay(arena, envelope->payload, NULL);
    if (!is_object) tm_json_add_node(arena, payload, "value", envelope->payload);
    tm_json_add_node(arena, payload, "envelope", envelope->others);
    return payload;
}

static const char *fault_in(const Envelope *envelope, const char *run_id, const TmEvent *event) {
    if (!envelope->run_id || !run_id || !*run_id) return "no run_id";
    if (envelope->run_id->type >= TM_JSON_ARRAY) return "run_id is neither text nor a number";
    if (!envelope->sequence) return "no sequence";
    if (event->sequence == TM_UNKNOWN ||
        (envelope->sequence->type != TM_JSON_INTEGER &&
         tm_json_real(envelope->sequence, NULL) != (double)event->sequence))
        return "sequence is not a whole number";
    return tm_json_text(envelope->type, NULL).length ? NULL : "no event_type";
}

static void close_run(TmReader *reader, gboolean only_run) {
    if (!reader->head.run_id) return;
    /* One origin serves the whole file; interleaved runs come here for every line. */
    TmOrigin *origin = reader->state;
    if (!origin) {
        guint levels_up = only_run && !reader->alone;
        origin = reader->state = tm_arena_new0(reader->file_arena, TmOrigin, 1);
        *origin = (TmOrigin){tm_entry_stem(reader->entry, levels_up, reader->file_arena),
                             tm_entry_place(reader->entry, levels_up)};
    }
    reader->head.origin = *origin;
    reader->head.whole = FALSE;
    reader->sink->close(reader->sink, &reader->head);
    reader->head.exported = NULL;
}

void tm_native_emit(TmReader *reader, const TmJson *record) {
    if (!record) {
        close_run(reader, !reader->records.input || !reader->records.input->is_piece);
        return;
    }
    if (tm_arena_used(reader->arena) > MOST_SCRATCH_BYTES) {
        close_run(reader, FALSE);
        tm_emit_drop(reader);
    }
    Envelope envelope = {0};
    open_envelope(record, reader->arena, &envelope);
    const char *run_id = tm_json_as_string(reader->arena, envelope.run_id, NULL);
    TmEvent event = {.sequence = tm_json_integer(envelope.sequence, NULL),
                     .timestamp_ms = tm_json_integer(envelope.time, NULL),
                     .type = tm_event_type_named(tm_json_text(envelope.type, NULL)),
                     .other_type = tm_json_string(envelope.type, NULL),
                     .payload = payload_of(&envelope, reader->arena),
                     .is_excerpt = envelope.exported != NULL};
    const char *fault = fault_in(&envelope, run_id, &event);
    if (fault) {
        tm_reader_problem(reader, TM_PROBLEM_LOSS, "%s", fault);
        return;
    }
    if (event.timestamp_ms == TM_UNKNOWN && envelope.time)
        event.timestamp_ms = tm_json_time(envelope.time, NULL);
    if (g_strcmp0(run_id, reader->head.run_id) != 0) {
        close_run(reader, FALSE);
        reader->head.run_id = tm_arena_strdup(reader->arena, run_id);
    }
    if (tm_json_first(envelope.exported))
        reader->head.exported = tm_json_copy(reader->arena, envelope.exported);
    reader->sink->event(reader->sink, &event, reader->records.line);
}

static gboolean read_events(TmReader *reader, G_GNUC_UNUSED GError **error) {
    const TmJson *record = NULL;
    do tm_native_emit(reader, record = tm_reader_next(reader));
    while (record);
    return TRUE;
}

const TmFormat tm_format_native = {.name = "native",
                                   .summary = "tracemine's own events, as JSON Lines",
                                   .recognises = recognises,
                                   .read = read_events,
                                   .independent_lines = TRUE,
                                   .may_be_one_run = may_be_one_run,
                                   .sign_of_request = "tool_requested"};
