/* Goes through the paths that were named, their folders and archives, and hands out the work in an
 * order that depends on names alone. One thread at a time. */
#pragma once
#include "ingest/reader.h"
#include "store/store.h"

/* See the table `source_file`. */
typedef struct {
    gint64 path, signature;
    const char *format;
    gint64 files;
    gint64 last_origin; /* from the time before; TM_UNKNOWN for a file that is new */
} TmFileNote;

typedef enum {
    TM_TASK_READ,
    TM_TASK_UNCHANGED, /* since it was last read */
    TM_TASK_SKIP,      /* it has no known format, or only `fault` is left to tell of it */
    TM_TASK_ARCHIVE_END,
} TmTaskKind;

typedef struct {
    TmTaskKind kind;
    TmEntry *entry;
    const TmFormat *format;
    TmInput *input; /* NULL for a folder; `piece` if the file is read in pieces */
    TmLayout layout;
    gboolean alone;
    gboolean holds_walker; /* its bytes come out of the walker's archive, so the walker must wait */
    gboolean starts_file, ends_file;
    TmFileNote note;
    GError *fault;
    double progress; /* of the whole walk, from 0 to 1 */
} TmTask;

void tm_task_clear(TmTask *task);

typedef struct {
    const char *const *paths; /* NULL-terminated; "-" is standard input */
    const TmFormat *format;   /* --as, or NULL */
    const TmReadOptions *read;
    guint64 options_hash; /* a file is read again if this differs from last time */
    gboolean read_all;    /* even what is unchanged */
} TmWalkOptions;

typedef struct TmWalker TmWalker;

/* It looks at `store` through a connection of its own. `options` must outlive it. */
TmWalker *tm_walker_new(const TmStore *store, const TmWalkOptions *options, GError **error);
void tm_walker_free(TmWalker *walker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmWalker, tm_walker_free)

/* FALSE at the end. `piece` is the calling worker's own buffer. */
gboolean tm_walker_next(TmWalker *walker, TmInput *piece, TmTask *task);
