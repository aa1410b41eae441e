/* A home-grown harness's SQLite file with a table trace_event, whose payloads are free-form.
 *
 * The table is read twice, in its own order: sorting could spill unredacted rows to a temporary
 * file. The first pass gathers each run's labels and usage from whichever events have them. */
#include "base/config.h"
#include "base/error.h"
#include "ingest/readers/chat.h"
#include "ingest/readers/fields.h"
#include "ingest/readers/native.h"
#include "store/foreign.h"

enum { HEADER_BYTES = 100 };

enum { RUN_ID, SEQUENCE, EVENT_TYPE, TIMESTAMP_MS, PAYLOAD_JSON, COLUMNS };

typedef struct {
    TmJson *labels;
    const TmJson *verdict;
    double totals[TM_FIELDS];
} Run;

typedef struct {
    TmReader *reader;
    TmArena *arena; /* for one row */
    GHashTable *runs;
    gboolean has_case, has_outcome;
} Trace;

static const char *const event_names[][2] = {
    {"run_started", "run_start runstart start started task_started trial_started"},
    {"run_finished",
     "run_end run_ended run_completed run_complete end finished task_finished trial_finished"},
    {"tool_requested", "tool_call tool_called tool_use tool_started"},
    {"tool_completed", "tool_result tool_finished tool_output"}};

static const char *const payload_names[][2] = {{"call_id", "call_id tool_call_id tool_use_id"},
                                               {"tool", "tool tool_name name"},
                                               {"input", "input arguments args command"},
                                               {"output", "output result stdout content error"},
                                               {"exit_code", "exit_code returncode exit_status"},
                                               {"is_error", "is_error"},
                                               {"duration_ms", "duration_ms elapsed_ms"}};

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

static gboolean is_among(const char *name, const char *names) {
    g_auto(GStrv) each = g_strsplit(names, " ", 0);
    for (char **known = each; *known; known++)
        if (tm_config_same_key(name, *known)) return TRUE;
    return FALSE;
}

