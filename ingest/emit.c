/* How a reader builds a run and its events. */
#include "ingest/reader.h"

void tm_emit_id(TmReader *reader, const char *id) {
    reader->identity = tm_hash(tm_text(id), reader->identity);
}

void tm_emit_id_from(TmReader *reader, const TmJson *content) {
    reader->identity = tm_hash(tm_text("content"), reader->identity ^ tm_json_hash(content));
}

void tm_set(TmReader *reader, TmJson *payload, const char *field, const TmJson *value) {
    if (!tm_json_get(value, NULL) || tm_json_equals(value, NULL, "")) return;
    const TmJson *copy = tm_json_copy(reader->arena, value);
    TmJson *member = (TmJson *)tm_json_member(payload, field);
    if (!member) member = tm_json_add(reader->arena, payload, field, copy->type);
    member->type = copy->type;
    member->as = copy->as;
    member->count = copy->count;
}

void tm_set_string(TmReader *reader, TmJson *payload, const char *field, const char *value) {
    if (value)
        tm_set(reader, payload, field,
               &(TmJson){.type = TM_JSON_STRING, .as.string = tm_text(value)});
}

void tm_set_integer(TmReader *reader, TmJson *payload, const char *field, gint64 value) {
    if (value != TM_UNKNOWN)
        tm_set(reader, payload, field, &(TmJson){.type = TM_JSON_INTEGER, .as.integer = value});
}

void tm_set_real(TmReader *reader, TmJson *payload, const char *field, double value) {
    if (isfinite(value))
        tm_set(reader, payload, field, &(TmJson){.type = TM_JSON_REAL, .as.real = value});
}

void tm_add_total(TmReader *reader, const char *field, double amount) {
    if (!(amount >= 0)) return;
    double total = fmax(tm_json_real(reader->finished, field), 0) + amount;
    if (g_str_has_suffix(field, "_usd") || total >= (double)G_MAXINT64)
        tm_set_real(reader, reader->finished, field, total);
    else
        tm_set_integer(reader, reader->finished, field, llround(total));
}

void tm_emit_outcome(TmReader *reader, TmOutcome outcome) {
    tm_set_string(reader, reader->finished, "outcome", tm_outcome_names[outcome]);
}

gboolean tm_score_passes(const TmReadOptions *options, double score) {
    const double rounding = 1e-9; /* ten weights of 0.1 add up to a hair under 1 */
    return score >= options->pass_at - rounding;
}

void tm_emit_score(TmReader *reader, double score) {
    if (!isfinite(score)) return;
    tm_set_real(reader, reader->finished, "score", score);
    tm_emit_outcome(reader,
                    tm_score_passes(reader->options, score) ? TM_OUTCOME_PASS : TM_OUTCOME_FAIL);
}

void tm_emit_origin(TmReader *reader, guint levels_up) {
    reader->head.origin = (TmOrigin){tm_entry_stem(reader->entry, levels_up, reader->arena),
                                     tm_entry_place(reader->entry, levels_up)};
}

void tm_emit_origin_of_single_run(TmReader *reader) {
    tm_emit_origin(reader, !reader->alone);
}

void tm_emit(TmReader *reader, TmEventType type, gint64 time_ms, TmJson *payload) {
    if (time_ms != TM_UNKNOWN) {
        if (reader->started_ms == TM_UNKNOWN || time_ms < reader->started_ms)
            reader->started_ms = time_ms;
        reader->finished_ms = MAX(reader->finished_ms, time_ms);
    }
    tm_json_add_string(reader->arena, payload, "agent", reader->agent);
    TmEvent event = {
        .sequence = ++reader->sequence, .timestamp_ms = time_ms, .type = type, .payload = payload};
    reader->sink->event(reader->sink, &event, reader->records.line);
}

void tm_emit_message(TmReader *reader, gint64 time_ms, const char *role, TmText text) {
    if (!tm_text_trim(text).length) return;
    TmJson *payload = tm_json_new(reader->arena, TM_JSON_OBJECT);
    tm_json_add_string(reader->arena, payload, "role", role);
    tm_json_add_text(reader->arena, payload, "text", text);
    tm_emit(reader, TM_EVENT_MESSAGE, time_ms, payload);
}

