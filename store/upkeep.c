#include "store/upkeep.h"

#include "store/bulk.h"
#include "store/internal.h"

typedef struct {
    TmTextFilter filter;
    void *context;
} Filter;

gboolean tm_store_choose(TmStore *store, const GArray *keys, GError **error) {
    if (!tm_store_script(store, "upkeep/choose_none", error)) return FALSE;
    TmBulk *bulk = tm_bulk_new(store, "upkeep/choose", 1);
    for (guint i = 0; i < keys->len; i++)
        tm_bulk_add(bulk, (TmCell[]){tm_cell_integer(g_array_index(keys, gint64, i))});
    gboolean chosen = tm_bulk_flush(bulk, error);
    tm_bulk_free(bulk);
    return chosen;
}

static void apply_filter(sqlite3_context *context, G_GNUC_UNUSED int count,
                         sqlite3_value **values) {
    const Filter *filter = sqlite3_user_data(context);
    const char *text = (const char *)sqlite3_value_text(values[0]);
    if (text)
        sqlite3_result_text(context, filter->filter(text, filter->context), -1, SQLITE_TRANSIENT);
}

void tm_store_set_filter(TmStore *store, const char *name, TmTextFilter filter, void *context) {
    sqlite3_create_function_v2(store->db, name, 1, SQLITE_UTF8 | SQLITE_DIRECTONLY,
                               g_memdup2(&(Filter){filter, context}, sizeof(Filter)),
                               filter ? apply_filter : NULL, NULL, NULL, g_free);
}

gboolean tm_store_want_compacting(TmStore *store, GError **error) {
    return tm_store_set(store, "wants_compacting", TRUE, error);
}

static int truncate_log(sqlite3 *db) {
    return sqlite3_wal_checkpoint_v2(db, "main", SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
}

/* Readers could keep old pages alive, so it waits for them. SQLite's own waiting would hold the
 * writers' lock. */
static gboolean empty_log(TmStore *store, GError **error) {
    return tm_store_retry(store, truncate_log) == SQLITE_OK ||
           tm_store_fail(store, "compacting", error);
}

gboolean tm_store_compact(TmStore *store, GError **error) {
    gint64 wanted = TM_UNKNOWN;
    if (!tm_store_setting(store, "wants_compacting", &wanted, error)) return FALSE;
    if (wanted != TRUE) return TRUE;
    return tm_store_execute(store, "VACUUM", "compacting", error) && empty_log(store, error) &&
           tm_store_set(store, "wants_compacting", FALSE, error);
}

gboolean tm_store_script_with(TmStore *store, const TmStore *other, const char *name,
                              GError **error) {
    g_autoptr(TmQuery) attach = tm_query(store, "upkeep/attach");
    tm_bind_string(attach, ":uri", other->uri);
    /* BEGIN IMMEDIATE would lock both files; this write locks ours alone. */
    return tm_query_finish(attach, error) && tm_store_execute(store, "BEGIN", name, error) &&
           tm_store_set(store, "merged", TRUE, error) && tm_store_script(store, name, error) &&
           tm_store_commit(store, error) && tm_store_execute(store, "DETACH other", name, error);
}
