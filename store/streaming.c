/* SQLite has no hooks for its writes and syncs, so its two files get methods that differ in those.
 * All that is added is advice to the system: the bytes and the order of syncs stay SQLite's. */
#include "store/streaming.h"

#include "store/internal.h"

#include <fcntl.h>
#include <unistd.h>

/* The system caches files in pieces of up to this size, and sends and drops only whole ones. */
enum { STEP_BYTES = 2 << 20 };

typedef struct {
    sqlite3_io_methods methods; /* first, so that the file leads here */
    const sqlite3_io_methods *own_methods;
    sqlite3_file *file;
    TmStreaming *streaming;
    int descriptor;
    sqlite3_int64 step; /* of the last write */
} Watched;

struct TmStreaming {
    TmDiskWait on_wait;
    void *context;
    Watched database, log;
    sqlite3_int64 dropped_steps;
};

/* Both files are written from front to back. The disk can take what lies behind while the rest is
 * written, and the sync then has little left to wait for. */
static int write_file(sqlite3_file *file, const void *bytes, int length, sqlite3_int64 offset) {
    Watched *watched = (Watched *)file->pMethods;
    sqlite3_int64 step = offset / STEP_BYTES;
    if (step > watched->step)
        sync_file_range(watched->descriptor, 0, step * STEP_BYTES, SYNC_FILE_RANGE_WRITE);
    watched->step = step;
    return watched->own_methods->xWrite(file, bytes, length, offset);
}

/* The next pages then go into the same memory. Else a night takes its size in memory that has not
 * been used yet, which a virtual machine must first get from its host. */
static void drop_new_pages(TmStreaming *streaming) {
    const Watched *database = &streaming->database;
    sqlite3_int64 steps = database->step - streaming->dropped_steps;
    if (steps <= 0) return;
    posix_fadvise(database->descriptor, streaming->dropped_steps * STEP_BYTES, steps * STEP_BYTES,
                  POSIX_FADV_DONTNEED);
    streaming->dropped_steps += steps;
}

static int sync_file(sqlite3_file *file, int flags) {
    const Watched *watched = (const Watched *)file->pMethods;
    TmStreaming *streaming = watched->streaming;
    if (streaming->on_wait) streaming->on_wait(TRUE, streaming->context);
    int status = watched->own_methods->xSync(file, flags);
    if (streaming->on_wait) streaming->on_wait(FALSE, streaming->context);
    if (watched == &streaming->database) drop_new_pages(streaming);
    return status;
}

static void watch(Watched *watched, TmStore *store, int which) {
    sqlite3_file_control(store->db, "main", which, &watched->file);
    if (!(watched->own_methods = watched->file->pMethods)) return;
    watched->methods = *watched->own_methods;
    watched->methods.xWrite = write_file;
    watched->methods.xSync = sync_file;
    watched->file->pMethods = &watched->methods;
}

static void stop_watching(const Watched *watched) {
    if (watched->file->pMethods == &watched->methods)
        watched->file->pMethods = watched->own_methods;
}

TmStreaming *tm_streaming_new(TmStore *store, TmDiskWait on_wait, void *context) {
    const char *path = sqlite3_db_filename(store->db, "main");
    if (store->descriptor < 0) store->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    int log = open(sqlite3_filename_wal(path), O_RDONLY | O_CLOEXEC); /* it holds no locks */
    TmStreaming *streaming = g_new(TmStreaming, 1);
    *streaming =
        (TmStreaming){.on_wait = on_wait,
                      .context = context,
                      .database = {.streaming = streaming, .descriptor = store->descriptor},
                      .log = {.streaming = streaming, .descriptor = log},
                      .dropped_steps = store->file.st_size / STEP_BYTES};
    watch(&streaming->database, store, SQLITE_FCNTL_FILE_POINTER);
    watch(&streaming->log, store, SQLITE_FCNTL_JOURNAL_POINTER);
    return streaming;
}

void tm_streaming_free(TmStreaming *streaming) {
    if (!streaming) return;
    stop_watching(&streaming->database);
    stop_watching(&streaming->log);
    if (streaming->log.descriptor >= 0) close(streaming->log.descriptor);
    g_free(streaming);
}
