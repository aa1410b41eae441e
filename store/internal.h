/* For the files of store/ alone. */
#pragma once
#include "store/select.h"

#include <sqlite3.h>
#include <sys/stat.h>

struct TmStore {
    sqlite3 *db;
    char *path;
    char *uri;
    struct stat file;
    gboolean is_frozen;  /* it is read without locks */
    int descriptor;      /* -1, or one of our own; closing it before `db` would drop its locks */
    GHashTable *queries; /* by name */
    struct TmLoader *loader; /* while tm_select() runs */
};

struct TmQuery {
    TmStore *store;
    char *name;
    sqlite3_stmt *statement;
    char **parameters; /* their names, from 1 */
    int parameter_count, last_bound;
    GError *fault;
    gboolean in_use, started, ended;
    gboolean shared; /* the store keeps it for the next use */
};

char *tm_store_uri(const char *path, const char *parameters);
/* A connection, whatever the file holds. `path` is for messages. */
TmStore *tm_store_connect(const char *path, const char *uri, GError **error);

/* Sets `error` from the connection's last fault, in words that say what to do. Returns FALSE. */
gboolean tm_store_fail(TmStore *store, const char *doing, GError **error);
gboolean tm_store_check_writable(const char *path, GError **error);
gboolean tm_store_execute(TmStore *store, const char *sql, const char *doing, GError **error);

/* Repeats `attempt` while the store is busy, holding no lock in between. Returns its last status.
 */
int tm_store_retry(TmStore *store, int (*attempt)(sqlite3 *db));

/* A query for one use, from a single statement that was put together at run time. */
TmQuery *tm_query_from_text(TmStore *store, const char *name, const char *sql);
void tm_query_destroy(TmQuery *query);

/* Whether it takes all or nothing of what one harness ran in a night. */
gboolean tm_selection_keeps_nights_whole(const TmSelection *selection);

/* These add to a new connection the SQL functions that bulk.c and select.c rest on. */
void tm_bulk_register(sqlite3 *db);
void tm_select_register(TmStore *store);
