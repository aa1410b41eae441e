#include "runner/view.h"

#include <fts.h>
#include <unistd.h>

const char *const tm_system_folders[] = {"/usr", "/etc",   "/bin",   "/sbin",
                                         "/lib", "/lib32", "/lib64", NULL};

static void add_system_secrets(GHashTable *private) {
    FTS *walk = fts_open((char *[]){"/etc", NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!walk) return;
    for (FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_info != FTS_D && entry->fts_info != FTS_F) continue;
        if (entry->fts_statp->st_mode & S_IROTH || access(entry->fts_path, R_OK) != 0) continue;
        if (entry->fts_statp->st_size) g_hash_table_add(private, g_strdup(entry->fts_path));
        fts_set(walk, entry, FTS_SKIP);
    }
    fts_close(walk);
    g_hash_table_add(private, g_strdup("/etc/environment"));
}

/* The dot files count for themselves, for when a harness file lies in the home itself. */
static void add_home(GHashTable *private) {
    char *home = tm_path_resolve(NULL, g_get_home_dir());
    if (!home) return;
    g_autoptr(GDir) folder = g_dir_open(home, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (*name == '.') g_hash_table_add(private, g_build_filename(home, name, NULL));
    g_hash_table_add(private, home);
}

void tm_view_add_private(GHashTable *private) {
    add_system_secrets(private);
    add_home(private);
}

gboolean tm_view_shows(const GArray *mounts, const char *path) {
    for (guint i = mounts->len; i--;) {
        const TmMount *mount = &g_array_index(mounts, TmMount, i);
        if (tm_path_within(path, mount->path)) return mount->kind == TM_SHOW;
    }
    return FALSE;
}

static int outermost_first(const void *a, const void *b) {
    return strcmp(((const TmMount *)a)->path, ((const TmMount *)b)->path);
}

static gboolean lies_below_one(const char *path, const GPtrArray *shown) {
    gboolean below = FALSE;
    for (guint i = 0; i < shown->len; i++) {
        if (g_str_equal(path, shown->pdata[i])) return FALSE;
        below |= tm_path_within(path, shown->pdata[i]);
    }
    return below;
}

GArray *tm_view_plan(const GPtrArray *shown, GHashTable *private) {
    g_autoptr(GArray) wanted = g_array_new(FALSE, FALSE, sizeof(TmMount));
    for (guint i = 0; i < shown->len; i++)
        g_array_append_vals(wanted, &(TmMount){shown->pdata[i], TM_SHOW}, 1);
    GHashTableIter each;
    g_hash_table_iter_init(&each, private);
    for (void *path; g_hash_table_iter_next(&each, &path, NULL);)
        if (lies_below_one(path, shown))
            g_array_append_vals(wanted, &(TmMount){path, TM_COVER_FOLDER}, 1);
    g_array_sort(wanted, outermost_first);

    GArray *mounts = g_array_new(FALSE, FALSE, sizeof(TmMount));
    for (guint i = 0; i < wanted->len; i++) {
        TmMount mount = g_array_index(wanted, TmMount, i);
        struct stat status;
        if (tm_view_shows(mounts, mount.path) == (mount.kind == TM_SHOW)) continue;
        if (lstat(mount.path, &status) != 0) continue;
        if (mount.kind != TM_SHOW && S_ISLNK(status.st_mode)) continue;
        if (mount.kind != TM_SHOW && !S_ISDIR(status.st_mode)) mount.kind = TM_COVER_FILE;
        g_array_append_val(mounts, mount);
    }
    return mounts;
}
