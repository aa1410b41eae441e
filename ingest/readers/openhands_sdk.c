/* A conversation that the OpenHands SDK saved: base_state.json, and a file for each event. */
#include "base/error.h"
#include "ingest/readers/openhands.h"

static gboolean claims(const TmEntry *folder) {
    g_autoptr(TmEntry) state = tm_entry_find(folder, "base_state.json");
    g_autoptr(TmEntry) events = state ? tm_entry_find(folder, "events") : NULL;
    return events && events->is_folder;
}

/* Names hold the event's number, padded with zeros. */
static gboolean emit_events(TmReader *reader, GError **error) {
    TmOpenHands run = {.reader = reader};
    g_autoptr(GPtrArray) files = tm_entry_files(reader->entry);
    g_autofree char *start = g_strconcat(reader->entry->absolute, "/events/event-", NULL);
    for (guint i = 0; i < files->len; i++) {
        const TmEntry *file = files->pdata[i];
        if (g_str_has_prefix(file->absolute, start) && strstr(file->name, ".json"))
            tm_openhands_emit(&run, tm_reader_json(reader, file));
    }
    /* A folder that cannot be listed must not pass for an empty one. */
    g_autoptr(TmEntry) folder = reader->sequence ? NULL : tm_entry_find(reader->entry, "events");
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
    if (!emit_events(reader, error)) return FALSE;
    set_ending(reader, state);
    tm_emit_end(reader);
    return TRUE;
}

const TmFormat tm_format_openhands_sdk = {.name = "openhands-sdk",
                                          .summary = "a conversation that the OpenHands SDK saved",
                                          .claims = claims,
                                          .read = read_conversation};