static const char *type_for(const Trace *trace, const char *given) {
    if (!given || tm_event_type_named(tm_text(given)) != TM_EVENT_OTHER) return given;
    TM_JSON_EACH (pair, trace->reader->options->map)
        if (tm_json_equals(pair, NULL, given) && tm_event_type_named(tm_json_key(pair)))
            return pair->key;
    const char *plain = g_strdelimit(tm_arena_strdup(trace->arena, given), ".:", '_');
    for (TmEvent each = {.type = TM_EVENT_RUN_STARTED}; each.type < TM_EVENT_TYPES; each.type++)
        if (tm_config_same_key(plain, tm_event_type_name(&each))) return tm_event_type_name(&each);
    for (gsize i = 0; i < G_N_ELEMENTS(event_names); i++)
        if (is_among(plain, event_names[i][1])) return event_names[i][0];
    return given;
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

static const char *text_in(const Trace *trace, TmQuery *query, int column) {
    const char *text = tm_column_string(query, column);
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return tm_arena_strdup(trace->arena, valid);
}

static void read_totals(const Trace *trace, const TmJson *payload, double totals[TM_FIELDS]) {
    const TmJson *found[TM_FIELDS], *usage = tm_config_get(payload, "usage"),
                                    *within[TM_FIELDS] = {0};
    if (!usage) usage = tm_config_get(payload, "token_usage");
    tm_fields_find(trace->reader->options, payload, found);
    if (tm_json_is(usage, TM_JSON_OBJECT)) tm_fields_find(trace->reader->options, usage, within);
    for (TmField field = TM_FIELD_COST; field <= TM_FIELD_OUTPUT_TOKENS; field++)
        totals[field] = tm_json_real(found[field] ? found[field] : within[field], NULL);
    /* Anthropic's input_tokens leaves out what was read from the cache and written to it. */
    double cached = tm_json_real(usage, "cache_read_input_tokens");
    totals[TM_FIELD_INPUT_TOKENS] +=
        fmax(cached, 0) + fmax(tm_json_real(usage, "cache_creation_input_tokens"), 0);
    if (!isnan(cached)) totals[TM_FIELD_CACHED_TOKENS] = cached;
}

static Run *run_named(Trace *trace, const char *run_id) {
    Run *run = g_hash_table_lookup(trace->runs, run_id);
    if (run) return run;
    TmArena *arena = trace->reader->file_arena;
    run = tm_arena_new0(arena, Run, 1);
    run->labels = tm_json_new(arena, TM_JSON_OBJECT);
    for (TmField field = 0; field < TM_FIELDS; field++) run->totals[field] = NAN;
    g_hash_table_insert(trace->runs, tm_arena_strdup(arena, run_id), run);
    return run;
}

static void gather(Trace *trace, Run *run, TmEventType type, const TmJson *payload) {
    const TmReadOptions *options = trace->reader->options;
    TmArena *arena = trace->reader->file_arena;
    const TmJson *found[TM_FIELDS];
    tm_fields_find(options, payload, found);
    /* Elsewhere a `name` or a `status` is a tool's, so only what --map names counts there. */
    gboolean opens = type == TM_EVENT_RUN_STARTED, closes = type == TM_EVENT_RUN_FINISHED;
    for (TmField field = 0; field <= TM_FIELD_DIFFICULTY; field++) {
        const TmJson *value = tm_json_get(found[field], NULL);
        gboolean is_label = field == TM_FIELD_CASE || field >= TM_FIELD_TRIAL;
        if (!value || !is_label || tm_json_has(run->labels, tm_field_name(field))) continue;
        gboolean is_prose = field == TM_FIELD_CASE && tm_text_find(tm_json_text(value, NULL), " ");
        if (tm_field_mapped(options, field) ||
            ((opens || closes || field == TM_FIELD_MODEL) && !is_prose))
            tm_json_add_node(arena, run->labels, tm_field_name(field), tm_json_copy(arena, value));
    }
    if (closes) return;
    if (tm_field_mapped(options, TM_FIELD_OUTCOME) && tm_json_get(found[TM_FIELD_OUTCOME], NULL))
        run->verdict = tm_json_copy(arena, found[TM_FIELD_OUTCOME]);
    double totals[TM_FIELDS];
    read_totals(trace, payload, totals);
    for (TmField field = TM_FIELD_COST; field <= TM_FIELD_OUTPUT_TOKENS; field++)
        if (!isnan(totals[field])) run->totals[field] = fmax(run->totals[field], 0) + totals[field];
}

static TmJson *ending_of(Trace *trace, const Run *run, const TmJson *payload) {
    TmArena *arena = trace->arena;
    const TmJson *found[TM_FIELDS];
    tm_fields_find(trace->reader->options, payload, found);
    const TmJson *result = tm_json_any(payload, "result", "verdict", "outcome", "evaluation");
    if (!found[TM_FIELD_OUTCOME] && !found[TM_FIELD_SCORE] && tm_json_is(result, TM_JSON_OBJECT))
        tm_fields_find(trace->reader->options, result, found);
    TmJson *ending = tm_json_new(arena, TM_JSON_OBJECT);
    const TmJson *verdict = found[TM_FIELD_OUTCOME] ? found[TM_FIELD_OUTCOME] : run->verdict;
    TmOutcome outcome = TM_OUTCOME_UNJUDGED;
    double score = tm_json_real(found[TM_FIELD_SCORE], NULL);
    tm_json_add_real(arena, ending, "score", score);
    if (!isnan(tm_json_real(verdict, NULL))) score = tm_json_real(verdict, NULL);
    if (!tm_verdict_in_words(verdict, &outcome) && !isnan(score))
        outcome = score >= trace->reader->options->pass_at ? TM_OUTCOME_PASS : TM_OUTCOME_FAIL;
    if (outcome != TM_OUTCOME_UNJUDGED)
        tm_json_add_string(arena, ending, "outcome", tm_outcome_names[outcome]);
    trace->has_outcome |= outcome != TM_OUTCOME_UNJUDGED;
    if (tm_field_mapped(trace->reader->options, TM_FIELD_ERROR) || outcome != TM_OUTCOME_UNJUDGED)
        tm_json_add_string(
            arena, ending, "error",
            outcome == TM_OUTCOME_PASS ? NULL : tm_json_string(found[TM_FIELD_ERROR], NULL));
    double totals[TM_FIELDS];
    read_totals(trace, payload, totals);
    for (TmField field = TM_FIELD_COST; field <= TM_FIELD_OUTPUT_TOKENS; field++) {
        double total = isnan(totals[field]) ? run->totals[field] : totals[field];
        if (field == TM_FIELD_COST)
            tm_json_add_real(arena, ending, "cost_usd", total);
        else if (fabs(total) < (double)G_MAXINT64)
            tm_json_add_integer(arena, ending, tm_field_name(field), llround(total));
    }
    return ending;
}

static TmJson *call_fields_of(const Trace *trace, TmEventType type, const TmJson *payload) {
    TmJson *fields = tm_json_new(trace->arena, TM_JSON_OBJECT);
    for (gsize i = 0; i < G_N_ELEMENTS(payload_names); i++) {
        const char *name = payload_names[i][0];
        if (tm_json_has(payload, name) ||
            g_str_equal(name, type == TM_EVENT_TOOL_REQUESTED ? "output" : "input"))
            continue;
        TM_JSON_EACH (member, payload)
            if (member->type && !tm_json_has(fields, name) &&
                is_among(member->key, payload_names[i][1]))
                tm_json_add_node(trace->arena, fields, name, member);
    }
    TmText errors = tm_json_text(payload, "stderr");
    if (errors.length && !tm_json_has(payload, "output")) {
        const char *output = tm_json_string(fields, "output");
        TmJson *both = tm_json_new(trace->arena, TM_JSON_OBJECT);
        tm_json_add_string(trace->arena, both, "output",
                           tm_arena_printf(trace->arena, "%s%s%s", output ? output : "",
                                           output && *output ? "\n" : "", errors.data));
        fields = tm_json_overlay(trace->arena, fields, both);
    }
    if (type == TM_EVENT_TOOL_COMPLETED && tm_json_has(payload, "success") &&
        !tm_json_true(payload, "success"))
        tm_json_add_boolean(trace->arena, fields, "is_error", TRUE);
    return fields;
}

/* The payload keeps all that it had, and gains the native names. */
static void emit(Trace *trace, TmQuery *query, const char *run_id, const char *type_name,
                 const TmJson *payload) {
    TmArena *arena = trace->arena;
    TmEventType type = tm_event_type_named(tm_text(type_name));
    const Run *run = run_id ? run_named(trace, run_id) : NULL;
    const TmJson *object = tm_json_is(payload, TM_JSON_OBJECT) ? payload : NULL, *gained = NULL;
    if (run && type == TM_EVENT_RUN_STARTED) gained = run->labels;
    if (run && type == TM_EVENT_RUN_FINISHED) gained = ending_of(trace, run, object);
    if (type >= TM_EVENT_TOOL_REQUESTED && type <= TM_EVENT_TOOL_COMPLETED)
        gained = call_fields_of(trace, type, object);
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
        const char *type = type_for(trace, text_in(trace, query, EVENT_TYPE));
        const TmJson *payload = payload_in(trace, query);
        if (emitting)
            emit(trace, query, run_id, type, payload);
        else if (run_id && tm_json_is(payload, TM_JSON_OBJECT))
            gather(trace, run_named(trace, run_id), tm_event_type_named(tm_text(type)), payload);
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
