/* A conversation that the OpenHands SDK saved: base_state.json, and a file for each event. Its
 * sub-agents' conversations are below subagents/, and their usage is in its own `stats`. */
#include "base/error.h"
#include "ingest/readers/openhands.h"

#define EVENT_FILE "/events/event-" /* and the event's number, padded with zeros */

/* One agent's events, whose files follow each other in the sorted list of the folder's. */
typedef struct {
    const char *agent; /* NULL for the main one */
    guint next_file, end_file;
    const TmJson *event; /* read, and not yet emitted; NULL at the end */
} Thread;

typedef struct {
    TmOpenHands run;
    const GPtrArray *files;
    Thread main;
    GArray *sub_agents; /* of Thread, the earliest first */
} Conversation;

static gboolean claims(const TmEntry *folder) {
    g_autoptr(TmEntry) state = tm_entry_find(folder, "base_state.json");
    g_autoptr(TmEntry) events = state ? tm_entry_find(folder, "events") : NULL;
    return events && events->is_folder;
}

static void advance(Conversation *talk, Thread *thread) {
    thread->event = NULL;
    while (!thread->event && thread->next_file < thread->end_file) {
        const TmEntry *file = talk->files->pdata[thread->next_file++];
        if (strstr(file->name, ".json")) thread->event = tm_reader_json(talk->run.reader, file);
    }
}

/* The folder of the conversation that `file` is an event of, below the main one's; else no text. */
static TmText conversation_of(const TmEntry *folder, const TmEntry *file) {
    TmText path = tm_text(file->absolute + strlen(folder->absolute));
    TmText above = tm_text_before(path, EVENT_FILE);
    return above.length < path.length && (!above.length || tm_text_starts(above, "/subagents/"))
               ? above
               : tm_text(NULL);
}

static gint64 time_of(const Thread *thread) {
    return tm_json_time(thread->event, "timestamp");
}

static int earlier_first(const void *left, const void *right) {
    gint64 a = time_of(left), b = time_of(right);
    return (a > b) - (a < b);
}

static void find_threads(Conversation *talk) {
    TmReader *reader = talk->run.reader;
    for (guint first = 0, end = 1; first < talk->files->len; first = end++) {
        const TmEntry *file = talk->files->pdata[first];
        TmText folder = conversation_of(reader->entry, file);
        if (!folder.data) continue;
        gsize shared = folder.data + folder.length - file->absolute + strlen(EVENT_FILE);
        while (
            end < talk->files->len &&
            !strncmp(((const TmEntry *)talk->files->pdata[end])->absolute, file->absolute, shared))
            end++;
        Thread thread = {.next_file = first, .end_file = end};
        if (!folder.length) {
            talk->main = thread;
            continue;
        }
        thread.agent = tm_entry_stem(file, 2, reader->arena);
        advance(talk, &thread);
        g_array_append_val(talk->sub_agents, thread);
    }
    g_array_sort(talk->sub_agents, earlier_first);
    advance(talk, &talk->main);
}

static void emit_next(Conversation *talk, Thread *thread) {
    talk->run.reader->agent = thread->agent;
    tm_openhands_emit(&talk->run, thread->event);
    talk->run.reader->agent = NULL;
    advance(talk, thread);
}

/* Sub-agents that work side by side are told one after the other. */
static void emit_sub_agents_before(Conversation *talk, gint64 time_ms) {
    for (guint i = 0; i < talk->sub_agents->len; i++) {
        Thread *thread = &g_array_index(talk->sub_agents, Thread, i);
        while (thread->event && time_of(thread) < time_ms) emit_next(talk, thread);
    }
}

static void emit_events(TmReader *reader) {
    g_autoptr(GPtrArray) files = tm_entry_files(reader->entry);
    g_autoptr(GArray) sub_agents = g_array_new(FALSE, FALSE, sizeof(Thread));
    Conversation talk = {.run.reader = reader, .files = files, .sub_agents = sub_agents};
    find_threads(&talk);
    while (talk.main.event) {
        if (sub_agents->len) emit_sub_agents_before(&talk, time_of(&talk.main));
        emit_next(&talk, &talk.main);
    }
    emit_sub_agents_before(&talk, G_MAXINT64);
}

/* A folder that cannot be listed must not pass for an empty one. */
static gboolean check_events_folder(const TmEntry *conversation, GError **error) {
    g_autoptr(TmEntry) folder = tm_entry_find(conversation, "events");
    g_auto(GStrv) names = folder ? tm_entry_names(folder, error) : NULL;
    return !folder || names;
}

static void set_ending(TmReader *reader, const TmJson *state) {
    const char *status =
        tm_json_string(tm_json_any(state, "execution_status", "agent_status"), NULL);
    gboolean broke_off = !g_strcmp0(status, "error");
    /* The conversation can go on after an error. */
    if (!broke_off) reader->finished = tm_json_new(reader->arena, TM_JSON_OBJECT);
    if (!g_strcmp0(status, "running")) return;
    if (!g_strcmp0(status, "stuck")) tm_benchmark_broke_off(reader, "stuck in a loop", NULL);
    if (broke_off && !tm_json_has(reader->finished, "error"))
        tm_benchmark_broke_off(reader, "The conversation ended in an error", NULL);
    TM_JSON_EACH (metrics, tm_json_any(state, "stats.usage_to_metrics", "stats.service_to_metrics"))
        tm_openhands_add_metrics(reader, metrics);
}

static gboolean read_conversation(TmReader *reader, GError **error) {
    g_autoptr(TmEntry) file = tm_entry_find(reader->entry, "base_state.json");
    const TmJson *state = tm_reader_json(reader, file);
    if (file && !state) return TRUE;
    if (!tm_json_string(state, "id"))
        return tm_fail(error, TM_ERROR_PARSE, "there is no base_state.json with an id");
    tm_emit_id(reader, tm_json_string(state, "id"));
    tm_set_string(reader, reader->started, "harness", "openhands");
    tm_set(reader, reader->started, "model", tm_json_get(state, "agent.llm.model"));
    tm_benchmark_budget(reader, "steps", tm_json_get(state, "max_iterations"));
    tm_emit_origin_of_single_run(reader);
    emit_events(reader);
    if (!reader->sequence && !check_events_folder(reader->entry, error)) return FALSE;
    set_ending(reader, state);
    tm_emit_end(reader);
    return TRUE;
}

const TmFormat tm_format_openhands_sdk = {.name = "openhands-sdk",
                                          .summary = "a conversation that the OpenHands SDK saved",
                                          .claims = claims,
                                          .read = read_conversation};
