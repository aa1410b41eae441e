/* What an agent did to its workspace, found by comparing every file's bytes with the starting
 * point. Times and the workspace's .git are the agent's to forge, so neither is asked. */
#pragma once
#include "runner/journal.h"
#include "runner/stock.h"

typedef struct {
    const char *path;       /* valid UTF-8 */
    const TmFile *was, *is; /* NULL for a file that is new, or gone */
    GBytes *before, *after; /* see tm_file_content(); NULL likewise */
    gint64 added, removed;  /* lines, or TM_UNKNOWN */
} TmFileChange;

typedef struct {
    GArray *list; /* of TmFileChange, by path */
    char *diff;   /* in git's form; valid UTF-8, not redacted */
    TmFiles *now; /* private */
} TmFileChanges;

typedef struct {
    const char *folder;
    const TmStart *start;
    const TmFiles *laid;          /* the harness's files, over the start */
    const char *const *generated; /* patterns of build output besides those that git ignores */
} TmWorkspace;

/* Nothing may be at work in the folder. Build output is put back as it was at the start, and is no
 * change. The diff is made in `scratch`. A workspace that cannot be read through is TM_ERROR_LIMIT.
 */
TmFileChanges *tm_changes_find(const TmWorkspace *workspace, const char *scratch,
                               TmJournal *journal, GError **error);
void tm_changes_free(TmFileChanges *changes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmFileChanges, tm_changes_free)

/* Makes each new link that leads out of the workspace, which its programs know as `inside`, lead
 * nowhere. */
gboolean tm_changes_cut_links(const TmFileChanges *changes, const char *folder, const char *inside,
                              GError **error);
