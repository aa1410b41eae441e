/* Three guards overlap: the authorizer admits only reading, a statement that SQLite says may write
 * is never run, and the connection is query_only. */
#include "store/adhoc.h"

#include "base/error.h"
#include "store/functions.h"
#include "store/internal.h"

static gboolean is_reading_pragma(const char *name, const char *argument) {
    static const char *const reports[] = {"table_info",      "table_xinfo", "table_list",
                                          "index_list",      "index_info",  "function_list",
                                          "integrity_check", "quick_check", NULL};
    static const char *const settings[] = {"user_version", "page_count", "page_size",
                                           "journal_mode", NULL};
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return g_strv_contains(reports, lower) || (!argument && g_strv_contains(settings, lower));
}

static gboolean only_reads(int action, const char *first, const char *second) {
    switch (action) {
    case SQLITE_SELECT:
    case SQLITE_READ:
    case SQLITE_RECURSIVE: return TRUE;
    case SQLITE_FUNCTION:
        return !g_str_equal(second, "load_extension") && !g_str_equal(second, "fts3_tokenizer");
    case SQLITE_PRAGMA: return is_reading_pragma(first, second);
    /* SQLite asks for this when it first meets a table-valued function, such as json_each(). */
    case SQLITE_UPDATE: return g_str_equal(first, "sqlite_master");
    default: return FALSE;
    }
}

static int authorize(G_GNUC_UNUSED void *context, int action, const char *first, const char *second,
                     G_GNUC_UNUSED const char *database, G_GNUC_UNUSED const char *view) {
    return only_reads(action, first, second) ? SQLITE_OK : SQLITE_DENY;
}

static gboolean narrow_views(TmStore *store, const TmSelection *selection, GError **error) {
    if (!tm_store_execute(store, "PRAGMA query_only = OFF", "selecting", error) ||
        !tm_store_script(store, "adhoc/narrow_views", error))
        return FALSE;
    g_autoptr(TmQuery) query =
        tm_query_selected(store, "adhoc/selected_runs", selection, NULL, error);
    return query && tm_query_finish(query, error) &&
           tm_store_execute(store, "PRAGMA query_only = ON", "selecting", error);
}

gboolean tm_adhoc_begin(TmStore *store, const TmSelection *selection, gboolean live,
                        GError **error) {
    tm_functions_register(store->db);
    if (!tm_selection_is_everything(selection) && !narrow_views(store, selection, error))
        return FALSE;
    if (live && !tm_store_commit(store, error)) return FALSE;
    sqlite3_set_authorizer(store->db, authorize, NULL);
    return TRUE;
}

static gboolean bind_parameters(TmQuery *query, const TmJson *parameters, GError **error) {
    for (int place = 1; place <= sqlite3_bind_parameter_count(query->statement); place++) {
        const char *name = sqlite3_bind_parameter_name(query->statement, place);
        if (!name) return tm_fail(error, TM_ERROR_USAGE, "SQL: write a parameter as :name, not ?");
        const TmJson *value = tm_json_member(parameters, name + 1);
        if (!tm_json_has(parameters, name + 1))
            return tm_fail(error, TM_ERROR_USAGE, "the query needs --param %s=VALUE", name + 1);
        if (tm_json_is(value, TM_JSON_INTEGER))
            sqlite3_bind_int64(query->statement, place, value->as.integer);
        else if (tm_json_is(value, TM_JSON_REAL))
            sqlite3_bind_double(query->statement, place, value->as.real);
        else
            sqlite3_bind_text(query->statement, place, tm_json_string(value, NULL), -1,
                              SQLITE_TRANSIENT);
    }
    return TRUE;
}

static gboolean fail_writing(GError **error) {
    return tm_fail(error, TM_ERROR_USAGE,
                   "SQL: the store is read-only here, and no file can be written; use SELECT");
}

gboolean tm_adhoc_prepare(TmStore *store, const char **sql, const TmJson *parameters,
                          TmQuery **query, GError **error) {
    g_autoptr(TmQuery) prepared = g_new(TmQuery, 1);
    *prepared = (TmQuery){.store = store, .name = g_strdup("SQL"), .in_use = TRUE};
    while (**sql && !prepared->statement) {
        int status = sqlite3_prepare_v2(store->db, *sql, -1, &prepared->statement, sql);
        if (status == SQLITE_AUTH) return fail_writing(error);
        if (status != SQLITE_OK) return tm_store_fail(store, prepared->name, error);
    }
    *query = NULL;
    if (!prepared->statement) return TRUE;
    if (!sqlite3_stmt_readonly(prepared->statement)) return fail_writing(error);
    if (!bind_parameters(prepared, parameters, error)) return FALSE;
    *query = g_steal_pointer(&prepared);
    return TRUE;
}

int tm_adhoc_column_count(TmQuery *query) {
    return sqlite3_column_count(query->statement);
}

const char *tm_adhoc_column_name(TmQuery *query, int column) {
    return sqlite3_column_name(query->statement, column);
}

static TmText in_hexadecimal(TmArena *arena, TmText bytes) {
    char *digits = tm_arena_alloc0(arena, 2 * bytes.length + 1);
    for (gsize i = 0; i < bytes.length; i++)
        g_snprintf(digits + 2 * i, 3, "%02X", (guchar)bytes.data[i]);
    return tm_text(digits);
}

static TmText as_utf8(TmArena *arena, TmText text) {
    if (g_utf8_validate_len(text.data, text.length, NULL))
        return tm_text_of(tm_arena_copy(arena, text.data, text.length), text.length);
    g_autofree char *mended = g_utf8_make_valid(text.data, (gssize)text.length);
    return tm_text(tm_arena_strdup(arena, mended));
}

const TmJson *tm_adhoc_value(TmQuery *query, int column, TmArena *arena) {
    int type = sqlite3_column_type(query->statement, column);
    if (type == SQLITE_NULL) return NULL;
    TmJson *value = tm_json_new(arena, type == SQLITE_INTEGER ? TM_JSON_INTEGER
                                       : type == SQLITE_FLOAT ? TM_JSON_REAL
                                                              : TM_JSON_STRING);
    if (type == SQLITE_INTEGER)
        value->as.integer = tm_column_integer(query, column);
    else if (type == SQLITE_FLOAT)
        value->as.real = tm_column_real(query, column);
    else if (type == SQLITE_BLOB)
        value->as.string = in_hexadecimal(arena, tm_column_text(query, column));
    else
        value->as.string = as_utf8(arena, tm_column_text(query, column));
    return value;
}

gboolean tm_adhoc_is_complete(const char *sql) {
    return sqlite3_complete(sql);
}

void tm_adhoc_interrupt(TmStore *store) {
    sqlite3_interrupt(store->db);
}
