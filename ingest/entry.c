#include "ingest/entry.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct TmMembers {
    GHashTable *files;   /* absolute path to GBytes */
    GHashTable *folders; /* absolute path to the set of names in it */
};

static TmEntry *entry_new(const char *path, const char *absolute) {
    TmEntry *entry = g_atomic_rc_box_new0(TmEntry);
    entry->path = g_strdup(path);
    entry->absolute = g_strdup(absolute);
    const char *slash = absolute ? strrchr(entry->absolute, '/') : NULL;
    entry->name = slash ? slash + 1 : entry->path;
    return entry;
}

TmEntry *tm_entry_new_stream(const char *path, const char *absolute) {
    return entry_new(path, absolute);
}

/* A file that changed within the last tick of its clock may change again and keep its times. */
static guint64 signature_of(const struct stat *status) {
    gint64 tick_us = status->st_ctim.tv_nsec ? 20 * 1000 : 2 * G_USEC_PER_SEC;
    gint64 changed_us = status->st_ctim.tv_sec * G_USEC_PER_SEC + status->st_ctim.tv_nsec / 1000;
    if (!S_ISREG(status->st_mode) || g_get_real_time() < changed_us + tick_us) return 0;
    gint64 facts[] = {status->st_size, (gint64)status->st_ino, status->st_mtim.tv_sec,
                      status->st_mtim.tv_nsec, changed_us};
    return tm_hash(tm_text_of((const char *)facts, sizeof facts), 0);
}

/* `folder` is a descriptor of the entry's folder, which saves walking the whole path; or -1. */
static TmEntry *on_disk(int folder, const char *path, const char *absolute, gboolean any_kind) {
    struct stat status;
    if (folder < 0 ? stat(path, &status) : fstatat(folder, strrchr(path, '/') + 1, &status, 0))
        return NULL;
    if (!any_kind && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) return NULL;
    TmEntry *entry = entry_new(path, absolute);
    entry->is_folder = S_ISDIR(status.st_mode);
    entry->size = status.st_size;
    entry->signature = signature_of(&status);
    entry->inode =
        tm_hash(tm_text_of((const char *)&status.st_ino, sizeof status.st_ino), status.st_dev);
    return entry;
}

TmEntry *tm_entry_new(const char *path, GError **error) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    TmEntry *entry = on_disk(-1, path, absolute, TRUE);
    if (!entry) tm_fail_errno(error, path);
    return entry;
}

TmEntry *tm_entry_ref(const TmEntry *entry) {
    return g_atomic_rc_box_acquire((TmEntry *)entry);
}

static void entry_clear(void *pointer) {
    TmEntry *entry = pointer;
    g_free(entry->path);
    g_free(entry->absolute);
    tm_members_unref(entry->members);
    g_strfreev(entry->names);
    g_clear_pointer(&entry->files, g_ptr_array_unref);
}

void tm_entry_unref(TmEntry *entry) {
    if (entry) g_atomic_rc_box_release_full(entry, entry_clear);
}

