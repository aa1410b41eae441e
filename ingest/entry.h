/* A file or a folder, on disk or inside an archive. Readers see no difference. */
#pragma once
#include "base/arena.h"
#include "base/text.h"

/* Members of an archive that are held in memory, by absolute path. */
typedef struct TmMembers TmMembers;

typedef struct {
    char *path;       /* as the user would name it; for messages */
    char *absolute;   /* for names of folders above, and for identity; NULL for standard input */
    const char *name; /* the last part of the path */
    gboolean is_folder;
    gint64 size;
    guint64 signature;  /* changes whenever the file does; 0 if that cannot be told */
    guint64 inode;      /* a hash of device and inode; 0 unless it is on disk */
    TmMembers *members; /* of the archive that holds it, else NULL */
    GBytes *bytes;      /* the content, for such a member */
    GStrv names;        /* private: a folder is listed once, and so is for one thread at a time */
    GPtrArray *files;   /* private, likewise */
} TmEntry;

TmEntry *tm_entry_new(const char *path, GError **error);
/* Content that can only be streamed: standard input (`absolute` is NULL) or a large member. */
TmEntry *tm_entry_new_stream(const char *path, const char *absolute);
TmEntry *tm_entry_ref(const TmEntry *entry);
void tm_entry_unref(TmEntry *entry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmEntry, tm_entry_unref)

/* What is at `relative` from the entry, such as "verifier/reward.txt" from a folder or
 * "../config.json" from a file. NULL if there is nothing, or neither a plain file nor a folder.
 * A file is also found if it has been compressed in place, as reward.txt.gz or reward.txt.zst. */
TmEntry *tm_entry_find(const TmEntry *entry, const char *relative);
/* The names in a folder, sorted by bytes. */
GStrv tm_entry_names(const TmEntry *folder, GError **error);
/* The files at any depth below a folder, sorted, as TmEntry. Links to folders are not followed.
 * The array is shared with `folder`: unref it, and do not change it. */
GPtrArray *tm_entry_files(const TmEntry *folder);

/* The name of the entry (0), its folder (1) and so on, without endings such as .traj.json.gz. */
const char *tm_entry_stem(const TmEntry *entry, guint levels_up, TmArena *arena);
/* A hash of that one's absolute path. */
guint64 tm_entry_place(const TmEntry *entry, guint levels_up);

TmMembers *tm_members_new(void);
void tm_members_unref(TmMembers *members);
/* One that is not `listed` can be found by its name, but a walk does not come to it. */
void tm_members_add(TmMembers *members, const char *absolute, GBytes *bytes, gboolean listed);
/* The folder that stands for `archive`, as far as these members go. */
TmEntry *tm_members_root(TmMembers *members, const TmEntry *archive);
