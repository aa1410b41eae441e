#include "ingest/portable.h"

TmJson *tm_portable_of(TmStore *store, gint64 run, TmArena *arena, GError **error) {
    g_autoptr(TmQuery) query = tm_query(store, "ingest/portable");
    tm_bind_integer(query, ":run", run);
    TmJson *portable = tm_query_next(query) ? tm_column_json(query, 0, arena) : NULL;
    if (!tm_query_finish(query, error)) return NULL;
    return portable ? portable : tm_json_new(arena, TM_JSON_OBJECT);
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
