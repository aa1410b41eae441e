/* Gemini CLI's saved log, chats/session-TIME-ID.jsonl, or in older versions one JSON document.
 * Its sub-agents' logs are in chats/SESSION/.
 *
 * A message is written again each time it grows, so each of its parts is taken when it first
 * shows. $patch and $rewindTo change what the model will see, not what it did, and are not applied.
 */
#include "base/time.h"
#include "ingest/readers/gemini.h"

typedef struct {
    gboolean was_answered;
} Log;

static const char *session_of(G_GNUC_UNUSED const TmAgentRun *run, const TmJson *record) {
    return tm_json_string(record, "sessionId");
}

static gboolean recognises(const TmProbe *probe) {
    return session_of(NULL, probe->first) && tm_json_has(probe->first, "projectHash");
}

static TmLogHeading heading_of(const TmJson *record) {
    return (TmLogHeading){
        NULL, tm_json_equals(record, "kind", "subagent") ? session_of(NULL, record) : NULL,
        tm_json_time(record, "startTime")};
}

static void adopt_subagents(TmAgentRun *run) {
    if (strchr(run->session, '/') || *run->session == '.') return;
    g_autofree char *path = g_build_filename("..", run->session, NULL);
    g_autoptr(TmEntry) folder = tm_entry_find(run->entry, path);
    if (!folder || !folder->is_folder) return;
    g_autoptr(GPtrArray) files = tm_entry_files(folder);
    for (guint i = 0; i < files->len; i++) {
        const TmEntry *file = files->pdata[i];
        if (strstr(file->name, ".json")) tm_agent_adopt(run, file, NULL);
    }
}

static gboolean begin(TmAgentRun *run, const TmJson *record) {
    TmReader *reader = run->reader;
    if (!heading_of(record).agent) return adopt_subagents(run), TRUE;
    /* A log's name ends in the first eight characters of its session's id. */
    const char *parent = tm_entry_stem(run->entry, 1, reader->arena);
    g_autofree char *ending = g_strdup_printf("-%.8s.json", parent);
    g_autoptr(TmEntry) chats = tm_entry_find(run->entry, "../..");
    g_autoptr(TmEntry) parent_log = tm_agent_find_log(chats, ending);
    if (parent_log) return tm_agent_leave_to(run, parent_log);
    reader->head.rank = TM_ACCOUNT_PART;
    reader->agent = run->session;
    return TRUE;
}

/* `call` is NULL for a response that is not with its call. */
static void take_response(TmAgentRun *run, const char *id, const TmJson *response,
                          const TmJson *call) {
    if (!tm_agent_is_new(run, "result", id)) return;
    tm_agent_reach(run, tm_json_time(call, "timestamp"));
    const TmJson *output = tm_json_any(response, "error", "output", "content");
    if (!output) output = tm_json_any(call, "result", "resultDisplay");
    TmToolResult result = TM_TOOL_RESULT;
    result.call_id = id;
    result.output = tm_chat_text(run->reader->arena, output);
    result.is_error = tm_json_get(response, "error") || tm_json_equals(call, "status", "error") ||
                      tm_json_equals(call, "status", "cancelled");
    tm_gemini_result(run, &result, tm_json_get(call, "resultDisplay"));
}

static void take_calls(TmAgentRun *run, const TmJson *calls) {
    static const char *const ends[] = {"success", "error", "cancelled", NULL};
    TM_JSON_EACH (call, calls) {
        const char *id = tm_json_string(call, "id");
        if (!tm_agent_find_call(run, id))
            tm_gemini_call(run, id, tm_json_string(call, "name"), tm_json_get(call, "args"));
    }
    TM_JSON_EACH (call, calls)
        if (tm_text_starts_any(tm_json_text(call, "status"), ends))
            take_response(run, tm_json_string(call, "id"),
                          tm_json_get(call, "result.0.functionResponse.response"), call);
}

static void take_answer(TmAgentRun *run, const TmJson *message) {
    const TmJson *tokens = tm_json_get(message, "tokens");
    ((Log *)run->state)->was_answered = TRUE;
    tm_agent_stop(run, NULL, NULL);
    tm_agent_label(run, "model", tm_json_get(message, "model"));
    tm_agent_count(
        run, tm_json_string(message, "id"),
        (TmUsage){tm_json_real(tokens, "input") + fmax(tm_json_real(tokens, "tool"), 0),
                  tm_json_real(tokens, "cached"),
                  tm_json_real(tokens, "output") + fmax(tm_json_real(tokens, "thoughts"), 0), NAN});
    take_calls(run, tm_json_get(message, "toolCalls"));
}

static void take_message(TmAgentRun *run, const TmJson *message) {
    const char *id = tm_json_string(message, "id");
    const TmJson *content = tm_json_get(message, "content");
    TmText type = tm_json_text(message, "type"), text = tm_chat_text(run->reader->arena, content);
    if (tm_agent_is_new(run, "message", id))
        tm_agent_reach(run, tm_json_time(message, "timestamp"));
    gboolean has_new_text = text.length && tm_agent_is_new(run, "text", id);
    if (tm_text_is(type, "gemini")) {
        if (has_new_text) tm_agent_say(run, "assistant", content);
        take_answer(run, message);
    } else if (tm_text_is(type, "user")) {
        TM_JSON_EACH (part, content) {
            const char *call_id = tm_json_string(part, "functionResponse.id");
            if (tm_agent_find_call(run, call_id))
                take_response(run, call_id, tm_json_get(part, "functionResponse.response"), NULL);
        }
        if (has_new_text) tm_agent_say(run, "user", content);
    } else if (tm_text_is(type, "error") && has_new_text) {
        if (tm_text_find(text, "API Error")) tm_agent_stop(run, NULL, text.data);
    }
}

static void take(TmAgentRun *run, const TmJson *record) {
    if (tm_json_has(record, "type")) take_message(run, record);
    TM_JSON_EACH (message, tm_json_any(record, "messages", "$set.messages"))
        take_message(run, message);
    /* The log's only sign of an outage: the CLI takes back a prompt that it could not send. */
    if (tm_json_has(record, "$rewindTo") && !((Log *)run->state)->was_answered)
        tm_agent_stop(run, NULL, "API Error: the first request to the model failed");
}

static gboolean read_log(TmReader *reader, G_GNUC_UNUSED GError **error) {
    static const char *const injected[] = {"<session_context>", "This is the Gemini CLI.",
                                           "System: ", NULL};
    static const TmAgentFormat format = {.cli = TM_GEMINI_CLI,
                                         .account = TM_ACCOUNT_LOG,
                                         .state_bytes = sizeof(Log),
                                         .injected = injected,
                                         .session_of = session_of,
                                         .begin = begin,
                                         .take = take,
                                         .heading_of = heading_of};
    return tm_agent_read(reader, &format);
}

const TmFormat tm_format_gemini_session = {.name = "gemini-session",
                                           .summary = "Gemini CLI's saved log, with sub-agents",
                                           .recognises = recognises,
                                           .read = read_log};
