/* What `gemini --output-format stream-json` prints. */
#include "base/time.h"
#include "ingest/readers/gemini.h"

typedef struct {
    TmJson *pieces; /* of the answer that is coming in */
} Stream;

static const char *session_of(G_GNUC_UNUSED const TmAgentRun *run, const TmJson *record) {
    return tm_json_equals(record, "type", "init") ? tm_json_string(record, "session_id") : NULL;
}

static gboolean recognises(const TmProbe *probe) {
    return session_of(NULL, probe->first) && tm_json_has(probe->first, "timestamp") &&
           tm_json_has(probe->first, "model");
}

static void add_piece(TmAgentRun *run, const TmJson *piece) {
    Stream *stream = run->state;
    if (!tm_json_is(piece, TM_JSON_STRING)) return;
    if (!stream->pieces) stream->pieces = tm_json_new(run->reader->arena, TM_JSON_ARRAY);
    tm_json_link(stream->pieces, tm_json_copy(run->reader->arena, piece));
}

/* An answer that the stream ends in is left out: the file may yet grow by the rest of it. */
static void finish_answer(TmAgentRun *run) {
    Stream *stream = run->state;
    if (!stream->pieces) return;
    g_autoptr(GString) text = g_string_new(NULL);
    TM_JSON_EACH (piece, stream->pieces)
        g_string_append_len(text, piece->as.string.data, (gssize)piece->as.string.length);
    tm_agent_say(run, "assistant", TM_JSON_OF_TEXT(tm_text_in(text)));
    stream->pieces = NULL;
}

static void take_tool_result(TmAgentRun *run, const TmJson *record) {
    TmToolResult result = TM_TOOL_RESULT;
    result.call_id = tm_json_string(record, "tool_id");
    result.output = tm_json_text(tm_json_any(record, "error.message", "output"), NULL);
    result.is_error = tm_json_equals(record, "status", "error");
    result.denied = tm_json_equals(record, "error.type", "policy_violation");
    tm_gemini_result(run, &result, NULL);
}

static void take_result(TmAgentRun *run, const TmJson *record) {
    const TmJson *stats = tm_json_get(record, "stats");
    double input = tm_json_real(stats, "input_tokens");
    /* Reasoning shows in the total alone. */
    double output =
        fmax(tm_json_real(stats, "output_tokens"), tm_json_real(stats, "total_tokens") - input);
    tm_agent_count(run, NULL, (TmUsage){input, tm_json_real(stats, "cached"), output, NAN});
    if (tm_json_equals(record, "error.type", "FatalTurnLimitedError")) {
        tm_agent_stop(run, "steps", NULL);
    } else if (tm_json_equals(record, "status", "error")) {
        const char *cause = tm_json_string(record, "error.message");
        if (cause || (!run->error && !run->limit))
            tm_agent_stop(run, NULL, cause ? cause : "the turn failed");
    } else if (!run->limit) {
        tm_agent_stop(run, NULL, NULL);
    }
}

static void take_notice(TmAgentRun *run, const TmJson *record) {
    TmText message = tm_json_text(record, "message");
    tm_emit_message(run->reader, run->time_ms, TM_HARNESS_ROLE, message);
    if (tm_text_starts(message, "Maximum session turns"))
        tm_agent_stop(run, "steps", NULL);
    else if (tm_json_equals(record, "severity", "error"))
        tm_agent_stop(run, NULL, message.data);
}

static void take(TmAgentRun *run, const TmJson *record) {
    TmText type = tm_json_text(record, "type");
    gboolean is_piece = tm_text_is(type, "message") && tm_json_true(record, "delta");
    if (!is_piece) finish_answer(run);
    tm_agent_reach(run, tm_json_time(record, "timestamp"));
    if (is_piece) {
        add_piece(run, tm_json_get(record, "content"));
    } else if (tm_text_is(type, "message")) {
        tm_agent_say(run, tm_json_string(record, "role"), tm_json_get(record, "content"));
    } else if (tm_text_is(type, "tool_use")) {
        tm_gemini_call(run, tm_json_string(record, "tool_id"), tm_json_string(record, "tool_name"),
                       tm_json_get(record, "parameters"));
    } else if (tm_text_is(type, "tool_result")) {
        take_tool_result(run, record);
    } else if (tm_text_is(type, "init")) {
        tm_agent_stop(run, NULL, NULL);
        tm_agent_label(run, "model", tm_json_get(record, "model"));
    } else if (tm_text_is(type, "error")) {
        take_notice(run, record);
    } else if (tm_text_is(type, "result")) {
        take_result(run, record);
    }
}

static gboolean read_stream(TmReader *reader, G_GNUC_UNUSED GError **error) {
    static const TmAgentFormat format = {.cli = TM_GEMINI_CLI,
                                         .account = TM_ACCOUNT_STREAM,
                                         .state_bytes = sizeof(Stream),
                                         .session_of = session_of,
                                         .take = take};
    return tm_agent_read(reader, &format);
}

const TmFormat tm_format_gemini_stream = {.name = "gemini-stream",
                                          .summary = "Gemini CLI's output as stream-json",
                                          .recognises = recognises,
                                          .read = read_stream};
