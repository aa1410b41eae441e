/* Codex's saved log, sessions/YYYY/MM/DD/rollout-TIME-THREAD.jsonl. Each sub-agent has a thread
 * and a log of its own. Most things are there twice: what the model saw and said (`response_item`)
 * is read, and events only for what that lacks. */
#include "base/time.h"
#include "ingest/readers/codex.h"

enum { SECOND_MS = 1000, DAY_MS = 24 * 3600 * SECOND_MS, UUID_BYTES = 36 };

typedef struct {
    const char *thread;
    gint64 opened_ms;
    gboolean is_replaying; /* a fork starts with a copy of its parent's history */
    gboolean has_usage_records;
    double total_tokens;
    gint64 spawned_ms; /* of the earliest call that may have started a sub-agent not yet found */
    gboolean spawn_answered; /* and results have come since, so the model's next word follows all */
    /* In code mode the model's one tool runs a script, and the calls of that are what counts. */
    const TmJson *script;
    gboolean in_code_mode, script_made_calls;
} Log;

static const char *const injected[] = {"<environment_context>",
                                       "<user_instructions>",
                                       "# AGENTS.md instructions",
                                       "<turn_aborted>",
                                       "<subagent_notification>",
                                       "<recommended_plugins>",
                                       "<skill>",
                                       NULL};

/* Until September 2025, records had no envelope. */
static const TmJson *meta_of(const TmJson *record) {
    if (tm_json_equals(record, "type", "session_meta")) return tm_json_get(record, "payload");
    return !tm_json_has(record, "type") && tm_json_get(record, "timestamp") ? record : NULL;
}

static gboolean recognises(const TmProbe *probe) {
    const TmJson *first = probe->first, *meta = meta_of(first);
    if (!first || !tm_json_string(meta, "id")) return FALSE;
    return meta != first || tm_json_equals(first->next, "record_type", "state") ||
           (tm_json_has(first, "instructions") && tm_json_get(first->next, "type"));
}

/* Ids are UUIDs of version 7, which start with the time when they were made. */
static gint64 time_in_id(const char *id) {
    if (!id || strnlen(id, UUID_BYTES) < UUID_BYTES || id[8] != '-' || id[14] != '7')
        return TM_UNKNOWN;
    guint64 high = g_ascii_strtoull(id, NULL, 16), low = g_ascii_strtoull(id + 9, NULL, 16);
    return (gint64)((high & G_MAXUINT32) << 16 | (low & G_MAXUINT16));
}

static TmLogHeading heading_of(const TmJson *record) {
    const TmJson *meta = meta_of(record);
    const TmJson *parent =
        tm_json_any(meta, "source.subagent.thread_spawn.parent_thread_id", "parent_thread_id");
    gboolean is_subagent = parent && (tm_json_get(meta, "source.subagent") ||
                                      tm_json_equals(meta, "thread_source", "subagent"));
    return (TmLogHeading){tm_json_string(parent, NULL),
                          is_subagent ? tm_json_string(meta, "id") : NULL,
                          tm_json_time(meta, "timestamp")};
}

static const char *session_of(const TmAgentRun *run, const TmJson *record) {
    const TmJson *meta = meta_of(record);
    if (!meta || ((const Log *)run->state)->is_replaying) return NULL;
    TmLogHeading heading = heading_of(record);
    const char *root = tm_json_string(meta, "session_id");
    if (!heading.agent) return tm_json_string(meta, "id");
    return root && !g_str_equal(root, heading.agent) ? root : heading.session;
}

/* The log's own folder, and those of the days that `time_ms` may be in some time zone. */
static GPtrArray *folders_around(const TmAgentRun *run, gint64 time_ms) {
    GPtrArray *folders = g_ptr_array_new_with_free_func((GDestroyNotify)tm_entry_unref);
    TmEntry *own = tm_entry_find(run->entry, "..");
    if (!own) return folders;
    g_ptr_array_add(folders, own);
    for (int day = -1; time_ms > 0 && time_ms < G_MAXINT64 - DAY_MS && day <= 1; day++) {
        g_autofree char *path = tm_time_format(time_ms + day * DAY_MS, "../../../../%Y/%m/%d");
        g_autoptr(TmEntry) folder = path ? tm_entry_find(run->entry, path) : NULL;
        if (folder && folder->is_folder && !g_str_equal(folder->absolute, own->absolute))
            g_ptr_array_add(folders, g_steal_pointer(&folder));
    }
    return folders;
}

static gboolean begin(TmAgentRun *run, const TmJson *record) {
    TmLogHeading heading = heading_of(record);
    if (!heading.agent) return TRUE;
    run->reader->head.rank = TM_ACCOUNT_PART;
    g_autoptr(GPtrArray) folders = folders_around(run, time_in_id(run->session));
    g_autofree char *ending = g_strconcat(run->session, ".jsonl", NULL);
    for (guint i = 0; i < folders->len; i++) {
        g_autoptr(TmEntry) parent_log = tm_agent_find_log(folders->pdata[i], ending);
        if (parent_log) return tm_agent_leave_to(run, parent_log);
    }
    run->reader->agent = tm_arena_strdup(run->reader->arena, heading.agent);
    return TRUE;
}

