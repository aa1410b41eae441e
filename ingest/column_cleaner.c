#include "ingest/column_cleaner.h"

#include "base/json_parse.h"
#include "store/upkeep.h"

struct TmColumnCleaner {
    TmStore *store;
    TmCleaner *cleaner;
    TmArena *arena;
};

static const char *clean(const char *text, void *data) {
    TmColumnCleaner *columns = data;
    tm_arena_reset(columns->arena);
    tm_cleaner_reset(columns->cleaner);
    const TmJson *json =
        *text == '{' || *text == '[' ? tm_json_read(columns->arena, tm_text(text)) : NULL;
    if (!json) return tm_clean_string(columns->cleaner, text);
    gint64 before = tm_cleaner_redactions(columns->cleaner);
    json = tm_clean_json(columns->cleaner, json);
    return tm_cleaner_redactions(columns->cleaner) == before
               ? text
               : tm_json_as_string(columns->arena, json, NULL);
}

static const char *clean_id(const char *id, void *data) {
    TmColumnCleaner *columns = data;
    tm_cleaner_reset(columns->cleaner);
    return tm_clean_id(columns->cleaner, id);
}

TmColumnCleaner *tm_column_cleaner_new(TmStore *store, TmCleaner *cleaner) {
    TmColumnCleaner *columns = g_new(TmColumnCleaner, 1);
    *columns = (TmColumnCleaner){store, cleaner, tm_arena_new()};
    tm_store_set_filter(store, "clean", clean, columns);
    tm_store_set_filter(store, "clean_id", clean_id, columns);
    return columns;
}

void tm_column_cleaner_free(TmColumnCleaner *columns) {
    if (!columns) return;
    tm_store_set_filter(columns->store, "clean", NULL, NULL);
    tm_store_set_filter(columns->store, "clean_id", NULL, NULL);
    tm_arena_free(columns->arena);
    g_free(columns);
}
