/* The SQLite file, and a thin layer over its statements. One thread uses a TmStore at a time.
 *
 * Nothing else in the process may open and close the store's files: that would drop its locks. */
#pragma once
#include "base/json.h"

typedef struct TmStore TmStore;

typedef enum {
    TM_STORE_READ,  /* it cannot be changed, and every answer is as of the moment it was opened */
    TM_STORE_WRITE, /* it must exist */
    TM_STORE_CREATE,
} TmStoreMode;

/* Whether a file that starts so is a tracemine store. */
gboolean tm_is_store_header(TmText head);

/* Refuses, and leaves untouched, a file that is no tracemine store or comes from a newer one. */
TmStore *tm_store_open(const char *path, TmStoreMode mode, GError **error);
/* A second connection for another thread. It only reads, and each answer is the latest. */
TmStore *tm_store_open_again(const TmStore *store, GError **error);
/* What was not committed is rolled back. */
void tm_store_free(TmStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmStore, tm_store_free)

const char *tm_store_path(const TmStore *store);
/* Whether `path` is, under whatever name, the store's file or one of the two beside it. */
gboolean tm_store_is_at(const TmStore *store, const char *path);

/* Reads every page, and fails if one is damaged. */
gboolean tm_store_check_whole(TmStore *store, GError **error);
/* A store that we may not write is read without locks, and this comes after the reading. If the
 * store has changed meanwhile, it fails, in place of any earlier `error`. `store` may be NULL. */
gboolean tm_store_check_unchanged(const TmStore *store, GError **error);

/* Waits for other writers. What is committed has been synced. */
gboolean tm_store_begin(TmStore *store, GError **error);
gboolean tm_store_commit(TmStore *store, GError **error);

/* Runs all statements of sql/NAME.sql, which takes no parameters. */
gboolean tm_store_script(TmStore *store, const char *name, GError **error);

/* One use of the statement in sql/NAME.sql, which is prepared once. The first fault sticks: later
 * calls do nothing, and tm_query_finish() reports it with the statement's name.
 *
 *     g_autoptr(TmQuery) query = tm_query(store, "select/run_id");
 *     tm_bind_integer(query, ":run", key);
 *     while (tm_query_next(query)) use(tm_column_string(query, 0));
 *     return tm_query_finish(query, error);
 */
typedef struct TmQuery TmQuery;

TmQuery *tm_query(TmStore *store, const char *name);
void tm_query_release(TmQuery *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmQuery, tm_query_release)

/* Values are copied. TM_UNKNOWN, NAN, NULL and what is left unbound are NULL. */
void tm_bind_integer(TmQuery *query, const char *parameter, gint64 integer);
void tm_bind_real(TmQuery *query, const char *parameter, double real);
void tm_bind_string(TmQuery *query, const char *parameter, const char *string);
void tm_bind_bytes(TmQuery *query, const char *parameter, TmText bytes);
void tm_bind_json(TmQuery *query, const char *parameter, const TmJson *node);

gboolean tm_query_next(TmQuery *query);
/* Runs the statement if it has not been started, and makes it ready to be bound and run again. */
gboolean tm_query_finish(TmQuery *query, GError **error);
/* Runs it for the first column of its first row; TM_UNKNOWN if there is none. */
gboolean tm_query_integer(TmQuery *query, gint64 *integer, GError **error);

/* Runs an INSERT for the rowid that it gave. RETURNING would copy every page that it touches. */
gboolean tm_query_insert(TmQuery *query, gint64 *rowid, GError **error);

/* Columns count from 0. Text lasts until the next row. NULL reads as TM_UNKNOWN, NAN or NULL. */
gint64 tm_column_integer(TmQuery *query, int column);
double tm_column_real(TmQuery *query, int column);
TmText tm_column_text(TmQuery *query, int column);
const char *tm_column_string(TmQuery *query, int column);
TmJson *tm_column_json(TmQuery *query, int column, TmArena *arena);

/* Numbers that the store keeps about itself, such as the version of the rules. */
gboolean tm_store_setting(TmStore *store, const char *name, gint64 *value, GError **error);
gboolean tm_store_set(TmStore *store, const char *name, gint64 value, GError **error);
