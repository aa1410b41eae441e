/* Opening, creating and migrating the store. */
#include "base/error.h"
#include "base/resource.h"
#include "store/internal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* "TrMn", which SQLite keeps in the file's header. */
#define APPLICATION_ID "0x54724d6e"
#define APPLICATION_BYTES "TrMn"

enum { HEADER_BYTES = 100, APPLICATION_ID_AT = 68, WAIT_FOR_OTHERS_MS = 10 * 60 * 1000 };

gboolean tm_store_execute(TmStore *store, const char *sql, const char *doing, GError **error) {
    return sqlite3_exec(store->db, sql, NULL, NULL, NULL) == SQLITE_OK ||
           tm_store_fail(store, doing, error);
}

gboolean tm_store_script(TmStore *store, const char *name, GError **error) {
    g_autofree char *file = g_strconcat("sql/", name, ".sql", NULL);
    return tm_store_execute(store, tm_resource(file).data, file, error);
}

gboolean tm_store_begin(TmStore *store, GError **error) {
    return tm_store_execute(store, "BEGIN IMMEDIATE", "starting to write", error);
}

gboolean tm_store_commit(TmStore *store, GError **error) {
    return tm_store_execute(store, "COMMIT", "committing", error);
}

const char *tm_store_path(const TmStore *store) {
    return store->path;
}

gboolean tm_store_is_at(const TmStore *store, const char *path) {
    gboolean beside = g_str_has_suffix(path, "-wal") || g_str_has_suffix(path, "-shm");
    g_autofree char *main_path = g_strndup(path, strlen(path) - (beside ? strlen("-wal") : 0));
    struct stat theirs;
    return stat(main_path, &theirs) == 0 && theirs.st_ino == store->file.st_ino &&
           theirs.st_dev == store->file.st_dev;
}

static gboolean fail_missing(const char *path, GError **error) {
    return tm_fail(error, TM_ERROR_NOT_FOUND,
                   "there is no store at %s yet. Run `tracemine ingest PATH` to make one, or name "
                   "another with --db",
                   path);
}

gboolean tm_is_store_header(TmText head) {
    return head.length >= HEADER_BYTES && tm_text_starts(head, "SQLite format 3") &&
           !memcmp(head.data + APPLICATION_ID_AT, APPLICATION_BYTES, strlen(APPLICATION_BYTES));
}

/* Decided from the header alone: merely opening someone else's database can checkpoint it. */
static gboolean check_file(const char *path, TmStoreMode mode, GError **error) {
    gboolean create = mode == TM_STORE_CREATE;
    g_autofree char *folder = g_path_get_dirname(path);
    if (create && g_mkdir_with_parents(folder, 0700) != 0) return tm_fail_errno(error, folder);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | (create ? O_CREAT : 0), 0600);
    if (file < 0)
        return errno == ENOENT && !create ? fail_missing(path, error) : tm_fail_errno(error, path);
    char header[HEADER_BYTES];
    struct stat status;
    gssize length = fstat(file, &status) == 0 && S_ISREG(status.st_mode)
                        ? read(file, header, sizeof header)
                        : -1;
    if (length == 0 && create) fchmod(file, 0600);
    close(file);
    if (length == 0) return create || fail_missing(path, error);
    if (length > 0 && tm_is_store_header(tm_text_of(header, length))) return TRUE;
    return tm_fail(error, TM_ERROR_STORE,
                   "%s is not a tracemine store, or its start is damaged; it was left as it is",
                   path);
}

char *tm_store_uri(const char *path, const char *parameters) {
    g_autofree char *escaped = g_uri_escape_string(path, "/", FALSE);
    return g_strconcat(*path == '/' ? "file://" : "file:./", escaped, parameters, NULL);
}

/* A reader in WAL mode makes two files beside the store. In a read-only folder it cannot; and if it
 * may not write the store it cannot remove them, which locks the writers out. So there, unless a
 * writer has made them, the store is read as a plain file. */
static gboolean is_frozen(const char *path) {
    g_autofree char *real = realpath(path, NULL);
    if (!real) return FALSE;
    g_autofree char *folder = g_path_get_dirname(real);
    g_autofree char *log = g_strconcat(real, "-wal", NULL);
    return (access(folder, W_OK) != 0 || access(real, W_OK) != 0) && access(log, F_OK) != 0;
}

TmStore *tm_store_connect(const char *path, const char *uri, GError **error) {
    static gsize configured;
    if (g_once_init_enter(&configured)) {
        sqlite3_config(SQLITE_CONFIG_MEMSTATUS, FALSE); /* it costs a lock on every allocation */
        /* Leave STMTJRNL_SPILL alone: past 128 KB, SQLite fails to spill and says "disk full". */
        g_once_init_leave(&configured, TRUE);
    }
    g_autoptr(TmStore) store = g_new0(TmStore, 1);
    store->path = g_strdup(path);
    store->uri = g_strdup(uri);
    store->descriptor = -1;
    store->queries =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)tm_query_destroy);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(uri, &store->db, flags, NULL) != SQLITE_OK)
        return tm_store_fail(store, "opening", error), NULL;
    stat(path, &store->file);
    sqlite3_busy_timeout(store->db, WAIT_FOR_OTHERS_MS);
    tm_bulk_register(store->db);
    tm_select_register(store);
    return g_steal_pointer(&store);
}