static TmEntry *in_archive(TmMembers *members, const char *path, const char *absolute) {
    GBytes *bytes = g_hash_table_lookup(members->files, absolute);
    if (!bytes && !g_hash_table_contains(members->folders, absolute)) return NULL;
    TmEntry *entry = entry_new(path, absolute);
    entry->members = g_atomic_rc_box_acquire(members);
    entry->is_folder = !bytes;
    entry->bytes = bytes;
    entry->size = bytes ? (gint64)g_bytes_get_size(bytes) : 0;
    return entry;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Every folder is asked for the files that would make it a format's, and few have any. */
static gboolean is_known_to_lack(const TmEntry *folder, const char *relative) {
    enum { MOST_NAMES_SEARCHED = 32 };
    if (!folder->names || *relative == '.') return FALSE;
    gsize length = strcspn(relative, "/");
    for (guint i = 0; folder->names[i]; i++)
        if (i == MOST_NAMES_SEARCHED || !strncmp(folder->names[i], relative, length)) return FALSE;
    return TRUE;
}

static char *joined(const char *folder, const char *name) {
    return g_strconcat(folder, g_str_has_suffix(folder, "/") ? "" : "/", name, NULL);
}

static TmEntry *find_exactly(const TmEntry *entry, int descriptor, const char *relative) {
    gboolean is_name = *relative && *relative != '.' && !strchr(relative, '/');
    g_autofree char *absolute = is_name ? joined(entry->absolute, relative)
                                        : g_canonicalize_filename(relative, entry->absolute);
    g_autofree char *path =
        strstr(relative, "..") ? g_strdup(absolute) : joined(entry->path, relative);
    return entry->members ? in_archive(entry->members, path, absolute)
                          : on_disk(descriptor, path, absolute, FALSE);
}

TmEntry *tm_entry_find(const TmEntry *entry, const char *relative) {
    static const char *const endings[] = {".gz", ".zst"};
    if (!entry->absolute || (!entry->members && !entry->inode)) return NULL;
    if (!entry->members && is_known_to_lack(entry, relative)) return NULL;
    TmEntry *found = find_exactly(entry, -1, relative);
    for (gsize i = 0; !found && i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *packed = g_strconcat(relative, endings[i], NULL);
        found = find_exactly(entry, -1, packed);
    }
    return found;
}

GStrv tm_entry_names(const TmEntry *folder, GError **error) {
    if (folder->names) return g_strdupv(folder->names);
    GStrv names = NULL;
    if (folder->members) {
        GHashTable *set = g_hash_table_lookup(folder->members->folders, folder->absolute);
        g_autofree void **keys =
            set ? g_hash_table_get_keys_as_array(set, NULL) : g_new0(void *, 1);
        names = g_strdupv((char **)keys);
    } else {
        g_autoptr(GDir) listing = g_dir_open(folder->path, 0, NULL);
        if (!listing) return tm_fail_errno(error, folder->path), NULL;
        g_autoptr(GStrvBuilder) found = g_strv_builder_new();
        for (const char *name; (name = g_dir_read_name(listing));) g_strv_builder_add(found, name);
        names = g_strv_builder_end(found);
    }
    qsort(names, g_strv_length(names), sizeof *names, compare_names);
    ((TmEntry *)folder)->names = names;
    return g_strdupv(names);
}

static void collect_files(const TmEntry *folder, GPtrArray *files) {
    g_auto(GStrv) names = tm_entry_names(folder, NULL);
    int descriptor = folder->members ? -1 : open(folder->path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    for (char **name = names; name && *name; name++) {
        g_autoptr(TmEntry) entry = find_exactly(folder, descriptor, *name);
        if (entry && !entry->is_folder)
            g_ptr_array_add(files, g_steal_pointer(&entry));
        else if (entry && (entry->members || !g_file_test(entry->path, G_FILE_TEST_IS_SYMLINK)))
            collect_files(entry, files);
    }
    if (descriptor >= 0) close(descriptor);
}

GPtrArray *tm_entry_files(const TmEntry *folder) {
    if (!folder->files) {
        ((TmEntry *)folder)->files = g_ptr_array_new_with_free_func((GDestroyNotify)tm_entry_unref);
        collect_files(folder, folder->files);
    }
    return g_ptr_array_ref(folder->files);
}

static TmText path_above(const TmEntry *entry, guint levels_up) {
    TmText path = tm_text(entry->absolute ? entry->absolute : "/stdin");
    for (const char *slash;
         levels_up-- && (slash = memrchr(path.data, '/', path.length)) > path.data;)
        path.length = slash - path.data;
    return path;
}

const char *tm_entry_stem(const TmEntry *entry, guint levels_up, TmArena *arena) {
    static const char *const endings[] = {"gz",   "zst",   "zstd",   "tgz",    "tar",     "zip",
                                          "json", "jsonl", "ndjson", "traj",   "eval",    "csv",
                                          "tsv",  "txt",   "db",     "sqlite", "sqlite3", NULL};
    TmText path = path_above(entry, levels_up);
    const char *name = (const char *)memrchr(path.data, '/', path.length) + 1;
    g_autofree char *stem = g_utf8_make_valid(name, path.data + path.length - name);
    for (char *dot; (dot = strrchr(stem, '.')) && dot > stem; *dot = '\0') {
        g_autofree char *ending = g_ascii_strdown(dot + 1, -1);
        if (!g_strv_contains(endings, ending)) break;
    }
    return tm_arena_strdup(arena, stem);
}

guint64 tm_entry_place(const TmEntry *entry, guint levels_up) {
    return tm_hash(path_above(entry, levels_up), 0);
}

TmMembers *tm_members_new(void) {
    TmMembers *members = g_atomic_rc_box_new(TmMembers);
    members->files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    members->folders =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    return members;
}

static void members_clear(void *pointer) {
    TmMembers *members = pointer;
    g_hash_table_unref(members->files);
    g_hash_table_unref(members->folders);
}

void tm_members_unref(TmMembers *members) {
    if (members) g_atomic_rc_box_release_full(members, members_clear);
}

void tm_members_add(TmMembers *members, const char *absolute, GBytes *bytes, gboolean listed) {
    g_hash_table_insert(members->files, g_strdup(absolute), g_bytes_ref(bytes));
    g_autofree char *folder = g_strdup(absolute);
    for (char *slash; listed && (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        GHashTable *names = g_hash_table_lookup(members->folders, folder);
        if (!names) {
            names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
            g_hash_table_insert(members->folders, g_strdup(folder), names);
        }
        if (!g_hash_table_add(names, g_strdup(slash + 1))) break;
    }
}

TmEntry *tm_members_root(TmMembers *members, const TmEntry *archive) {
    return in_archive(members, archive->path, archive->absolute ? archive->absolute : "/stdin");
}
