/* Gathers spans by trace. Nothing marks a trace's last span, and exporters mix traces, so they are
 * held until the file ends. To bound memory they are held in two generations: when the newer is
 * full, the older one's traces are emitted. A span that comes later still is reported. */
#include "ingest/readers/otel.h"

enum { GENERATION_BYTES = 48 << 20, TRACE_ID_BYTES = 16, BASE64_ID_LENGTH = 24 };

typedef struct {
    const char *id;
    GPtrArray *spans;
    TmArena *arena;
} Trace;

typedef struct {
    TmArena *arena;
    GPtrArray *traces; /* in the order of their first spans */
} Generation;

struct TmTraces {
    TmReader *reader;
    TmArena *scratch;
    Generation older, newer;
    GHashTable *by_id; /* a Trace while it is held, and then NULL */
    gint64 other_traces, late_spans, nameless_spans;
};

static void trace_free(void *pointer) {
    Trace *trace = pointer;
    g_ptr_array_unref(trace->spans);
    g_free(trace);
}

TmTraces *tm_traces_new(TmReader *reader) {
    TmTraces *traces = g_new0(TmTraces, 1);
    traces->reader = reader;
    traces->scratch = tm_arena_new();
    traces->older = (Generation){tm_arena_new(), g_ptr_array_new_with_free_func(trace_free)};
    traces->newer = (Generation){tm_arena_new(), g_ptr_array_new_with_free_func(trace_free)};
    traces->by_id = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return traces;
}

void tm_traces_free(TmTraces *traces) {
    if (!traces) return;
    g_hash_table_unref(traces->by_id);
    g_ptr_array_unref(traces->older.traces);
    g_ptr_array_unref(traces->newer.traces);
    tm_arena_free(traces->older.arena);
    tm_arena_free(traces->newer.arena);
    tm_arena_free(traces->scratch);
    g_free(traces);
}

TmArena *tm_traces_scratch(TmTraces *traces) {
    return traces->scratch;
}

/* OTLP says hex; protobuf's own JSON gives base64, and Jaeger drops leading zeros. */
static const char *hex_id(TmArena *arena, const char *id) {
    gsize length = strlen(id);
    if (length == BASE64_ID_LENGTH && g_str_has_suffix(id, "==")) {
        g_autofree guchar *bytes = g_base64_decode(id, &length);
        char *hex = tm_arena_alloc0(arena, 2 * length + 1);
        for (gsize i = 0; i < length; i++) g_snprintf(hex + 2 * i, 3, "%02x", bytes[i]);
        return hex;
    }
    gsize zeros = length < 2 * TRACE_ID_BYTES ? 2 * TRACE_ID_BYTES - length : 0;
    char *hex = tm_arena_alloc(arena, zeros + length + 1);
    for (gsize i = 0; i < zeros; i++) hex[i] = '0';
    for (gsize i = 0; i <= length; i++) hex[zeros + i] = g_ascii_tolower(id[i]);
    return hex;
}

static void emit_older(TmTraces *traces, gboolean is_only_trace) {
    Generation emptied = traces->older;
    for (guint i = 0; i < emptied.traces->len; i++) {
        Trace *trace = emptied.traces->pdata[i];
        if (is_only_trace) tm_emit_origin_of_single_run(traces->reader);
        if (!tm_otel_emit_run(traces->reader, trace->id, trace->spans)) traces->other_traces++;
        g_hash_table_insert(traces->by_id, g_strdup(trace->id), NULL);
    }
    g_ptr_array_set_size(emptied.traces, 0);
    tm_arena_reset(emptied.arena);
    traces->older = traces->newer;
    traces->newer = emptied;
}

static Trace *trace_of(TmTraces *traces, const char *id) {
    Trace *trace = NULL;
    if (g_hash_table_lookup_extended(traces->by_id, id, NULL, (void **)&trace)) return trace;
    if (tm_arena_used(traces->newer.arena) > GENERATION_BYTES) emit_older(traces, FALSE);
    TmArena *arena = traces->newer.arena;
    trace = g_new(Trace, 1);
    *trace = (Trace){tm_arena_strdup(arena, id), g_ptr_array_new(), arena};
    g_ptr_array_add(traces->newer.traces, trace);
    g_hash_table_insert(traces->by_id, g_strdup(id), trace);
    return trace;
}

void tm_traces_add(TmTraces *traces, const TmRawSpan *raw) {
    gboolean is_named = raw->trace_id && *raw->trace_id;
    Trace *trace = is_named ? trace_of(traces, hex_id(traces->scratch, raw->trace_id)) : NULL;
    if (trace)
        g_ptr_array_add(trace->spans, tm_span_new(raw, trace->arena, traces->scratch));
    else
        *(is_named ? &traces->late_spans : &traces->nameless_spans) += 1;
    tm_arena_reset(traces->scratch);
}

static void report(TmTraces *traces, TmProblemLevel level, const char *what, gint64 count) {
    if (count) tm_reader_problem(traces->reader, level, "%s: %" G_GINT64_FORMAT, what, count);
}

void tm_traces_finish(TmTraces *traces) {
    traces->reader->records.line = 0;
    emit_older(traces, FALSE);
    emit_older(traces, g_hash_table_size(traces->by_id) == 1);
    report(traces, TM_PROBLEM_WARNING,
           "traces with no GenAI or OpenInference span were passed over", traces->other_traces);
    report(traces, TM_PROBLEM_LOSS, "spans with no trace id were not read", traces->nameless_spans);
    report(traces, TM_PROBLEM_LOSS,
           "sort this file by trace; spans too far from the rest of theirs were not read",
           traces->late_spans);
}
