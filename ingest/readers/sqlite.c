/* A home-grown harness's SQLite file with a table trace_event, whose payloads are free-form.
 *
 * The table is read twice, in its own order: sorting could spill unredacted rows to a temporary
 * file. The first pass gathers each run's labels and usage from whichever events have them. */
#include "base/error.h"
#include "ingest/readers/free_form.h"
#include "ingest/readers/native.h"
#include "store/foreign.h"

enum { HEADER_BYTES = 100 };

enum { RUN_ID, SEQUENCE, EVENT_TYPE, TIMESTAMP_MS, PAYLOAD_JSON, COLUMNS };

typedef struct {
    TmReader *reader;
    TmArena *arena; /* for one row */
    GHashTable *runs;
    gboolean has_case, has_outcome;
} Trace;

static gboolean is_sqlite(TmText head) {
    return tm_text_starts(head, "SQLite format 3");
}

static gboolean recognises(const TmProbe *probe) {
    if (!is_sqlite(probe->head) || (!probe->named && tm_is_store_header(probe->head))) return FALSE;
    if (probe->named || tm_text_find(probe->head, "trace_event")) return TRUE;
    g_autoptr(TmStore) file =
        probe->entry->inode ? tm_store_open_foreign(probe->entry->path, tm_text(NULL), NULL) : NULL;
    g_autoptr(TmQuery) query = file ? tm_query(file, "foreign/events") : NULL;
    return query && tm_query_next(query);
}

/* It lasts for the row. */
static const char *text_in(const Trace *trace, TmQuery *query, int column) {
    const char *text = tm_column_string(query, column);
    if (!text || g_utf8_validate(text, -1, NULL)) return text;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return tm_arena_strdup(trace->arena, valid);
}

/* What is not JSON stays as text. */
static const TmJson *payload_in(const Trace *trace, TmQuery *query) {
    TmText text = tm_column_text(query, PAYLOAD_JSON);
    const TmJson *payload = tm_json_parse(trace->reader->records.parser, text, NULL);
    if (payload || !text.length) return payload;
    g_autofree char *valid = g_utf8_make_valid(text.data, (gssize)text.length);
    TmJson *string = tm_json_new(trace->arena, TM_JSON_STRING);
    string->as.string = tm_text(tm_arena_strdup(trace->arena, valid));
    return string;
}

static TmFreeFormRun *run_named(Trace *trace, const char *run_id) {
    TmFreeFormRun *run = g_hash_table_lookup(trace->runs, run_id);
    if (run) return run;
    run = tm_free_form_run_new(trace->reader);
    g_hash_table_insert(trace->runs, tm_arena_strdup(trace->reader->file_arena, run_id), run);
    return run;
}

/* The payload keeps all that it had, and gains the native names. */
static void emit(Trace *trace, TmQuery *query, const char *run_id, const char *type_name,
                 const TmJson *payload) {
    TmArena *arena = trace->arena;
    TmEventType type = tm_event_type_named(tm_text(type_name));
    const TmFreeFormRun *run = run_id ? run_named(trace, run_id) : NULL;
    const TmJson *object = tm_json_is(payload, TM_JSON_OBJECT) ? payload : NULL, *gained = NULL;
    if (run && type == TM_EVENT_RUN_STARTED) gained = run->labels;
    if (run && type == TM_EVENT_RUN_FINISHED) {
        gained = tm_free_form_ending(trace->reader->options, run, object, arena);
        trace->has_outcome |= tm_json_has(gained, "outcome");
    }
    if (type >= TM_EVENT_TOOL_REQUESTED && type <= TM_EVENT_TOOL_COMPLETED)
        gained = tm_free_form_call(type, object, arena);
    trace->has_case |= run && tm_json_has(run->labels, "case_id");
    TmJson *record = tm_json_new(arena, TM_JSON_OBJECT);
    tm_json_add_string(arena, record, "run_id", run_id);
    tm_json_add_string(arena, record, "sequence", text_in(trace, query, SEQUENCE));
    tm_json_add_string(arena, record, "event_type", type_name);
    tm_json_add_string(arena, record, "timestamp_ms", text_in(trace, query, TIMESTAMP_MS));
    tm_json_add_node(arena, record, "payload",
                     gained && (object || !payload) ? tm_json_overlay(arena, object, gained)
                                                    : payload);
    tm_native_emit(trace->reader, record);
}

static gboolean pass_through(Trace *trace, TmStore *file, gboolean emitting, GError **error) {
    g_autoptr(TmQuery) query = tm_query(file, "foreign/events");
    for (gint64 row = 1; tm_query_next(query); row++) {
        tm_arena_reset(trace->arena);
        trace->reader->records.line = row;
        const char *run_id = text_in(trace, query, RUN_ID);
        const char *type = tm_free_form_type(trace->reader->options,
                                             text_in(trace, query, EVENT_TYPE), trace->arena);
        const TmJson *payload = payload_in(trace, query);
        if (emitting)
            emit(trace, query, run_id, type, payload);
        else if (run_id && tm_json_is(payload, TM_JSON_OBJECT))
            tm_free_form_gather(trace->reader, run_named(trace, run_id),
                                tm_event_type_named(tm_text(type)), payload);
    }
    tm_native_emit(trace->reader, NULL);
    trace->reader->records.line = 0;
    return tm_query_finish(query, error) ||
           tm_fail_within(
               error,
               "no table trace_event(run_id, sequence, event_type, timestamp_ms, payload_json) can be read: ");
}

static gboolean read_file(TmReader *reader, GError **error) {
    TmInput *input = reader->records.input;
    gboolean on_disk = reader->entry->inode && reader->entry->size && !input->decoded;
    TmText head = tm_input_peek(input, HEADER_BYTES);
    if (!is_sqlite(head)) return tm_fail(error, TM_ERROR_PARSE, "not a SQLite file");
    if (tm_is_store_header(head))
        return tm_fail(error, TM_ERROR_USAGE, "this is a store; `tracemine merge` adds its runs");
    if (!tm_fields_check_map(reader->options, TRUE, error)) return FALSE;
    g_autoptr(TmStore) file = tm_store_open_foreign(
        reader->entry->path, on_disk ? tm_text(NULL) : tm_input_rest(input), error);
    g_autoptr(TmArena) arena = tm_arena_new();
    g_autoptr(GHashTable) runs = g_hash_table_new(g_str_hash, g_str_equal);
    Trace trace = {.reader = reader, .arena = arena, .runs = runs};
    if (!file || !pass_through(&trace, file, FALSE, error) ||
        !pass_through(&trace, file, TRUE, error))
        return FALSE;
    if (g_hash_table_size(runs) && !trace.has_case)
        tm_reader_problem(
            reader, TM_PROBLEM_WARNING,
            "no run names its case; name the payload's field with --map case=FIELD --replace");
    if (g_hash_table_size(runs) && !trace.has_outcome)
        tm_reader_problem(
            reader, TM_PROBLEM_WARNING,
            "no run has an outcome; name the payload's field with --map outcome=FIELD --replace, "
            "and the last event's type with --map run_finished=TYPE");
    return TRUE;
}

const TmFormat tm_format_sqlite = {.name = "sqlite",
                                   .summary = "a SQLite file with a table trace_event",
                                   .recognises = recognises,
                                   .read = read_file,
                                   .changes_unseen = TRUE};