static gboolean read_version(TmStore *store, gint64 *version, GError **error) {
    g_autoptr(TmQuery) query = tm_query_from_text(store, "the version", "PRAGMA user_version");
    return tm_query_integer(query, version, error);
}

/* A file in sql/migrations/ starts with the version that it leads to. */
static gint64 version_of(const char *migration) {
    return g_ascii_strtoll(migration, NULL, 10);
}

static gboolean migrate(TmStore *store, GStrv migrations, gint64 latest, GError **error) {
    gint64 version = 0;
    /* Large pages halve the time that a night takes to write. Without spilling, the first page is
     * the first to be written, so the file can be told for a store from its first byte on. */
    if (!tm_store_execute(store, "PRAGMA page_size = 65536; PRAGMA cache_spill = OFF", "creating",
                          error) ||
        !tm_store_begin(store, error) || !read_version(store, &version, error))
        return FALSE;
    for (; *migrations; migrations++) {
        g_autofree char *file = g_strconcat("sql/migrations/", *migrations, NULL);
        if (version_of(*migrations) > version &&
            !tm_store_execute(store, tm_resource(file).data, file, error))
            return FALSE;
    }
    g_autofree char *stamp = g_strdup_printf(
        "PRAGMA application_id = " APPLICATION_ID "; PRAGMA user_version = %d", (int)latest);
    return tm_store_execute(store, stamp, "migrating", error) && tm_store_commit(store, error);
}

static gboolean bring_up_to_date(TmStore *store, TmStoreMode mode, GError **error) {
    g_auto(GStrv) migrations = tm_resource_list("sql/migrations");
    gint64 latest = version_of(migrations[g_strv_length(migrations) - 1]), version = 0;
    if (!read_version(store, &version, error)) return FALSE;
    if (version > latest)
        return tm_fail(error, TM_ERROR_STORE,
                       "%s was written by a newer tracemine (store version %d; this one reads up "
                       "to %d). Upgrade tracemine",
                       store->path, (int)version, (int)latest);
    if (version == 0 && mode != TM_STORE_CREATE) return fail_missing(store->path, error);
    return version == latest || migrate(store, migrations, latest, error);
}

int tm_store_retry(TmStore *store, int (*attempt)(sqlite3 *db)) {
    enum { PAUSE_MS = 5 };
    gint64 deadline_us = g_get_monotonic_time() + (gint64)WAIT_FOR_OTHERS_MS * 1000;
    int status = SQLITE_BUSY;
    sqlite3_busy_timeout(store->db, 0);
    while ((status = attempt(store->db)) == SQLITE_BUSY && g_get_monotonic_time() < deadline_us)
        sqlite3_sleep(PAUSE_MS);
    sqlite3_busy_timeout(store->db, WAIT_FOR_OTHERS_MS);
    return status;
}

static int enter_write_mode(sqlite3 *db) {
    return sqlite3_exec(db, tm_resource("sql/store/write_mode.sql").data, NULL, NULL, NULL);
}

/* SQLite does not wait by itself when several programs turn a new store to WAL mode at once. */
static gboolean prepare_to_write(TmStore *store, GError **error) {
    return tm_store_retry(store, enter_write_mode) == SQLITE_OK ||
           tm_store_fail(store, "preparing to write", error);
}

TmStore *tm_store_open(const char *path, TmStoreMode mode, GError **error) {
    if (!check_file(path, mode, error)) return NULL;
    if (mode != TM_STORE_READ && !tm_store_check_writable(path, error)) return NULL;
    gboolean frozen = mode == TM_STORE_READ && is_frozen(path);
    g_autofree char *uri = tm_store_uri(path, frozen ? "?immutable=1" : "");
    g_autoptr(TmStore) store = tm_store_connect(path, uri, error);
    if (!store || !bring_up_to_date(store, mode, error)) return NULL;
    store->is_frozen = frozen;
    gboolean ready = mode == TM_STORE_READ ? tm_store_script(store, "store/read_mode", error)
                                           : prepare_to_write(store, error);
    return ready ? g_steal_pointer(&store) : NULL;
}

TmStore *tm_store_open_again(const TmStore *store, GError **error) {
    g_autoptr(TmStore) again = tm_store_connect(store->path, store->uri, error);
    if (!again || !tm_store_execute(again, "PRAGMA query_only = ON", "opening", error)) return NULL;
    return g_steal_pointer(&again);
}

void tm_store_free(TmStore *store) {
    if (!store) return;
    g_hash_table_unref(store->queries);
    sqlite3_close(store->db);
    if (store->descriptor >= 0) close(store->descriptor);
    g_free(store->path);
    g_free(store->uri);
    g_free(store);
}

gboolean tm_store_setting(TmStore *store, const char *name, gint64 *value, GError **error) {
    g_autoptr(TmQuery) query = tm_query(store, "store/setting");
    tm_bind_string(query, ":name", name);
    return tm_query_integer(query, value, error);
}

gboolean tm_store_set(TmStore *store, const char *name, gint64 value, GError **error) {
    g_autoptr(TmQuery) query = tm_query(store, "store/set");
    tm_bind_string(query, ":name", name);
    tm_bind_integer(query, ":value", value);
    return tm_query_finish(query, error);
}
