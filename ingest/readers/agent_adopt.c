/* Reads sub-agents' logs into their parent's run, at the time when each started. */
#include "ingest/readers/agent_internal.h"

typedef struct {
    TmEntry *file;
    const char *agent;
    gint64 started_ms;
} Adopted;

static void adopted_clear(void *adopted) {
    tm_entry_unref(((Adopted *)adopted)->file);
}

GArray *tm_agent_waiting_logs_new(void) {
    GArray *waiting = g_array_new(FALSE, FALSE, sizeof(Adopted));
    g_array_set_clear_func(waiting, adopted_clear);
    return waiting;
}

static void read_adopted(const TmAgentRun *parent, const Adopted *log) {
    TmReader *reader = parent->reader;
    g_autoptr(TmInput) input = tm_input_open(log->file, NULL);
    g_autoptr(TmJsonParser) parser = tm_json_parser_new();
    TmRecords records = {.input = input, .parser = parser};
    TmAgentRun run = {.reader = reader,
                      .format = parent->format,
                      .entry = log->file,
                      .session = parent->session,
                      .agent = log->agent,
                      .time_ms = log->started_ms,
                      .state = tm_arena_alloc0(reader->arena, parent->format->state_bytes),
                      .shared = parent->shared};
    const char *before = reader->agent;
    reader->agent = log->agent;
    for (const TmJson *record;
         input && (record = tm_reader_next_in(reader, &records, log->file));) {
        run.format->take(&run, record);
        reader->head.records++;
    }
    if (run.format->finish) run.format->finish(&run, NULL);
    reader->agent = before;
}

void tm_agent_read_adopted_until(TmAgentRun *run, gint64 time_ms) {
    GArray *waiting = run->shared->waiting;
    while (waiting->len && g_array_index(waiting, Adopted, 0).started_ms <= time_ms) {
        Adopted log = g_array_index(waiting, Adopted, 0);
        tm_entry_ref(log.file);
        g_array_remove_index(waiting, 0);
        read_adopted(run, &log);
        tm_entry_unref(log.file);
    }
}

void tm_agent_reach(TmAgentRun *run, gint64 time_ms) {
    if (time_ms == TM_UNKNOWN) return;
    /* Sub-agents that work side by side are told one after the other. */
    if (!run->agent) tm_agent_read_adopted_until(run, time_ms);
    run->time_ms = time_ms;
    run->reader->finished_ms = MAX(run->reader->finished_ms, time_ms);
}

void tm_agent_adopt(TmAgentRun *run, const TmEntry *file, const char *parent) {
    if (!file || file->is_folder) return;
    g_autoptr(GError) fault = NULL;
    g_autoptr(TmInput) input = tm_input_open(file, &fault);
    if (!input) {
        tm_reader_problem(run->reader, TM_PROBLEM_LOSS, "a sub-agent's log: %s", fault->message);
        return;
    }
    g_autoptr(TmJsonParser) parser = tm_json_parser_new();
    TmRecords records = {.input = input, .parser = parser};
    TmLogHeading heading = run->format->heading_of(tm_records_next(&records, NULL));
    if (!heading.agent || (parent && g_strcmp0(heading.session, parent) != 0)) return;
    if (!tm_agent_is_new(run, "log", file->absolute)) return;
    tm_agent_is_new(run, TM_SUBAGENT, heading.agent);
    Adopted log = {tm_entry_ref(file), tm_arena_strdup(run->reader->arena, heading.agent),
                   heading.started_ms == TM_UNKNOWN ? G_MAXINT64 : heading.started_ms};
    GArray *waiting = run->shared->waiting;
    guint place = waiting->len;
    while (place && g_array_index(waiting, Adopted, place - 1).started_ms > log.started_ms) place--;
    g_array_insert_val(waiting, place, log);
}

gboolean tm_agent_leave_to(TmAgentRun *run, const TmEntry *parent_log) {
    if (run->reader->alone)
        tm_reader_problem(run->reader, TM_PROBLEM_WARNING,
                          "this is a sub-agent's log, which is read with its parent's: ingest %s",
                          parent_log->path);
    return FALSE;
}

TmEntry *tm_agent_find_log(const TmEntry *folder, const char *part) {
    g_auto(GStrv) names = folder && folder->is_folder ? tm_entry_names(folder, NULL) : NULL;
    for (char **name = names; name && *name; name++)
        if (strstr(*name, part)) return tm_entry_find(folder, *name);
    return NULL;
}
