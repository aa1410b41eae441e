/* OTLP as JSON: export requests, one or many, also as Tempo and Jaeger's API v3 wrap them. */
#include "ingest/readers/otel.h"

enum { STATUS_ERROR = 2, NS_PER_US = 1000 };

static const TmJson *batches_of(const TmJson *request) {
    return tm_json_any(request, "resourceSpans", "resource_spans", "batches", "trace.resourceSpans",
                       "result.resourceSpans");
}

static const TmJson *scopes_of(const TmJson *batch) {
    return tm_json_any(batch, "scopeSpans", "scope_spans", "instrumentationLibrarySpans");
}

/* A collector's file may begin with metrics or logs. */
static gboolean recognises(const TmProbe *probe) {
    TM_JSON_EACH (request, probe->records)
        if (scopes_of(tm_json_first(batches_of(request)))) return TRUE;
    return FALSE;
}

static void add_attributes(TmArena *arena, TmJson *object, const TmJson *pairs);

/* An AnyValue has one member, named after its type. */
static void add_value(TmArena *arena, TmJson *parent, const char *key, const TmJson *any) {
    const TmJson *value = tm_json_is(any, TM_JSON_OBJECT) ? tm_json_first(any) : NULL;
    if (!value) return;
    if (value->type != TM_JSON_OBJECT) {
        tm_json_add_node(arena, parent, key, value);
    } else if (g_str_has_prefix(value->key, "kvlist")) {
        add_attributes(arena, tm_json_add(arena, parent, key, TM_JSON_OBJECT),
                       tm_json_member(value, "values"));
    } else {
        TmJson *array = tm_json_add(arena, parent, key, TM_JSON_ARRAY);
        TM_JSON_EACH (element, tm_json_member(value, "values"))
            add_value(arena, array, NULL, element);
    }
}

static void add_attributes(TmArena *arena, TmJson *object, const TmJson *pairs) {
    TM_JSON_EACH (pair, pairs) {
        const char *key = tm_json_string(tm_json_member(pair, "key"), NULL);
        if (key) add_value(arena, object, key, tm_json_member(pair, "value"));
    }
}

static const TmJson *attributes_of(TmArena *arena, const TmJson *owner) {
    TmJson *object = tm_json_new(arena, TM_JSON_OBJECT);
    add_attributes(arena, object, tm_json_member(owner, "attributes"));
    return object;
}

static const TmJson *events_of(TmArena *arena, const TmJson *span) {
    TmJson *events = tm_json_new(arena, TM_JSON_ARRAY);
    TM_JSON_EACH (given, tm_json_member(span, "events")) {
        TmJson *event = tm_json_add(arena, events, NULL, TM_JSON_OBJECT);
        tm_json_add_node(arena, event, "name", tm_json_member(given, "name"));
        tm_json_add_node(arena, event, "attributes", attributes_of(arena, given));
    }
    return events;
}

static gint64 microseconds(const TmJson *nanoseconds) {
    gint64 time_ns = tm_json_integer(nanoseconds, NULL);
    return time_ns > 0 ? time_ns / NS_PER_US : TM_UNKNOWN;
}

static void add_span(TmTraces *traces, const TmJson *span, const char *scope,
                     const TmJson *resource) {
    TmArena *arena = tm_traces_scratch(traces);
    const TmJson *code = tm_json_get(span, "status.code");
    TmRawSpan raw = {
        .trace_id = tm_json_string(tm_json_any(span, "traceId", "trace_id"), NULL),
        .id = tm_json_string(tm_json_any(span, "spanId", "span_id"), NULL),
        .parent_id = tm_json_string(tm_json_any(span, "parentSpanId", "parent_span_id"), NULL),
        .name = tm_json_string(span, "name"),
        .scope = scope,
        .start_us = microseconds(tm_json_any(span, "startTimeUnixNano", "start_time_unix_nano")),
        .end_us = microseconds(tm_json_any(span, "endTimeUnixNano", "end_time_unix_nano")),
        .failed = tm_json_equals(code, NULL, "STATUS_CODE_ERROR") ||
                  tm_json_integer(code, NULL) == STATUS_ERROR,
        .status_message = tm_json_string(span, "status.message"),
        .attributes = attributes_of(arena, span),
        .resource = resource,
        .events = events_of(arena, span)};
    tm_traces_add(traces, &raw);
}

static void add_batch(TmReader *reader, TmTraces *traces, const TmJson *batch) {
    tm_arena_reset(reader->file_arena);
    const TmJson *resource = attributes_of(reader->file_arena, tm_json_get(batch, "resource"));
    TM_JSON_EACH (scope, scopes_of(batch)) {
        const TmJson *name = tm_json_any(scope, "scope.name", "instrumentationLibrary.name");
        TM_JSON_EACH (span, tm_json_get(scope, "spans"))
            add_span(traces, span, tm_json_string(name, NULL), resource);
    }
}

static gboolean read_requests(TmReader *reader, G_GNUC_UNUSED GError **error) {
    g_autoptr(TmTraces) traces = tm_traces_new(reader);
    for (const TmJson *request; (request = tm_reader_next(reader));)
        TM_JSON_EACH (batch, batches_of(request)) add_batch(reader, traces, batch);
    tm_traces_finish(traces);
    return TRUE;
}

const TmFormat tm_format_otlp = {.name = "otlp",
                                 .summary = "OpenTelemetry traces as OTLP JSON, also from Tempo",
                                 .recognises = recognises,
                                 .read = read_requests};
