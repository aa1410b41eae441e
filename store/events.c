#include "store/events.h"

#include "base/error.h"

static gboolean append_events(TmStore *store, const char *name, gint64 run, TmArena *arena,
                              GArray *events, GError **error) {
    g_autoptr(TmQuery) query = tm_query(store, name);
    tm_bind_integer(query, ":run", run);
    while (tm_query_next(query)) {
        gint64 type = tm_column_integer(query, 2);
        TmJson *payload = tm_column_json(query, 5, arena);
        if (type < 0 || type >= TM_EVENT_TYPES || !tm_json_is(payload, TM_JSON_OBJECT))
            return tm_fail(error, TM_ERROR_STORE,
                           "%s: the store is damaged: an event is unreadable",
                           tm_store_path(store));
        TmText text = tm_column_text(query, 6);
        if (text.data && tm_event_text_field(type))
            tm_json_add_text(arena, payload, tm_event_text_field(type),
                             tm_text_of(tm_arena_copy(arena, text.data, text.length), text.length));
        TmStoredEvent stored = {
            .id = tm_column_integer(query, 0),
            .event = {.sequence = tm_column_integer(query, 1),
                      .type = type,
                      .other_type = tm_arena_strdup(arena, tm_column_string(query, 3)),
                      .timestamp_ms = tm_column_integer(query, 4),
                      .payload = payload,
                      .is_excerpt = TRUE}};
        g_array_append_val(events, stored);
    }
    return tm_query_finish(query, error);
}

/* Sorted here: SQLite would copy every text to do it. */
static int by_sequence(const void *left, const void *right) {
    const TmStoredEvent *a = left, *b = right;
    return (a->event.sequence > b->event.sequence) - (a->event.sequence < b->event.sequence);
}

GArray *tm_store_events(TmStore *store, gint64 run, TmEventScope scope, TmArena *arena,
                        GError **error) {
    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(TmStoredEvent));
    if (!append_events(store, "store/own_events", run, arena, events, error)) return NULL;
    if (scope == TM_WITH_VERDICTS &&
        !append_events(store, "store/borrowed_events", run, arena, events, error))
        return NULL;
    g_array_sort(events, by_sequence);
    return g_steal_pointer(&events);
}

gboolean tm_store_find_run(TmStore *store, const char *prefix, gint64 *run, GError **error) {
    g_autoptr(TmQuery) query = tm_query(store, "store/runs_by_prefix");
    tm_bind_string(query, ":prefix", prefix);
    g_autoptr(GString) ids = g_string_new(NULL);
    guint count = 0;
    while (tm_query_next(query)) {
        *run = tm_column_integer(query, 0);
        if (g_str_equal(tm_column_string(query, 1), prefix)) return TRUE;
        g_string_append_printf(ids, "%s%s", count++ ? ", " : "", tm_column_string(query, 1));
    }
    if (!tm_query_finish(query, error)) return FALSE;
    if (count == 0)
        return tm_fail(error, TM_ERROR_NOT_FOUND,
                       "no run's id starts with '%s'; `tracemine runs` lists them", prefix);
    return count == 1 || tm_fail(error, TM_ERROR_USAGE,
                                 "the ids of several runs start with '%s', such as %s; type more",
                                 prefix, ids->str);
}

const char *tm_store_run_id(TmStore *store, gint64 run, TmArena *arena, GError **error) {
    g_autoptr(TmQuery) query = tm_query(store, "store/run_id");
    tm_bind_integer(query, ":run", run);
    if (tm_query_next(query)) return tm_arena_strdup(arena, tm_column_string(query, 0));
    if (tm_query_finish(query, error)) tm_fail(error, TM_ERROR_NOT_FOUND, "a run is missing");
    return NULL;
}
