/* What `claude -p --output-format stream-json` or `json` prints, and the Agent SDK's messages. */
#include "base/time.h"
#include "ingest/readers/claude.h"

typedef struct {
    TmUsage totals;   /* of the run, up to the last result */
    TmUsage reported; /* what that result gave as its totals */
} Stream;

static gboolean recognises(const TmProbe *probe) {
    TM_JSON_EACH (record, probe->records) {
        if (!tm_json_string(record, "session_id")) continue;
        if (tm_json_equals(record, "type", "system") && tm_json_string(record, "subtype"))
            return TRUE;
        if (tm_json_equals(record, "type", "result") && tm_json_has(record, "num_turns"))
            return TRUE;
        if (tm_json_has(record, "parent_tool_use_id") && tm_json_get(record, "message.role"))
            return TRUE;
    }
    return FALSE;
}

/* Hooks can speak under the id of the process before a resumed session takes its own. */
static const char *session_of(G_GNUC_UNUSED const TmAgentRun *run, const TmJson *record) {
    if (tm_json_equals(record, "type", "system") && !tm_json_equals(record, "subtype", "init"))
        return NULL;
    return tm_json_get(record, "parent_tool_use_id") ? NULL : tm_json_string(record, "session_id");
}

/* `modelUsage` takes in sub-agents, which `usage` does not. */
static TmUsage reported_usage(const TmJson *result, TmUsage turn) {
    const TmJson *models = tm_json_get(result, "modelUsage");
    TmUsage usage = tm_json_first(models) ? (TmUsage){0} : turn;
    TM_JSON_EACH (model, models) {
        double read = fmax(tm_json_real(model, "cacheReadInputTokens"), 0);
        usage.input += fmax(tm_json_real(model, "inputTokens"), 0) + read +
                       fmax(tm_json_real(model, "cacheCreationInputTokens"), 0);
        usage.cached += read;
        usage.output += fmax(tm_json_real(model, "outputTokens"), 0);
    }
    usage.cost_usd =
        tm_json_real(tm_json_any(result, "total_cost_usd", "total_cost", "cost_usd"), NULL);
    return usage;
}

static void replace_total(TmReader *reader, const char *field, double *total, double more) {
    if (isnan(more)) {
        *total = fmax(tm_json_real(reader->finished, field), 0);
        return;
    }
    *total += fmax(more, 0);
    tm_set_integer(reader, reader->finished, field, 0);
    tm_add_total(reader, field, *total);
}

/* A result corrects what its turn's messages gave, whose output counts are placeholders. Newer
 * versions carry their totals over a resume and older ones do not: totals were carried over if
 * they have grown by at least this turn. */
static void count_result(TmAgentRun *run, const TmJson *result) {
    Stream *stream = run->state;
    TmUsage turn = tm_chat_usage(tm_json_get(result, "usage"));
    TmUsage reported = reported_usage(result, turn);
    TmUsage more = tm_usage_since(reported, stream->reported);
    if (!(more.input >= fmax(turn.input, 0))) more = reported;
    stream->reported = reported;
    replace_total(run->reader, "input_tokens", &stream->totals.input, more.input);
    replace_total(run->reader, "cached_tokens", &stream->totals.cached, more.cached);
    replace_total(run->reader, "output_tokens", &stream->totals.output, more.output);
    replace_total(run->reader, "cost_usd", &stream->totals.cost_usd, more.cost_usd);
    tm_add_total(run->reader, "duration_ms", tm_json_real(result, "duration_ms"));
}

static void take_result(TmAgentRun *run, const TmJson *result) {
    count_result(run, result);
    const TmJson *model = tm_json_first(tm_json_get(result, "modelUsage"));
    if (model && !model->next) tm_agent_label(run, "model", TM_JSON_OF_TEXT(tm_json_key(model)));
    TmText subtype = tm_json_text(result, "subtype");
    if (tm_text_is(subtype, "error_max_turns") ||
        tm_text_is(subtype, "error_max_structured_output_retries")) {
        tm_agent_stop(run, "steps", NULL);
    } else if (tm_text_is(subtype, "error_max_budget_usd")) {
        tm_agent_stop(run, "cost", NULL);
    } else if (tm_json_true(result, "is_error") || tm_text_starts(subtype, "error")) {
        TmText cause = tm_chat_text(run->reader->arena, tm_json_any(result, "errors", "result"));
        tm_claude_stop(run, cause.length ? cause.data : subtype.data);
    } else {
        tm_agent_stop(run, NULL, NULL);
    }
}

static void take_system(TmAgentRun *run, const TmJson *record) {
    TmArena *arena = run->reader->arena;
    if (tm_json_equals(record, "subtype", "init")) {
        tm_agent_label(run, "model", tm_json_get(record, "model"));
        tm_agent_label(run, "harness_version", tm_json_get(record, "claude_code_version"));
    } else if (tm_json_equals(record, "subtype", "permission_denied")) {
        TmAgentCall *call = tm_agent_find_call(run, tm_json_string(record, "tool_use_id"));
        if (call) call->denied = TRUE;
    } else if (tm_json_equals(record, "subtype", "api_retry")) {
        /* An agent that is killed while it waits to try again met an outage. */
        const char *status = tm_json_as_string(arena, record, "error_status");
        const char *cause = tm_json_as_string(arena, record, "error");
        tm_claude_stop(run,
                       tm_arena_printf(arena, "API Error: %s %s", status ? status : "no answer",
                                       cause ? cause : "unknown"));
    }
}

static void take(TmAgentRun *run, const TmJson *record) {
    const char *parent = tm_json_string(record, "parent_tool_use_id");
    const char *agent = tm_json_string(record, "agent_id");
    run->reader->agent = parent && agent ? agent : parent;
    tm_agent_reach(run, tm_json_time(tm_json_any(record, "timestamp", "written_at"), NULL));
    if (tm_json_equals(record, "type", "result"))
        take_result(run, record);
    else if (tm_json_equals(record, "type", "system"))
        take_system(run, record);
    else
        tm_claude_take_message(run, record);
    run->reader->agent = NULL;
}

static gboolean read_stream(TmReader *reader, G_GNUC_UNUSED GError **error) {
    static const TmAgentFormat format = {.cli = TM_CLAUDE_CLI,
                                         .account = TM_ACCOUNT_STREAM,
                                         .state_bytes = sizeof(Stream),
                                         .injected = tm_claude_injected,
                                         .session_of = session_of,
                                         .take = take};
    return tm_agent_read(reader, &format);
}

const TmFormat tm_format_claude_stream = {.name = "claude-stream",
                                          .summary = "Claude Code's output with -p, as JSON",
                                          .recognises = recognises,
                                          .read = read_stream};
