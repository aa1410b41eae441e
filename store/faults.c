/* What is wrong with a store, in words that say what to do. */
#include "base/error.h"
#include "store/internal.h"

#include <errno.h>
#include <unistd.h>

/* A program that could only read the store may have left its own two files beside it. */
static gboolean fail_read_only(const char *path, GError **error) {
    g_autofree char *index = g_strconcat(path, "-shm", NULL);
    if (access(path, W_OK) == 0 && access(index, W_OK) != 0 && errno == EACCES)
        return tm_fail(error, TM_ERROR_STORE,
                       "%s-shm and %s-wal are read-only; give them the store's owner and mode",
                       path, path);
    return tm_fail(error, TM_ERROR_STORE, "%s: the store is read-only", path);
}

static gboolean fail_damaged(const char *path, const char *cause, GError **error) {
    return tm_fail(
        error, TM_ERROR_STORE,
        "%s: the store is damaged (%s); restore a copy, or ingest the runs into a new store", path,
        cause);
}

gboolean tm_store_fail(TmStore *store, const char *doing, GError **error) {
    const char *cause = sqlite3_errmsg(store->db), *path = store->path;
    int system_error = sqlite3_system_errno(store->db);
    if (sqlite3_extended_errcode(store->db) == SQLITE_IOERR_WRITE)
        cause = "writing failed, as it does when the disk or a quota is full";
    switch (sqlite3_errcode(store->db) & 0xFF) {
    case SQLITE_FULL:
        return tm_fail(error, TM_ERROR_STORE,
                       "%s: the disk is full; what was stored before is safe", path);
    case SQLITE_READONLY: return fail_read_only(path, error);
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB: return fail_damaged(path, cause, error);
    case SQLITE_BUSY:
        return tm_fail(error, TM_ERROR_STORE, "%s: another program keeps the store locked", path);
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
        return tm_fail(error, TM_ERROR_STORE, "%s: %s%s%s", path, cause, system_error ? ": " : "",
                       system_error ? g_strerror(system_error) : "");
    default: return tm_fail(error, TM_ERROR_STORE, "%s: %s", doing, cause);
    }
}

gboolean tm_store_check_writable(const char *path, GError **error) {
    return access(path, W_OK) == 0 || fail_read_only(path, error);
}

gboolean tm_store_check_whole(TmStore *store, GError **error) {
    g_autoptr(TmQuery) query = tm_query(store, "store/check");
    gboolean damaged = tm_query_next(query) && !tm_text_is(tm_column_text(query, 0), "ok");
    return tm_query_finish(query, error) &&
           (!damaged || fail_damaged(store->path, "it fails SQLite's check", error));
}

gboolean tm_store_check_unchanged(const TmStore *store, GError **error) {
    struct stat now;
    if (!store || !store->is_frozen || stat(store->path, &now) != 0 ||
        (now.st_size == store->file.st_size && now.st_mtim.tv_sec == store->file.st_mtim.tv_sec &&
         now.st_mtim.tv_nsec == store->file.st_mtim.tv_nsec))
        return TRUE;
    if (error) g_clear_error(error);
    return tm_fail(error, TM_ERROR_STORE,
                   "%s changed while it was read without the right to write it, so the answer may "
                   "be wrong; run the command again",
                   store->path);
}
