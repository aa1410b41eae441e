#include "ingest/portable.h"

#include "store/events.h"

gboolean tm_portable_load(TmStore *store, gint64 key, TmArena *arena, TmPortableRun *run,
                          GError **error) {
    g_autoptr(TmQuery) query = tm_query(store, "ingest/portable");
    tm_bind_integer(query, ":run", key);
    run->portable = tm_query_next(query) ? tm_column_json(query, 0, arena) : NULL;
    return tm_query_finish(query, error) &&
           (run->run_id = tm_store_run_id(store, key, arena, error)) &&
           (run->events = tm_store_events(store, key, TM_OWN_EVENTS, arena, error));
}

void tm_portable_write(const TmPortableRun *run, GString *out) {
    enum { NEVER_CUT_UP_TO_BYTES = 2000 };
    for (guint i = 0; i < run->events->len; i++) {
        const TmEvent *event = &g_array_index(run->events, TmStoredEvent, i).event;
        gsize start = out->len;
        tm_json_write_text(g_string_append(out, "{\"run_id\":"), tm_text(run->run_id));
        tm_json_write_integer(g_string_append(out, ",\"sequence\":"), event->sequence);
        tm_json_write_text(g_string_append(out, ",\"event_type\":"),
                           tm_text(tm_event_type_name(event)));
        tm_json_write_integer(g_string_append(out, ",\"timestamp_ms\":"), event->timestamp_ms);
        tm_json_write(g_string_append(out, ",\"payload\":"), event->payload);
        /* On later lines the member is empty, and only says that their texts are to stay as they
         * are. */
        if (i == 0)
            tm_json_write(g_string_append(out, ",\"tracemine\":"), run->portable);
        else if (out->len - start > NEVER_CUT_UP_TO_BYTES)
            g_string_append(out, ",\"tracemine\":{}");
        g_string_append(out, "}\n");
    }
}

void tm_portable_read(const TmJson *portable, TmArena *arena, TmRunRecord *record, int *rank,
                      const TmVerdictHead **verdict) {
    if (tm_json_string(portable, "source")) record->source = tm_json_string(portable, "source");
    if (tm_json_integer(portable, "arrived_ms") > 0)
        record->arrived_ms = tm_json_integer(portable, "arrived_ms");
    record->defaults = tm_json_get(portable, "defaults");
    record->overrides = tm_json_get(portable, "overrides");
    record->pruned = tm_json_get(portable, "pruned");
    *rank = (int)CLAMP(tm_json_integer(portable, "rank"), 0, G_MAXINT);
    const TmJson *given = tm_json_get(portable, "verdict");
    if (!given) return;
    TmVerdictHead *head = tm_arena_alloc(arena, sizeof *head);
    *head = (TmVerdictHead){
        .authority = CLAMP(tm_json_integer(given, "authority"), TM_BY_SOURCE, TM_BY_PERSON),
        .form = tm_json_string(given, "form"),
        .run_name = tm_json_string(given, "run_name"),
        .report = tm_json_integer(given, "report"),
        .judges = tm_json_string(given, "judges"),
        .basis = tm_json_string(given, "basis")};
    *verdict = head;
}

gboolean tm_portable_add_labels(TmStore *store, const TmJson *portable, GError **error) {
    const TmJson *labels = tm_json_get(portable, "labels");
    if (!tm_json_is(labels, TM_JSON_ARRAY)) return TRUE;
    g_autoptr(TmQuery) query = tm_query(store, "ingest/add_labels");
    tm_bind_json(query, ":labels", labels);
    return tm_query_finish(query, error);
}
