/* Trees of files: listed, copied, hashed and removed. An agent may have shaped them, so nothing
 * here follows a link below the folder that it was given, unless it is told to. */
#pragma once
#include "base/text.h"
#include "runner/paths.h"

#include <sys/stat.h>

typedef struct {
    char *path;   /* within its tree, without a leading slash */
    char *source; /* where it is on disk; NULL for a folder that is only implied */
    mode_t mode;
    gint64 size;
    struct timespec modified;
} TmFile;

typedef struct {
    GPtrArray *list; /* of TmFile; a folder comes before what it holds, and names are sorted */
    GHashTable *by_path;
} TmFiles;

typedef enum {
    TM_LIST_ALL = 0,
    TM_LIST_NO_GIT = 1 << 0, /* leaves out .git at the top */
    TM_LIST_UNLOCK = 1 << 1, /* gives the owner back any rights that were taken away */
    /* For the user's own trees: a link that leads out of the tree stands for what it leads to,
     * unless that holds the link or is the system's, which is there wherever the tree goes. */
    TM_LIST_FOLLOW = 1 << 2,
} TmListFlags;

TmFiles *tm_files_new(void);
void tm_files_free(TmFiles *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmFiles, tm_files_free)

/* Adds the file or folder `source` under the path `at`, which is "" for the top. What is added
 * later wins. A path too long for the system is TM_ERROR_LIMIT. */
gboolean tm_files_add(TmFiles *files, const char *source, const char *at, TmListFlags flags,
                      GError **error);
/* Adds one file of another tree, and the folders above it. */
void tm_files_add_one(TmFiles *files, const TmFile *file);
/* A new tree of all that `folder` holds. */
TmFiles *tm_files_list(const char *folder, TmListFlags flags, GError **error);
const TmFile *tm_files_find(const TmFiles *files, const char *path);

typedef enum { TM_KEEP_TIMES, TM_NEW_TIMES } TmLayTimes;

/* Copies the files into `folder`, which is made if need be, replacing whatever is in their way. */
gboolean tm_files_lay(const TmFiles *files, const char *folder, TmLayTimes times, GError **error);

/* Mixes the names, contents and rights to execute of the file or folder at `path`, less its .git
 * and caches, into `hash`; never times or owners. */
gboolean tm_path_hash(const char *path, TmListFlags flags, guint64 *hash, GError **error);

/* A file's bytes, a link's target, and nothing for any other kind. */
GBytes *tm_file_content(const TmFile *file, GError **error);
/* Of NULL, no text. */
TmText tm_bytes_text(GBytes *bytes);

/* Removes all that it can of a file or a tree, whatever its rights. */
void tm_remove_tree(const char *path);
