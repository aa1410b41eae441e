/* OpenTelemetry traces of agents. The readers of OTLP and Jaeger bring spans into one shape;
 * otel_span.c keeps of each what the GenAI or OpenInference conventions say; otel_traces.c gathers
 * the spans of each trace; and otel_run.c tells a trace as one run. */
#pragma once
#include "ingest/readers/chat.h"

/* A span as it was exported. `attributes` and `resource` are objects of plain values by their
 * dotted names, and `events` is an array of {name, attributes}. */
typedef struct {
    const char *trace_id, *id, *parent_id, *name, *scope;
    gint64 start_us, end_us;
    gboolean failed;
    const char *status_message;
    const TmJson *attributes, *resource, *events;
} TmRawSpan;

typedef enum { TM_SPAN_OTHER, TM_SPAN_MODEL, TM_SPAN_TOOL, TM_SPAN_AGENT } TmOtelSpanKind;
typedef enum { TM_STEP_ASKED, TM_STEP_SAID, TM_STEP_CALL, TM_STEP_RESULT } TmOtelStepKind;

/* A part of a message. `text` is a call's arguments. */
typedef struct TmOtelStep {
    TmOtelStepKind kind;
    const char *call_id, *tool, *text;
    struct TmOtelStep *next;
} TmOtelStep;

typedef struct TmOtelSpan {
    TmOtelSpanKind kind;
    guint64 id, parent_id, scope; /* hashes; 0 for none */
    gint64 start_us, end_us, exit_code;
    const char *name; /* of the model, the tool or the agent */
    const char *error;
    TmOtelStep
        *steps; /* what was new in a model's input, and its output; a tool's call and result */
    double input_tokens, cached_tokens, output_tokens, cost_usd;
    const char *service, *version, *suite, *case_id, *verdict;
    /* For otel_run.c. */
    struct TmOtelSpan *parent;
    gboolean usage_is_repeated, steps_are_repeated;
} TmOtelSpan;

/* The result depends on `arena` alone. `scratch` is for the call. */
TmOtelSpan *tm_span_new(const TmRawSpan *raw, TmArena *arena, TmArena *scratch);

/* The messages of a model's span, in whichever convention, as an array of {role, ...}. */
const TmJson *tm_span_messages(const TmRawSpan *raw, gboolean output, TmArena *scratch);

/* `spans` holds TmOtelSpan, and is sorted. FALSE if none is of an agent, so that there is no run.
 */
gboolean tm_otel_emit_run(TmReader *reader, const char *trace_id, GPtrArray *spans);

typedef struct TmTraces TmTraces;

TmTraces *tm_traces_new(TmReader *reader);
void tm_traces_free(TmTraces *traces);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmTraces, tm_traces_free)

/* For building a raw span; it is emptied by tm_traces_add(). */
TmArena *tm_traces_scratch(TmTraces *traces);
void tm_traces_add(TmTraces *traces, const TmRawSpan *raw);
/* Emits the traces that are still held, and says what was passed over. */
void tm_traces_finish(TmTraces *traces);