static TmJson *call_payload(TmReader *reader, const char *call_id, const char *tool) {
    TmJson *payload = tm_json_new(reader->arena, TM_JSON_OBJECT);
    tm_json_add_string(reader->arena, payload, "call_id", call_id);
    tm_json_add_string(reader->arena, payload, "tool", tool);
    return payload;
}

void tm_emit_call(TmReader *reader, gint64 time_ms, const char *call_id, const char *tool,
                  const TmJson *input) {
    TmText encoded = tm_text_trim(tm_json_text(input, NULL));
    const TmJson *decoded =
        tm_text_starts(encoded, "{") ? tm_json_read(reader->arena, encoded) : NULL;
    TmJson *payload = call_payload(reader, call_id, tool);
    tm_json_add_node(reader->arena, payload, "input", decoded ? decoded : input);
    tm_emit(reader, TM_EVENT_TOOL_REQUESTED, time_ms, payload);
}

void tm_emit_result(TmReader *reader, const TmToolResult *result) {
    TmArena *arena = reader->arena;
    TmJson *payload = call_payload(reader, result->call_id, result->tool);
    tm_json_add_integer(arena, payload, "exit_code", result->exit_code);
    if (result->is_error && !result->denied) tm_json_add_boolean(arena, payload, "is_error", TRUE);
    tm_json_add_integer(arena, payload, "duration_ms", result->duration_ms);
    tm_json_add_text(arena, payload, result->denied ? "reason" : "output", result->output);
    tm_emit(reader, result->denied ? TM_EVENT_POLICY_DENIED : TM_EVENT_TOOL_COMPLETED,
            result->time_ms, payload);
}

void tm_emit_check(TmReader *reader, gint64 time_ms, const char *check, gboolean passed,
                   TmText output) {
    TmJson *payload = tm_json_new(reader->arena, TM_JSON_OBJECT);
    tm_json_add_string(reader->arena, payload, "check", check);
    tm_json_add_text(reader->arena, payload, "output", output);
    tm_emit(reader, passed ? TM_EVENT_VERIFICATION_PASSED : TM_EVENT_VERIFICATION_FAILED, time_ms,
            payload);
}

static void start_run(TmReader *reader) {
    TmArena *arena = reader->arena;
    tm_arena_reset(arena);
    reader->started = tm_json_new(arena, TM_JSON_OBJECT);
    reader->finished = tm_json_new(arena, TM_JSON_OBJECT);
    reader->defaults = tm_json_new(arena, TM_JSON_OBJECT);
    reader->started_ms = reader->finished_ms = TM_UNKNOWN;
    reader->head = (TmRunHead){.source = reader->format->name, .whole = TRUE};
    reader->id_space = reader->format->name;
    reader->agent = NULL;
    reader->identity = reader->sequence = 0;
}

void tm_emit_end(TmReader *reader) {
    g_assert(reader->identity != 0);
    reader->agent = NULL;
    if (reader->finished->count)
        tm_emit(reader, TM_EVENT_RUN_FINISHED, reader->finished_ms, reader->finished);
    reader->sequence = -1;
    tm_emit(reader, TM_EVENT_RUN_STARTED, reader->started_ms, reader->started);
    char run_id[sizeof(guint64) * 2 + 1];
    g_snprintf(run_id, sizeof run_id, "%016" G_GINT64_MODIFIER "x",
               tm_hash(tm_text(reader->id_space), reader->identity));
    if (!reader->head.origin.name) tm_emit_origin(reader, 0);
    /* A report that comes later calls the job by its own name. */
    if (reader->options->batch)
        tm_set_string(reader, reader->defaults, "job", reader->head.origin.name);
    reader->head.run_id = run_id;
    reader->head.defaults = reader->defaults;
    reader->sink->close(reader->sink, &reader->head);
    start_run(reader);
}

void tm_emit_drop(TmReader *reader) {
    reader->sink->close(reader->sink, NULL);
    start_run(reader);
}
