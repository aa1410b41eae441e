#include "base/error.h"
#include "base/json_parse.h"
#include "base/resource.h"
#include "store/internal.h"

TmQuery *tm_query_from_text(TmStore *store, const char *name, const char *sql) {
    TmQuery *query = g_new0(TmQuery, 1);
    *query = (TmQuery){.store = store, .name = g_strdup(name), .in_use = TRUE};
    const char *rest = NULL;
    if (sqlite3_prepare_v2(store->db, sql, -1, &query->statement, &rest) != SQLITE_OK)
        tm_store_fail(store, name, &query->fault);
    else if (tm_text_trim(tm_text(rest)).length)
        tm_fail(&query->fault, TM_ERROR_USAGE, "%s: more than one statement", name);
    query->parameter_count = sqlite3_bind_parameter_count(query->statement);
    query->parameters = g_new0(char *, query->parameter_count + 1);
    for (int place = 1; place <= query->parameter_count; place++)
        query->parameters[place] = g_strdup(sqlite3_bind_parameter_name(query->statement, place));
    return query;
}

void tm_query_destroy(TmQuery *query) {
    sqlite3_finalize(query->statement);
    g_clear_error(&query->fault);
    while (query->parameter_count) g_free(query->parameters[query->parameter_count--]);
    g_free(query->parameters);
    g_free(query->name);
    g_free(query);
}

TmQuery *tm_query(TmStore *store, const char *name) {
    TmQuery *kept = g_hash_table_lookup(store->queries, name);
    if (kept && !kept->in_use) return kept->in_use = TRUE, kept;
    g_autofree char *file = g_strconcat("sql/", name, ".sql", NULL);
    TmQuery *query = tm_query_from_text(store, name, tm_resource(file).data);
    query->shared = !kept && !query->fault;
    if (query->shared) g_hash_table_insert(store->queries, query->name, query);
    return query;
}

static void rewind_query(TmQuery *query) {
    sqlite3_reset(query->statement);
    query->started = query->ended = FALSE;
}

void tm_query_release(TmQuery *query) {
    if (!query) return;
    if (!query->shared) {
        tm_query_destroy(query);
        return;
    }
    rewind_query(query);
    sqlite3_clear_bindings(query->statement);
    g_clear_error(&query->fault);
    query->in_use = FALSE;
}

/* 0 after a fault. */
static int place_of(TmQuery *query, const char *parameter) {
    if (query->fault) return 0;
    /* Parameters are mostly bound in their order, so the search starts after the last one. */
    for (int tried = 0; tried < query->parameter_count; tried++) {
        query->last_bound = query->last_bound == query->parameter_count ? 1 : query->last_bound + 1;
        if (g_strcmp0(query->parameters[query->last_bound], parameter) == 0)
            return query->last_bound;
    }
    g_error("%s has no parameter %s", query->name, parameter);
}

void tm_bind_integer(TmQuery *query, const char *parameter, gint64 integer) {
    int place = place_of(query, parameter);
    if (place && integer == TM_UNKNOWN)
        sqlite3_bind_null(query->statement, place);
    else if (place)
        sqlite3_bind_int64(query->statement, place, integer);
}

void tm_bind_real(TmQuery *query, const char *parameter, double real) {
    int place = place_of(query, parameter);
    if (place) sqlite3_bind_double(query->statement, place, real); /* it takes NaN for NULL */
}

void tm_bind_string(TmQuery *query, const char *parameter, const char *string) {
    int place = place_of(query, parameter);
    if (place && sqlite3_bind_text(query->statement, place, string, -1, SQLITE_TRANSIENT))
        tm_store_fail(query->store, query->name, &query->fault);
}

void tm_bind_bytes(TmQuery *query, const char *parameter, TmText bytes) {
    int place = place_of(query, parameter);
    if (place &&
        sqlite3_bind_blob64(query->statement, place, bytes.data, bytes.length, SQLITE_TRANSIENT))
        tm_store_fail(query->store, query->name, &query->fault);
}

void tm_bind_json(TmQuery *query, const char *parameter, const TmJson *node) {
    g_autoptr(GString) written = node ? g_string_new(NULL) : NULL;
    if (node) tm_json_write(written, node);
    tm_bind_string(query, parameter, node ? written->str : NULL);
}

gboolean tm_query_next(TmQuery *query) {
    if (query->fault || query->ended) return FALSE;
    query->started = TRUE;
    int status = sqlite3_step(query->statement);
    if (status == SQLITE_ROW) return TRUE;
    query->ended = TRUE;
    if (status != SQLITE_DONE) tm_store_fail(query->store, query->name, &query->fault);
    return FALSE;
}

gboolean tm_query_finish(TmQuery *query, GError **error) {
    if (!query->started) tm_query_next(query);
    rewind_query(query);
    if (query->fault) g_propagate_error(error, g_error_copy(query->fault));
    return query->fault == NULL;
}

gboolean tm_query_integer(TmQuery *query, gint64 *integer, GError **error) {
    *integer = tm_query_next(query) ? tm_column_integer(query, 0) : TM_UNKNOWN;
    return tm_query_finish(query, error);
}

gboolean tm_query_insert(TmQuery *query, gint64 *rowid, GError **error) {
    gboolean inserted = tm_query_finish(query, error);
    *rowid = sqlite3_last_insert_rowid(query->store->db);
    return inserted;
}

gint64 tm_column_integer(TmQuery *query, int column) {
    if (sqlite3_column_type(query->statement, column) == SQLITE_NULL) return TM_UNKNOWN;
    return sqlite3_column_int64(query->statement, column);
}

double tm_column_real(TmQuery *query, int column) {
    if (sqlite3_column_type(query->statement, column) == SQLITE_NULL) return NAN;
    return sqlite3_column_double(query->statement, column);
}

const char *tm_column_string(TmQuery *query, int column) {
    return (const char *)sqlite3_column_text(query->statement, column);
}

TmText tm_column_text(TmQuery *query, int column) {
    const char *text = tm_column_string(query, column);
    return tm_text_of(text, sqlite3_column_bytes(query->statement, column));
}

TmJson *tm_column_json(TmQuery *query, int column, TmArena *arena) {
    TmText text = tm_column_text(query, column);
    return text.data ? tm_json_read(arena, text) : NULL;
}
