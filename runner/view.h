/* Which of the machine's files a sandbox sees. Paths are shown read-only where they really are, and
 * private ones within them are covered up. Of two nested paths the deeper decides, so a harness's
 * folder may lie in the suite, or the suite in it. */
#pragma once
#include "runner/files.h"

typedef enum { TM_SHOW, TM_COVER_FOLDER, TM_COVER_FILE } TmMountKind;

typedef struct {
    const char *path;
    TmMountKind kind;
} TmMount;

/* The system's folders that exist: /usr, /etc, and /bin and its like. NULL-terminated. */
extern const char *const tm_system_folders[];

/* Adds to `private`, a set of real paths, what no sandbox may see of the machine: the user's home,
 * and what in /etc is for this user's eyes but not for everyone's. */
void tm_view_add_private(GHashTable *private);

/* The mounts, as TmMount in the order in which to make them. `shown` holds real paths. A path that
 * is both shown and private is shown. The result borrows its paths from both. */
GArray *tm_view_plan(const GPtrArray *shown, GHashTable *private);

/* Whether `path` can be seen under these mounts. */
gboolean tm_view_shows(const GArray *mounts, const char *path);
