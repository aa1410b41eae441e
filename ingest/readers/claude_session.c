/* Claude Code's saved log, projects/PROJECT/SESSION.jsonl. Its sub-agents' logs are below
 * SESSION/subagents/, in older versions beside it, and in the oldest within it. */
#include "base/time.h"
#include "ingest/readers/claude.h"

typedef struct {
    gboolean read_as_adopted; /* this file is among the run's sub-agent logs */
} Log;

static gboolean recognises(const TmProbe *probe) {
    static const char *const openers[] = {"api-request-route", "queue-operation", "permission-mode",
                                          NULL};
    TM_JSON_EACH (record, probe->records) {
        const char *type = tm_json_string(record, "type");
        if (tm_json_has(record, "parentUuid") && tm_json_has(record, "isSidechain")) return TRUE;
        if (!type) continue;
        if (tm_json_string(record, "sessionId") &&
            (g_strv_contains(openers, type) || tm_json_get(record, "message.role")))
            return TRUE;
        if (g_str_equal(type, "summary") && tm_json_has(record, "leafUuid")) return TRUE;
        if (g_str_equal(type, "file-history-snapshot")) return TRUE;
    }
    return FALSE;
}

/* Bookkeeping lines can name other sessions, and a log without messages is no run. */
static const char *session_of(G_GNUC_UNUSED const TmAgentRun *run, const TmJson *record) {
    return tm_json_get(record, "message") && !tm_json_equals(record, "type", "api-request-blob")
               ? tm_json_string(record, "sessionId")
               : NULL;
}

static TmLogHeading heading_of(const TmJson *record) {
    return (TmLogHeading){tm_json_string(record, "sessionId"), tm_json_string(record, "agentId"),
                          tm_json_time(record, "timestamp")};
}

static TmEntry *find_parent_log(const TmAgentRun *run) {
    enum { MOST_LEVELS = 5 }; /* SESSION/subagents/workflows/NAME/agent-ID.jsonl */
    g_autoptr(GString) path = g_string_new(run->session);
    g_string_append(path, ".jsonl");
    for (int level = 0; level < MOST_LEVELS; level++) {
        g_autoptr(TmEntry) found = tm_entry_find(run->entry, g_string_prepend(path, "../")->str);
        if (found && !g_str_equal(found->absolute, run->entry->absolute))
            return g_steal_pointer(&found);
    }
    return NULL;
}

static GPtrArray *agent_logs_in(const TmAgentRun *run, const char *relative) {
    g_autoptr(TmEntry) folder = tm_entry_find(run->entry, relative);
    GPtrArray *logs = g_ptr_array_new_with_free_func((GDestroyNotify)tm_entry_unref);
    if (!folder || !folder->is_folder || !g_str_equal(folder->name, "subagents")) return logs;
    g_autoptr(GPtrArray) files = tm_entry_files(folder);
    for (guint i = 0; i < files->len; i++) {
        const TmEntry *file = files->pdata[i];
        if (g_str_has_prefix(file->name, "agent-") && strstr(file->name, ".jsonl"))
            g_ptr_array_add(logs, tm_entry_ref(file));
    }
    return logs;
}

/* Without the parent's log, those of a `subagents` folder together stand for the run. */
static gboolean begin_subagent(TmAgentRun *run) {
    g_autoptr(TmEntry) parent_log = find_parent_log(run);
    if (parent_log) return tm_agent_leave_to(run, parent_log);
    run->reader->head.rank = TM_ACCOUNT_PART;
    g_autoptr(GPtrArray) logs = agent_logs_in(run, "..");
    for (guint i = 0; i < logs->len; i++) {
        const TmEntry *log = logs->pdata[i];
        if (g_str_equal(log->absolute, run->entry->absolute)) {
            if (i && !run->reader->alone) return FALSE;
            ((Log *)run->state)->read_as_adopted = TRUE;
        }
        tm_agent_adopt(run, log, run->session);
    }
    return TRUE;
}

static gboolean begin(TmAgentRun *run, const TmJson *record) {
    /* The id goes into paths. */
    if (strchr(run->session, '/')) return TRUE;
    /* Some versions start sub-agents with no task, only to fill the cache. */
    if (tm_json_true(record, "isSidechain") && tm_json_get(record, "agentId"))
        return !tm_json_equals(record, "message.content", "Warmup") && begin_subagent(run);
    TmArena *arena = run->reader->arena;
    const char *const names[] = {run->session, tm_entry_stem(run->entry, 0, arena)};
    for (gsize name = 0; name < G_N_ELEMENTS(names); name++) {
        if (name && g_str_equal(names[0], names[name])) continue;
        g_autoptr(GPtrArray) logs =
            agent_logs_in(run, tm_arena_printf(arena, "../%s/subagents", names[name]));
        for (guint i = 0; i < logs->len; i++) tm_agent_adopt(run, logs->pdata[i], NULL);
    }
    return TRUE;
}

