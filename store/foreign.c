#include "store/foreign.h"

#include "store/internal.h"

#include <unistd.h>

static gboolean load_bytes(TmStore *store, TmText bytes, GError **error) {
    enum { WRITE_VERSION_AT = 18, READ_VERSION_AT = 19, WITHOUT_LOG = 1 };
    guchar *copy = memcpy(sqlite3_malloc64(bytes.length), bytes.data, bytes.length);
    /* In memory there is no write-ahead log, and SQLite refuses a header that speaks of one. */
    if (bytes.length > READ_VERSION_AT)
        copy[WRITE_VERSION_AT] = copy[READ_VERSION_AT] = WITHOUT_LOG;
    return sqlite3_deserialize(store->db, "main", copy, (gint64)bytes.length, (gint64)bytes.length,
                               SQLITE_DESERIALIZE_READONLY | SQLITE_DESERIALIZE_FREEONCLOSE) ==
               SQLITE_OK ||
           tm_store_fail(store, "reading", error);
}

TmStore *tm_store_open_foreign(const char *path, TmText bytes, GError **error) {
    g_autofree char *log = g_strconcat(path, "-wal", NULL);
    g_autofree char *journal = g_strconcat(path, "-journal", NULL);
    /* Unless a writer has left its files there, an ordinary reader would make some. */
    gboolean in_use = access(log, F_OK) == 0 || access(journal, F_OK) == 0;
    g_autofree char *uri = bytes.data
                               ? g_strdup(":memory:")
                               : tm_store_uri(path, in_use ? "?mode=ro" : "?mode=ro&immutable=1");
    g_autoptr(TmStore) store = tm_store_connect(path, uri, error);
    if (!store || (bytes.data && !load_bytes(store, bytes, error)) ||
        !tm_store_script(store, "foreign/mode", error))
        return NULL;
    return g_steal_pointer(&store);
}
