/* What `codex exec --json` prints. It has no prompt, model or times, and no denied calls. */
#include "ingest/readers/codex_old_stream.h"

typedef struct {
    TmUsage reported; /* at the end of the last turn */
    guint process;    /* item ids start again in each */
    TmCodexOldStream old;
} Stream;

static const char *session_of(G_GNUC_UNUSED const TmAgentRun *run, const TmJson *record) {
    if (tm_json_equals(record, "type", "thread.started"))
        return tm_json_string(record, "thread_id");
    if (tm_json_equals(record, "type", "session.created"))
        return tm_json_string(record, "session_id");
    return NULL;
}

static gboolean recognises(const TmProbe *probe) {
    TM_JSON_EACH (record, probe->records)
        if (session_of(NULL, record) || tm_codex_is_old_heading(record) ||
            tm_codex_is_old_turn_start(record) ||
            (tm_json_equals(record, "type", "item.completed") && tm_json_get(record, "item.id")))
            return TRUE;
    return FALSE;
}

static void take_item(TmAgentRun *run, const TmJson *item, gboolean is_complete) {
    const Stream *stream = run->state;
    TmArena *arena = run->reader->arena;
    TmText type = tm_json_text(tm_json_any(item, "type", "item_type"), NULL);
    if (!type.data || tm_text_is(type, "error")) return; /* such an item is a mere warning */
    tm_agent_stop(run, NULL, NULL);
    const char *id = tm_json_string(item, "id");
    if (id && stream->process > 1) {
        TmJson *renamed = tm_json_new(arena, TM_JSON_OBJECT);
        id = tm_arena_printf(arena, "%s.%u", id, stream->process);
        tm_json_add_string(arena, renamed, "id", id);
        item = tm_json_overlay(arena, item, renamed);
    }
    if (tm_text_is(type, "agent_message") || tm_text_is(type, "assistant_message") ||
        tm_text_is(type, "plan")) {
        if (is_complete) tm_agent_say(run, "assistant", tm_json_get(item, "text"));
    } else if (tm_text_is(type, "todo_list")) {
        tm_agent_plan(run, tm_json_get(item, "items"), "text");
    } else if (is_complete || !tm_text_is(type, "web_search")) { /* it starts without its query */
        gboolean is_call = tm_agent_find_call(run, id) || tm_codex_item_call(run, item);
        if (is_call && is_complete) tm_codex_item_result(run, item);
    }
}

/* Usage is that of the thread so far; where it has fallen, a resume began it again. */
static void count_turn(TmAgentRun *run, TmUsage reported) {
    Stream *stream = run->state;
    TmUsage more = tm_usage_since(reported, stream->reported);
    tm_agent_count(run, NULL, more.input < 0 || more.output < 0 ? reported : more);
    stream->reported = reported;
}

static void take(TmAgentRun *run, const TmJson *record) {
    TmText type = tm_json_text(record, "type");
    if (!type.data) {
        tm_codex_take_old_line(run, &((Stream *)run->state)->old, record);
    } else if (tm_text_starts(type, "item.")) {
        take_item(run, tm_json_get(record, "item"), tm_text_is(type, "item.completed"));
    } else if (session_of(run, record)) {
        ((Stream *)run->state)->process++;
    } else if (tm_text_is(type, "turn.completed")) {
        tm_agent_stop(run, NULL, NULL);
        count_turn(run, tm_codex_usage(tm_json_get(record, "usage")));
    } else if (tm_text_is(type, "turn.failed") || tm_text_is(type, "error")) {
        tm_codex_stop(run, tm_json_string(tm_json_any(record, "error.message", "message"), NULL));
    }
}

static gboolean read_stream(TmReader *reader, G_GNUC_UNUSED GError **error) {
    static const TmAgentFormat format = {.cli = TM_CODEX_CLI,
                                         .account = TM_ACCOUNT_STREAM,
                                         .state_bytes = sizeof(Stream),
                                         .session_of = session_of,
                                         .starts_unnamed = tm_codex_is_old_heading,
                                         .take = take};
    return tm_agent_read(reader, &format);
}

const TmFormat tm_format_codex_stream = {.name = "codex-stream",
                                         .summary = "Codex CLI's output with exec --json",
                                         .recognises = recognises,
                                         .read = read_stream};