/* Logs that were copied out and renamed go together by name: CASE.jsonl and CASE.child.jsonl. That
 * is no layout of the CLI's, so a file that is named alone is read alone. */
static void adopt_namesakes(TmAgentRun *run) {
    g_autoptr(TmEntry) folder = tm_entry_find(run->entry, "..");
    g_auto(GStrv) names = folder ? tm_entry_names(folder, NULL) : NULL;
    gsize length = strcspn(run->entry->name, ".");
    for (char **name = names; name && *name; name++) {
        if (strncmp(*name, run->entry->name, length) != 0 || g_ascii_isalnum((*name)[length]) ||
            g_str_equal(*name, run->entry->name))
            continue;
        g_autoptr(TmEntry) log = tm_entry_find(folder, *name);
        tm_agent_adopt(run, log, run->session);
    }
}

static void adopt_neighbour(TmAgentRun *run, const char *agent) {
    if (!agent || !run->session || strchr(agent, '/') || !tm_agent_is_new(run, TM_SUBAGENT, agent))
        return;
    g_autoptr(TmEntry) log =
        tm_entry_find(run->entry, tm_arena_printf(run->reader->arena, "../agent-%s.jsonl", agent));
    if (log)
        tm_agent_adopt(run, log, run->session);
    else if (!run->reader->alone && tm_agent_is_new(run, "search", "namesakes"))
        adopt_namesakes(run);
}

static void take_bookkeeping(TmAgentRun *run, const TmJson *record) {
    TmReader *reader = run->reader;
    if (tm_json_equals(record, "type", "cost-state") && !run->agent) {
        tm_set_real(reader, reader->finished, "cost_usd", tm_json_real(record, "totalCostUSD"));
    } else if (tm_json_equals(record, "attachment.type", "max_turns_reached")) {
        tm_agent_stop(run, "steps", NULL);
    } else if (tm_json_equals(record, "subtype", "api_error")) {
        const TmJson *cause =
            tm_json_any(record, "error.formatted", "error.message", "error.status");
        const char *text = tm_json_as_string(reader->arena, cause, NULL);
        tm_claude_stop(run, text ? tm_arena_printf(reader->arena, "API Error: %s", text) : NULL);
    }
}

static void take(TmAgentRun *run, const TmJson *record) {
    if (((Log *)run->state)->read_as_adopted) return;
    TmReader *reader = run->reader;
    gboolean is_message =
        tm_json_equals(record, "type", "user") || tm_json_equals(record, "type", "assistant");
    if (is_message) {
        adopt_neighbour(run, tm_json_string(record, "toolUseResult.agentId"));
        tm_agent_reach(run, tm_json_time(record, "timestamp"));
    }
    if (!run->agent && tm_json_true(record, "isSidechain")) {
        const char *agent = tm_json_string(record, "agentId");
        reader->agent = agent ? agent : "sidechain";
    }
    if (is_message) {
        tm_agent_label(run, "harness_version", tm_json_get(record, "version"));
        tm_claude_take_message(run, record);
    } else {
        take_bookkeeping(run, record);
    }
    reader->agent = run->agent;
}

/* Older versions start the log of a resumed session with a copy of the one before. */
static void finish(TmAgentRun *run, const TmJson *next) {
    if (tm_json_get(next, "parentUuid")) run->reader->head.rank = TM_ACCOUNT_PART;
}

static gboolean read_log(TmReader *reader, G_GNUC_UNUSED GError **error) {
    static const TmAgentFormat format = {.cli = TM_CLAUDE_CLI,
                                         .account = TM_ACCOUNT_LOG,
                                         .state_bytes = sizeof(Log),
                                         .injected = tm_claude_injected,
                                         .session_of = session_of,
                                         .begin = begin,
                                         .take = take,
                                         .finish = finish,
                                         .heading_of = heading_of};
    return tm_agent_read(reader, &format);
}

const TmFormat tm_format_claude_session = {.name = "claude-session",
                                           .summary = "Claude Code's saved log, with sub-agents",
                                           .recognises = recognises,
                                           .read = read_log};
