/* One OpenHands conversation as its events alone: a saved trajectory, or a session's folder with
 * events/0.json, events/1.json and so on. There is no case and no verdict. */
#include "ingest/readers/look_ahead.h"
#include "ingest/readers/openhands.h"

enum { HEAD_BYTES = 1024 };

static gboolean is_event(const TmJson *json) {
    if (!tm_json_has(json, "timestamp") || !tm_json_has(json, "source")) return FALSE;
    const char *kind = tm_json_string(json, "kind");
    return (tm_json_string(json, "action") && tm_json_has(json, "args")) ||
           (tm_json_string(json, "observation") && tm_json_has(json, "extras")) ||
           (kind && g_str_has_suffix(kind, "Event"));
}

/* A file with one event is a piece of a folder, and no run. */
static gboolean recognises(const TmProbe *probe) {
    return is_event(probe->first) && (probe->layout == TM_LAYOUT_ARRAY || probe->first->next);
}

static gboolean claims(const TmEntry *folder) {
    g_autoptr(TmEntry) first = tm_entry_find(folder, "events/0.json");
    return tm_file_opens_with(first, HEAD_BYTES, "\"timestamp\"", "\"source\"");
}

static void take_event(TmOpenHands *run, const TmJson *event) {
    TmReader *reader = run->reader;
    if (!event) return;
    if (!reader->identity) {
        tm_emit_id_from(reader, tm_json_get(event, "timestamp"));
        tm_emit_id_from(reader, tm_json_any(event, "message", "id"));
    }
    tm_set(reader, reader->started, "harness_version",
           tm_json_get(event, "args.openhands_version"));
    tm_openhands_emit(run, event);
}

static int lower_number_first(const void *left, const void *right) {
    gint64 a = tm_text_leading_integer(tm_text(*(char *const *)left));
    gint64 b = tm_text_leading_integer(tm_text(*(char *const *)right));
    return (a > b) - (a < b);
}

static gboolean take_event_files(TmOpenHands *run, GError **error) {
    g_autoptr(TmEntry) folder = tm_entry_find(run->reader->entry, "events");
    g_auto(GStrv) names = folder ? tm_entry_names(folder, error) : NULL;
    if (!names) return !folder;
    qsort(names, g_strv_length(names), sizeof *names, lower_number_first);
    gint64 last = -1;
    for (char **name = names; *name; name++) {
        gint64 number = tm_text_leading_integer(tm_text(*name));
        if (number <= last) continue;
        last = number;
        g_autoptr(TmEntry) file = tm_entry_find(
            folder, tm_arena_printf(run->reader->arena, "%" G_GINT64_FORMAT ".json", number));
        take_event(run, tm_reader_json(run->reader, file));
    }
    return TRUE;
}

static gboolean read_events(TmReader *reader, GError **error) {
    TmOpenHands run = {.reader = reader, .counts_usage = TRUE};
    if (reader->entry->is_folder && !take_event_files(&run, error)) return FALSE;
    for (const TmJson *event; reader->records.input && (event = tm_reader_next(reader));)
        take_event(&run, event);
    if (!reader->identity) return TRUE;
    tm_set_string(reader, reader->started, "harness", "openhands");
    tm_emit_origin_of_single_run(reader);
    tm_emit_end(reader);
    return TRUE;
}

const TmFormat tm_format_openhands_events = {.name = "openhands-events",
                                             .summary =
                                                 "a trajectory or session that OpenHands saved",
                                             .recognises = recognises,
                                             .claims = claims,
                                             .read = read_events};