/* Not every version tells a parent its sub-agent's id, but that id was made during the call. */
static void adopt_spawned(TmAgentRun *run, Log *log) {
    g_autoptr(GPtrArray) folders = folders_around(run, log->spawned_ms);
    for (guint i = 0; i < folders->len; i++) {
        g_auto(GStrv) names = tm_entry_names(folders->pdata[i], NULL);
        for (char **name = names; name && *name; name++) {
            const char *end = strstr(*name, ".jsonl");
            gint64 made_ms = end && end - *name >= UUID_BYTES ? time_in_id(end - UUID_BYTES) : 0;
            if (made_ms < log->spawned_ms - SECOND_MS || made_ms - SECOND_MS > run->time_ms)
                continue;
            g_autoptr(TmEntry) file = tm_entry_find(folders->pdata[i], *name);
            tm_agent_adopt(run, file, log->thread);
        }
    }
    log->spawned_ms = log->spawn_answered = 0;
    tm_agent_reach(run, run->time_ms);
}

static void take_call(TmAgentRun *run, const TmJson *item) {
    TmArena *arena = run->reader->arena;
    const char *tool = tm_json_string(item, "name");
    if (!tool) tool = tm_json_equals(item, "type", "web_search_call") ? "web_search" : "shell";
    const TmJson *input = tm_json_any(item, "arguments", "input", "action");
    TmText encoded = tm_json_text(input, NULL);
    const TmJson *decoded = tm_text_starts(encoded, "{") ? tm_json_read(arena, encoded) : NULL;
    if (decoded) input = decoded;
    const char *id = tm_json_string(tm_json_any(item, "call_id", "id"), NULL);
    TmAgentCall *call = tm_agent_call(run, id, tool, input);
    const TmJson *patch = tm_json_any(input, "input", "command.2", "command.1", "command", "cmd");
    TmText text = tm_json_text(patch ? patch : input, NULL);
    if (!g_str_equal(tool, "exec") && tm_text_find(text, "*** Begin Patch"))
        call->edit = tm_arena_copy(arena, text.data, text.length);
    if (g_str_equal(tool, "update_plan")) tm_agent_plan(run, tm_json_get(input, "plan"), "step");
}

static void take_output(TmAgentRun *run, const TmJson *item) {
    TmArena *arena = run->reader->arena;
    const TmJson *success = tm_json_get(item, "output.success");
    TmToolResult result = TM_TOOL_RESULT;
    result.call_id = tm_json_string(item, "call_id");
    result.is_error = success && !tm_json_true(success, NULL);
    tm_codex_read_output(arena, tm_chat_text(arena, tm_json_any(item, "output.content", "output")),
                         &result);
    const char *patch = tm_agent_result(run, &result);
    if (patch) tm_codex_emit_patch(run, patch);
}

/* A script stands for itself where its calls left no item: they were denied or blocked, it threw,
 * or it made none. */
static void take_script_output(TmAgentRun *run, Log *log, const TmJson *item) {
    TmArena *arena = run->reader->arena;
    const TmJson *output = tm_json_get(item, "output"), *script = g_steal_pointer(&log->script);
    TmText all = tm_chat_text(arena, output);
    TmToolResult result = TM_TOOL_RESULT;
    result.call_id = tm_json_string(item, "call_id");
    result.is_error = tm_text_starts(all, "Script failed");
    if (!result.is_error && (log->script_made_calls || tm_text_starts(all, "Script running")))
        return;
    TmText last = tm_json_first(output) ? tm_chat_text(arena, tm_json_last(output)) : all;
    tm_text_skip(&last, "Script error:\n");
    tm_codex_read_output(arena, last, &result);
    take_call(run, script);
    tm_agent_result(run, &result);
}

static void close_script(TmAgentRun *run, Log *log) {
    if (log->script && !log->script_made_calls) take_call(run, log->script);
    log->script = NULL;
}

static void take_request(TmAgentRun *run, Log *log, const TmJson *item) {
    tm_agent_stop(run, NULL, NULL);
    gboolean is_script =
        tm_json_equals(item, "type", "custom_tool_call") && tm_json_equals(item, "name", "exec");
    if (run->time_ms > 0 && !log->spawned_ms &&
        tm_text_find(tm_json_text(item, is_script ? "input" : "name"), "spawn_agent"))
        log->spawned_ms = run->time_ms;
    if (is_script) {
        close_script(run, log);
        log->script = tm_json_copy(run->reader->arena, item);
        log->in_code_mode = TRUE;
        log->script_made_calls = FALSE;
    } else {
        take_call(run, item);
    }
}

