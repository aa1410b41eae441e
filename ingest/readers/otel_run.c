/* Tells a trace as a run. Libraries that are instrumented one inside another each report the same
 * model call, and an agent's span adds up those below it: the innermost report is the one kept. */
#include "ingest/readers/otel.h"

enum { MOST_ANCESTORS = 256, MOST_OVERLAPS = 256, US_PER_MS = 1000 };

typedef struct {
    TmReader *reader;
    GPtrArray *spans;
    gboolean has_tool_spans;
    const char *agent;      /* the one that does the first work; any other is a sub-agent */
    const char *unanswered; /* what the user last said, until the model has said something */
} Trace;

static gint64 milliseconds(gint64 time_us) {
    return time_us == TM_UNKNOWN ? TM_UNKNOWN : time_us / US_PER_MS;
}

static int earlier_and_outer_first(const void *left, const void *right) {
    const TmOtelSpan *a = *(TmOtelSpan *const *)left, *b = *(TmOtelSpan *const *)right;
    if (a->start_us != b->start_us) return a->start_us < b->start_us ? -1 : 1;
    if (a->end_us != b->end_us) return a->end_us > b->end_us ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

/* Drops spans that were exported twice. No chain of parents is left circular or endless. */
static void link_parents(GPtrArray *spans) {
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_int64_hash, g_int64_equal);
    guint kept = 0;
    for (guint i = 0; i < spans->len; i++) {
        TmOtelSpan *span = spans->pdata[i];
        if (span->id && g_hash_table_contains(by_id, &span->id)) continue;
        if (span->id) g_hash_table_insert(by_id, &span->id, span);
        spans->pdata[kept++] = span;
    }
    g_ptr_array_set_size(spans, (int)kept);
    for (guint i = 0; i < spans->len; i++) {
        TmOtelSpan *span = spans->pdata[i];
        span->parent = g_hash_table_lookup(by_id, &span->parent_id);
    }
    for (guint i = 0; i < spans->len; i++) {
        TmOtelSpan *span = spans->pdata[i];
        guint depth = 0;
        for (const TmOtelSpan *above = span->parent; above && span->parent; above = above->parent)
            if (++depth > MOST_ANCESTORS) span->parent = NULL;
    }
}

static gboolean has_usage(const TmOtelSpan *span) {
    return !isnan(span->input_tokens) || !isnan(span->output_tokens);
}

static void mark_as_repeated_by(TmOtelSpan *outer, const TmOtelSpan *inner) {
    outer->usage_is_repeated |= has_usage(inner);
    outer->steps_are_repeated |= inner->steps != NULL;
    if (!isnan(inner->cost_usd)) outer->cost_usd = NAN;
}

/* Past a tool lies another agent's conversation, whose calls only agents' totals take in. */
static void mark_ancestors(const TmOtelSpan *span) {
    gboolean past_tool = FALSE;
    for (TmOtelSpan *above = span->parent; above; above = above->parent) {
        past_tool |= above->kind == TM_SPAN_TOOL;
        if (above->kind == TM_SPAN_AGENT || (above->kind == TM_SPAN_MODEL && !past_tool))
            mark_as_repeated_by(above, span);
    }
}

static gboolean is_below(const TmOtelSpan *span, const TmOtelSpan *other) {
    while (span && span != other) span = span->parent;
    return span != NULL;
}

/* Instrumentations that know nothing of each other give one call two spans, unrelated but for one
 * lying within the other in time. */
static void mark_if_enclosing(const GPtrArray *spans, guint index) {
    TmOtelSpan *outer = spans->pdata[index];
    for (guint i = index + 1; i < spans->len && i - index < MOST_OVERLAPS; i++) {
        const TmOtelSpan *inner = spans->pdata[i];
        if (inner->start_us >= outer->end_us) break;
        gboolean counts_differ =
            has_usage(inner) && has_usage(outer) && inner->output_tokens != outer->output_tokens;
        if (inner->kind == TM_SPAN_MODEL && inner->scope != outer->scope &&
            inner->end_us <= outer->end_us && !counts_differ && !is_below(inner, outer))
            mark_as_repeated_by(outer, inner);
    }
}

