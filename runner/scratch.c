/* A night holds a lock on its folder for as long as it lives. Whoever makes or clears one holds
 * the lock of the parent, so a folder is never seen between being made and being locked. */
#include "runner/scratch.h"

#include "base/error.h"
#include "runner/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

static int lock_folder(const char *path, int how) {
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0 || flock(folder, how) == 0) return folder;
    close(folder);
    return -1;
}

static void remove_abandoned(const char *parent) {
    g_autoptr(GDir) nights = g_dir_open(parent, 0, NULL);
    for (const char *name; nights && (name = g_dir_read_name(nights));) {
        g_autofree char *path = g_build_filename(parent, name, NULL);
        int lock = lock_folder(path, LOCK_EX | LOCK_NB);
        if (lock < 0) continue;
        tm_remove_tree(path);
        close(lock);
    }
}

/* Another night may remove the empty parent at any moment before we hold its lock. */
static int lock_parent(const char *parent, GError **error) {
    for (struct stat status = {0};;) {
        if (mkdir(parent, 0700) != 0 && errno != EEXIST) return tm_fail_errno(error, parent), -1;
        if (lstat(parent, &status) != 0) continue;
        if (status.st_uid != geteuid() || !S_ISDIR(status.st_mode) || status.st_mode & 077)
            return tm_fail(error, TM_ERROR_IO, "%s is not private to you; set TMPDIR", parent), -1;
        int lock = lock_folder(parent, LOCK_EX);
        if (lock < 0 && errno != ENOENT) return tm_fail_errno(error, parent), -1;
        if (lock >= 0 && fstat(lock, &status) == 0 && status.st_nlink) return lock;
        if (lock >= 0) close(lock);
    }
}

TmScratch *tm_scratch_new(GError **error) {
    g_autofree char *temporary = tm_path_resolve(NULL, g_get_tmp_dir());
    if (!temporary) return tm_fail_errno(error, g_get_tmp_dir()), NULL;
    g_autofree char *parent = g_strdup_printf("%s/tracemine-nights-%u", temporary, geteuid());
    int parent_lock = lock_parent(parent, error);
    if (parent_lock < 0) return NULL;
    remove_abandoned(parent);
    g_autofree char *path = g_build_filename(parent, "XXXXXX", NULL);
    int lock = g_mkdtemp(path) ? lock_folder(path, LOCK_EX) : -1;
    if (lock < 0) tm_fail_errno(error, path);
    close(parent_lock);
    return lock < 0 ? NULL
                    : g_memdup2(&(TmScratch){g_steal_pointer(&path), lock}, sizeof(TmScratch));
}

char *tm_scratch_parent(const TmScratch *scratch) {
    return g_path_get_dirname(scratch->path);
}

void tm_scratch_free(TmScratch *scratch) {
    if (!scratch) return;
    tm_remove_tree(scratch->path);
    close(scratch->lock);
    g_autofree char *parent = tm_scratch_parent(scratch);
    int lock = lock_folder(parent, LOCK_EX | LOCK_NB);
    if (lock >= 0) {
        rmdir(parent);
        close(lock);
    }
    g_free(scratch->path);
    g_free(scratch);
}
