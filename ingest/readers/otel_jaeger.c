/* Jaeger's own JSON, as its UI downloads it and /api/traces answers: {"data": [trace, ...]}, or
 * traces alone. */
#include "ingest/readers/look_ahead.h"
#include "ingest/readers/otel.h"

static gboolean is_trace(const TmJson *trace) {
    return tm_json_get(trace, "spans.0.spanID") && tm_json_get(trace, "spans.0.operationName");
}

static gboolean recognises(const TmProbe *probe) {
    return is_trace(probe->first) || is_trace(tm_json_get(probe->first, "data.0"));
}

static TmJson *tags_of(TmArena *arena, const TmJson *tags) {
    TmJson *object = tm_json_new(arena, TM_JSON_OBJECT);
    TM_JSON_EACH (tag, tags) {
        const char *key = tm_json_string(tm_json_member(tag, "key"), NULL);
        if (key) tm_json_add_node(arena, object, key, tm_json_member(tag, "value"));
    }
    return object;
}

static const TmJson *events_of(TmArena *arena, const TmJson *span) {
    TmJson *events = tm_json_new(arena, TM_JSON_ARRAY);
    TM_JSON_EACH (log, tm_json_member(span, "logs")) {
        const TmJson *fields = tags_of(arena, tm_json_member(log, "fields"));
        TmJson *event = tm_json_add(arena, events, NULL, TM_JSON_OBJECT);
        tm_json_add_node(arena, event, "name", tm_json_member(fields, "event"));
        tm_json_add_node(arena, event, "attributes", fields);
    }
    return events;
}

static const TmJson *resource_of(TmArena *arena, const TmJson *trace, const TmJson *span) {
    const char *id = tm_json_string(span, "processID");
    const TmJson *process =
        id ? tm_json_member(tm_json_get(trace, "processes"), id) : tm_json_get(span, "process");
    TmJson *resource = tags_of(arena, tm_json_get(process, "tags"));
    tm_json_add_node(arena, resource, "service.name", tm_json_get(process, "serviceName"));
    return resource;
}

static const char *string_tag(const TmJson *tags, const char *key) {
    return tm_json_string(tm_json_member(tags, key), NULL);
}

static void add_span(TmTraces *traces, const TmJson *trace, const TmJson *span) {
    TmArena *arena = tm_traces_scratch(traces);
    const TmJson *tags = tags_of(arena, tm_json_member(span, "tags"));
    const char *scope = string_tag(tags, "otel.scope.name");
    gint64 start_us = tm_json_integer(span, "startTime"), end_us = TM_UNKNOWN;
    gint64 duration_us = tm_json_integer(span, "duration");
    if (start_us <= 0) start_us = TM_UNKNOWN;
    if (start_us > 0 && duration_us >= 0 && duration_us < G_MAXINT64 - start_us)
        end_us = start_us + duration_us;
    TmRawSpan raw = {
        .trace_id = tm_json_string(tm_json_has(span, "traceID") ? span : trace, "traceID"),
        .id = tm_json_string(span, "spanID"),
        .parent_id = tm_json_string(tm_json_any(span, "references.0.spanID", "parentSpanID"), NULL),
        .name = tm_json_string(span, "operationName"),
        .scope = scope ? scope : string_tag(tags, "otel.library.name"),
        .start_us = start_us,
        .end_us = end_us,
        .failed = tm_json_true(tags, "error") || tm_json_equals(tags, "error", "true") ||
                  !g_strcmp0(string_tag(tags, "otel.status_code"), "ERROR"),
        .status_message = string_tag(tags, "otel.status_description"),
        .attributes = tags,
        .resource = resource_of(arena, trace, span),
        .events = events_of(arena, span)};
    tm_traces_add(traces, &raw);
}

static void add_trace(TmTraces *traces, const TmJson *trace) {
    TM_JSON_EACH (span, tm_json_get(trace, "spans")) add_span(traces, trace, span);
}

static void add_records(TmReader *reader, TmTraces *traces) {
    for (const TmJson *record; (record = tm_reader_next(reader));) {
        add_trace(traces, record);
        TM_JSON_EACH (trace, tm_json_get(record, "data")) add_trace(traces, trace);
    }
}

static gboolean read_traces(TmReader *reader, GError **error) {
    TmRecords *records = &reader->records;
    g_autoptr(TmTraces) traces = tm_traces_new(reader);
    gboolean is_sound = TRUE;
    /* One answer can hold thousands of traces, so they are taken from it one by one. */
    while (is_sound && tm_text_is(tm_first_key(records), "data")) {
        is_sound = tm_records_enter(records, "data", reader->file_arena, error) != NULL;
        if (is_sound) add_records(reader, traces);
        is_sound = is_sound && tm_records_leave(records, reader->file_arena, error);
    }
    if (is_sound) add_records(reader, traces);
    tm_traces_finish(traces);
    return is_sound;
}

const TmFormat tm_format_jaeger = {.name = "jaeger",
                                   .summary = "OpenTelemetry traces as Jaeger's JSON",
                                   .recognises = recognises,
                                   .read = read_traces};