/* A framework's span and the MCP client's or server's below it are one call. */
static void mark_if_same_tool(TmOtelSpan *span) {
    const TmOtelSpan *above = span->parent;
    while (above && above->kind == TM_SPAN_OTHER) above = above->parent;
    span->steps_are_repeated =
        above && above->kind == TM_SPAN_TOOL && !g_strcmp0(above->name, span->name);
}

static void mark_repeats(Trace *trace) {
    for (guint i = 0; i < trace->spans->len; i++) {
        TmOtelSpan *span = trace->spans->pdata[i];
        trace->has_tool_spans |= span->kind == TM_SPAN_TOOL;
        if (span->kind == TM_SPAN_TOOL) mark_if_same_tool(span);
        if (span->kind == TM_SPAN_MODEL || span->kind == TM_SPAN_AGENT) mark_ancestors(span);
        if (span->kind == TM_SPAN_MODEL) mark_if_enclosing(trace->spans, i);
    }
}

static const char *agent_of(const TmOtelSpan *span) {
    while (span && (span->kind != TM_SPAN_AGENT || !span->name)) span = span->parent;
    return span ? span->name : NULL;
}

static void set_once(TmReader *reader, const char *label, const char *value) {
    if (!tm_json_member(reader->started, label))
        tm_set_string(reader, reader->started, label, value);
}

static void emit_call(TmReader *reader, gint64 time_us, const char *id, const char *tool,
                      const char *arguments) {
    TmJson input = {.type = TM_JSON_STRING, .as.string = tm_text(arguments)};
    tm_emit_call(reader, milliseconds(time_us), id, tool, arguments ? &input : NULL);
}

static void emit_tool(TmReader *reader, const TmOtelSpan *span) {
    const TmOtelStep *call = span->steps;
    TmToolResult result = TM_TOOL_RESULT;
    result.call_id = call->call_id
                         ? call->call_id
                         : tm_arena_printf(reader->arena, "%" G_GINT64_MODIFIER "x", span->id);
    result.tool = span->name;
    result.time_ms = milliseconds(span->end_us);
    result.exit_code = span->exit_code;
    result.is_error = span->error != NULL;
    result.output = tm_text(call->next->text ? call->next->text : span->error);
    if (span->start_us != TM_UNKNOWN)
        result.duration_ms = milliseconds(span->end_us - span->start_us);
    emit_call(reader, span->start_us, result.call_id, span->name, call->text);
    tm_emit_result(reader, &result);
}

/* Where tools have no spans, calls and results show in the model's messages alone. */
static void emit_step(Trace *trace, const TmOtelSpan *span, const TmOtelStep *step) {
    TmReader *reader = trace->reader;
    TmJson text = {.type = TM_JSON_STRING, .as.string = tm_text(step->text)};
    if (step->kind == TM_STEP_ASKED) {
        /* Some instrumentations give the prompt alone as the input of every call. */
        if (!g_strcmp0(step->text, trace->unanswered)) return;
        trace->unanswered = step->text;
        set_once(reader, "task", step->text);
        tm_emit_message(reader, milliseconds(span->start_us), "user", text.as.string);
    } else if (step->kind == TM_STEP_SAID) {
        trace->unanswered = NULL;
        tm_chat_emit_text(reader, milliseconds(span->end_us), "assistant", &text);
    } else if (step->kind == TM_STEP_CALL && !trace->has_tool_spans) {
        emit_call(reader, span->end_us, step->call_id, step->tool, step->text);
    } else if (!trace->has_tool_spans) {
        TmToolResult result = TM_TOOL_RESULT;
        result.call_id = step->call_id;
        result.tool = step->tool;
        result.time_ms = milliseconds(span->start_us);
        result.output = text.as.string;
        tm_emit_result(reader, &result);
    }
}