static void take_response_item(TmAgentRun *run, Log *log, const TmJson *item) {
    const char *type = tm_json_string(item, "type"), *role = tm_json_string(item, "role");
    if (!type) return;
    if (log->spawn_answered && !g_str_has_suffix(type, "_output")) adopt_spawned(run, log);
    if (g_str_equal(type, "message")) {
        if (!g_strcmp0(role, "assistant")) tm_agent_stop(run, NULL, NULL);
        tm_agent_say(run, role, tm_json_get(item, "content"));
    } else if (g_str_has_suffix(type, "_call")) {
        take_request(run, log, item);
    } else if (g_str_has_suffix(type, "_output")) {
        const char *script_id = tm_json_string(log->script, "call_id");
        if (script_id && tm_json_equals(item, "call_id", script_id))
            take_script_output(run, log, item);
        else
            take_output(run, item);
        log->spawn_answered = log->spawned_ms != 0;
    }
}

static void take_completed_item(TmAgentRun *run, Log *log, const TmJson *item) {
    const char *id = tm_json_string(item, "id");
    TmAgentCall *call = tm_agent_find_call(run, id);
    if (call) {
        call->failed = tm_json_equals(item, "status", "failed");
        call->denied = tm_json_equals(item, "status", "declined");
    } else if (log->in_code_mode && !tm_json_equals(item, "type", "WebSearch") &&
               tm_codex_item_call(run, item)) {
        tm_codex_item_result(run, item);
        log->script_made_calls = TRUE;
    }
}

static void take_event(TmAgentRun *run, Log *log, const TmJson *event) {
    TmText type = tm_json_text(event, "type");
    if (tm_text_is(type, "item_completed")) {
        take_completed_item(run, log, tm_json_get(event, "item"));
    } else if (tm_text_is(type, "token_count")) {
        if (!log->has_usage_records) tm_codex_count_tokens(run, event, &log->total_tokens);
    } else if (tm_text_is(type, "mcp_tool_call_end")) {
        TmAgentCall *call = tm_agent_find_call(run, tm_json_string(event, "call_id"));
        if (call) call->failed = tm_codex_mcp_call_failed(event);
    } else if (tm_text_is(type, "error")) {
        tm_codex_stop(run, tm_json_string(event, "message"));
    } else if (tm_text_is(type, "task_complete") || tm_text_is(type, "turn_complete")) {
        if (tm_json_get(event, "error")) tm_codex_stop(run, tm_json_string(event, "error.message"));
    }
}

static void take_meta(TmAgentRun *run, Log *log, const TmJson *meta, gint64 time_ms) {
    if (log->thread) return;
    log->thread = tm_arena_strdup(run->reader->arena, tm_json_string(meta, "id"));
    log->opened_ms = time_ms;
    log->is_replaying = tm_json_get(meta, "forked_from_id") != NULL;
    tm_agent_label(run, "harness_version", tm_json_get(meta, "cli_version"));
}

/* Copied lines all bear the time of the fork, but their turns have ids from before it. */
static gboolean is_copied(const Log *log, const TmJson *payload, gint64 time_ms) {
    gint64 turn_ms = time_in_id(tm_json_string(payload, "turn_id"));
    gint64 thread_ms = time_in_id(log->thread);
    if (turn_ms != TM_UNKNOWN && thread_ms != TM_UNKNOWN) return turn_ms < thread_ms;
    return time_ms > 0 && time_ms - SECOND_MS < log->opened_ms;
}

static void take(TmAgentRun *run, const TmJson *record) {
    Log *log = run->state;
    TmText type = tm_json_text(record, "type");
    const TmJson *payload = tm_json_get(record, "payload"), *meta = meta_of(record);
    gint64 time_ms = tm_json_time(record, "timestamp");
    if (log->is_replaying && (log->is_replaying = is_copied(log, payload, time_ms))) return;
    tm_agent_reach(run, time_ms);
    if (meta) {
        take_meta(run, log, meta, time_ms);
    } else if (!payload || tm_text_is(type, "response_item")) {
        take_response_item(run, log, payload ? payload : record);
    } else if (tm_text_is(type, "event_msg")) {
        take_event(run, log, payload);
    } else if (tm_text_is(type, "turn_context")) {
        tm_agent_label(run, "model", tm_json_get(payload, "model"));
    } else if (tm_text_is(type, "token_usage_record")) {
        log->has_usage_records = TRUE;
        tm_agent_count(run, NULL, tm_codex_usage(tm_json_get(payload, "usage")));
    }
}

static void finish(TmAgentRun *run, G_GNUC_UNUSED const TmJson *next) {
    Log *log = run->state;
    close_script(run, log);
    if (log->spawned_ms) adopt_spawned(run, log);
}

static gboolean read_log(TmReader *reader, G_GNUC_UNUSED GError **error) {
    static const TmAgentFormat format = {.cli = TM_CODEX_CLI,
                                         .account = TM_ACCOUNT_LOG,
                                         .state_bytes = sizeof(Log),
                                         .injected = injected,
                                         .session_of = session_of,
                                         .begin = begin,
                                         .take = take,
                                         .finish = finish,
                                         .heading_of = heading_of};
    return tm_agent_read(reader, &format);
}

const TmFormat tm_format_codex_session = {.name = "codex-session",
                                          .summary = "Codex CLI's saved log, with sub-agents",
                                          .recognises = recognises,
                                          .read = read_log};