static void emit_span(Trace *trace, const TmOtelSpan *span) {
    TmReader *reader = trace->reader;
    tm_add_total(reader, "cost_usd", span->cost_usd);
    if (!span->usage_is_repeated) {
        tm_add_total(reader, "input_tokens", span->input_tokens);
        tm_add_total(reader, "cached_tokens", span->cached_tokens);
        tm_add_total(reader, "output_tokens", span->output_tokens);
    }
    if (span->kind == TM_SPAN_MODEL) set_once(reader, "model", span->name);
    if (span->steps_are_repeated || (span->kind == TM_SPAN_AGENT && !span->steps)) return;
    const char *agent = agent_of(span);
    if (!trace->agent) trace->agent = agent;
    reader->agent = g_strcmp0(agent, trace->agent) ? agent : NULL;
    if (span->kind == TM_SPAN_TOOL)
        emit_tool(reader, span);
    else
        for (const TmOtelStep *step = span->steps; step; step = step->next)
            emit_step(trace, span, step);
}

/* The run broke if its root or its outermost agent did, or else its last model call. */
static const char *error_of(const GPtrArray *spans) {
    const char *last_call = NULL;
    for (guint i = 0; i < spans->len; i++) {
        const TmOtelSpan *span = spans->pdata[i], *above = span->parent;
        if (span->kind == TM_SPAN_MODEL) last_call = span->error;
        if (!span->error || span->kind == TM_SPAN_TOOL || span->kind == TM_SPAN_MODEL) continue;
        while (above && above->kind == TM_SPAN_OTHER) above = above->parent;
        if (span->kind == TM_SPAN_AGENT ? !above : !span->parent_id) return span->error;
    }
    return last_call;
}

static void set_labels(const Trace *trace) {
    TmReader *reader = trace->reader;
    set_once(reader, "harness", trace->agent);
    for (guint i = 0; i < trace->spans->len; i++) {
        const TmOtelSpan *span = trace->spans->pdata[i];
        TmOutcome outcome = TM_OUTCOME_UNJUDGED;
        if (span->kind == TM_SPAN_AGENT) set_once(reader, "harness", span->name);
        if (span->kind == TM_SPAN_MODEL || span->kind == TM_SPAN_TOOL) {
            if (!tm_text_starts(tm_text(span->service), "unknown_service"))
                set_once(reader, "harness", span->service);
            set_once(reader, "harness_version", span->version);
        }
        set_once(reader, "suite", span->suite);
        set_once(reader, "case_id", span->case_id);
        if (span->verdict && tm_outcome_parse(span->verdict, &outcome))
            tm_emit_outcome(reader, outcome);
    }
}

gboolean tm_otel_emit_run(TmReader *reader, const char *trace_id, GPtrArray *spans) {
    g_ptr_array_sort(spans, earlier_and_outer_first);
    link_parents(spans);
    Trace trace = {.reader = reader, .spans = spans};
    mark_repeats(&trace);
    gboolean is_run = FALSE;
    for (guint i = 0; i < spans->len; i++) {
        const TmOtelSpan *span = spans->pdata[i];
        if (span->kind == TM_SPAN_OTHER) continue;
        if (reader->started_ms == TM_UNKNOWN) reader->started_ms = milliseconds(span->start_us);
        reader->finished_ms = MAX(reader->finished_ms, milliseconds(span->end_us));
        emit_span(&trace, span);
        is_run = TRUE;
    }
    if (!is_run) return FALSE;
    set_labels(&trace);
    tm_set_string(reader, reader->started, "trace_id", trace_id);
    tm_set_string(reader, reader->finished, "error", error_of(spans));

    reader->id_space = "otel";
    tm_emit_id(reader, trace_id);
    tm_emit_end(reader);
    return TRUE;
}
