#include "runner/files.h"

#include "base/error.h"
#include "runner/view.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <unistd.h>

enum { OWNER_READ_WRITE = S_IRUSR | S_IWUSR, MAP_FROM_BYTES = 1 << 20 };

static void file_free(void *data) {
    TmFile *file = data;
    g_free(file->path);
    g_free(file->source);
    g_free(file);
}

TmFiles *tm_files_new(void) {
    TmFiles *files = g_new(TmFiles, 1);
    files->list = g_ptr_array_new_with_free_func(file_free);
    files->by_path = g_hash_table_new(g_str_hash, g_str_equal);
    return files;
}

void tm_files_free(TmFiles *files) {
    if (!files) return;
    g_hash_table_unref(files->by_path);
    g_ptr_array_unref(files->list);
    g_free(files);
}

const TmFile *tm_files_find(const TmFiles *files, const char *path) {
    return g_hash_table_lookup(files->by_path, path);
}

void tm_files_add_one(TmFiles *files, const TmFile *file) {
    g_autofree char *parent = g_path_get_dirname(file->path);
    const TmFile *above = tm_files_find(files, parent);
    if (!g_str_equal(parent, ".") && !(above && S_ISDIR(above->mode)))
        tm_files_add_one(files, &(TmFile){.path = parent, .mode = S_IFDIR | 0755});
    TmFile *copy = g_memdup2(file, sizeof *file);
    copy->path = g_strdup(file->path);
    copy->source = g_strdup(file->source);
    g_ptr_array_add(files->list, copy);
    g_hash_table_replace(files->by_path, copy->path, copy);
}

static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static int is_child(const struct dirent *entry) {
    return !g_str_equal(entry->d_name, ".") && !g_str_equal(entry->d_name, "..");
}

/* The real path that the link `source` stands for under TM_LIST_FOLLOW, or NULL. */
static char *outer_target(const char *source, const char *top) {
    g_autofree char *written = g_file_read_link(source, NULL);
    if (!written || tm_path_within_any(written, tm_system_folders)) return NULL;
    g_autofree char *real = tm_path_resolve(NULL, source);
    return real && !tm_path_within(real, top) && !tm_path_within(source, real)
               ? g_steal_pointer(&real)
               : NULL;
}

static gboolean add_tree(TmFiles *files, const char *source, const char *at, const char *top,
                         TmListFlags flags, GError **error);

static gboolean add_children(TmFiles *files, const char *folder, const char *at, const char *top,
                             TmListFlags flags, GError **error) {
    struct dirent **names = NULL;
    int count = scandir(folder, &names, is_child, by_name);
    gboolean ok = count >= 0 || tm_fail_errno(error, folder);
    for (int i = 0; i < count; i++) {
        g_autofree char *source = g_build_filename(folder, names[i]->d_name, NULL);
        g_autofree char *path = g_build_filename(at, names[i]->d_name, NULL);
        if (ok && !(flags & TM_LIST_NO_GIT && g_str_equal(names[i]->d_name, ".git")))
            ok = add_tree(files, source, path, top, flags & ~TM_LIST_NO_GIT, error);
        free(names[i]);
    }
    free(names);
    return ok;
}

static gboolean add_tree(TmFiles *files, const char *source, const char *at, const char *top,
                         TmListFlags flags, GError **error) {
    g_autofree char *target = flags & TM_LIST_FOLLOW ? outer_target(source, top) : NULL;
    if (target) return tm_files_add(files, target, at, TM_LIST_NO_GIT, error);
    struct stat status;
    if (lstat(source, &status) != 0)
        return errno == ENAMETOOLONG ? tm_fail(error, TM_ERROR_LIMIT, "a path is too long to read")
                                     : tm_fail_errno(error, source);
    mode_t needed = S_ISDIR(status.st_mode) ? S_IRWXU : S_IRUSR;
    if (flags & TM_LIST_UNLOCK && (status.st_mode & needed) != needed)
        chmod(source, status.st_mode | needed);
    TmFile file = {(char *)at, (char *)source, status.st_mode, status.st_size, status.st_mtim};
    if (*at) tm_files_add_one(files, &file);
    return !S_ISDIR(status.st_mode) || add_children(files, source, at, top, flags, error);
}

gboolean tm_files_add(TmFiles *files, const char *source, const char *at, TmListFlags flags,
                      GError **error) {
    return add_tree(files, source, at, source, flags, error);
}

TmFiles *tm_files_list(const char *folder, TmListFlags flags, GError **error) {
    g_autoptr(TmFiles) files = tm_files_new();
    return tm_files_add(files, folder, "", flags, error) ? g_steal_pointer(&files) : NULL;
}

static gboolean copy_bytes(const TmFile *file, int to, TmLayTimes times) {
    int from = open(file->source, O_RDONLY | O_CLOEXEC);
    if (from < 0) return FALSE;
    gssize sent = 0;
    for (gint64 left = file->size; left > 0; left -= sent)
        if ((sent = sendfile(to, from, NULL, left)) <= 0) break;
    close(from);
    const struct timespec both[] = {file->modified, file->modified};
    return sent >= 0 && (times == TM_NEW_TIMES || futimens(to, both) == 0);
}

/* Fails with EEXIST if anything is in the way. Devices, pipes and sockets are not copied. */
static gboolean create(const TmFile *file, const char *path, TmLayTimes times) {
    struct stat there;
    if (S_ISDIR(file->mode))
        return mkdir(path, (file->mode & 0777) | S_IRWXU) == 0 ||
               (errno == EEXIST && lstat(path, &there) == 0 && S_ISDIR(there.st_mode) &&
                chmod(path, there.st_mode | S_IRWXU) == 0);
    if (S_ISLNK(file->mode)) {
        g_autofree char *target = g_file_read_link(file->source, NULL);
        return target && symlink(target, path) == 0;
    }
    if (!S_ISREG(file->mode)) return TRUE;
    int to =
        open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, (file->mode & 0777) | OWNER_READ_WRITE);
    if (to < 0) return FALSE;
    gboolean copied = copy_bytes(file, to, times);
    return close(to) == 0 && copied;
}

gboolean tm_files_lay(const TmFiles *files, const char *folder, TmLayTimes times, GError **error) {
    if (g_mkdir_with_parents(folder, 0755) != 0) return tm_fail_errno(error, folder);
    for (guint i = 0; i < files->list->len; i++) {
        const TmFile *file = files->list->pdata[i];
        g_autofree char *path = g_build_filename(folder, file->path, NULL);
        if (create(file, path, times)) continue;
        if (errno != EEXIST) return tm_fail_errno(error, file->path);
        tm_remove_tree(path);
        if (!create(file, path, times)) return tm_fail_errno(error, file->path);
    }
    return TRUE;
}

GBytes *tm_file_content(const TmFile *file, GError **error) {
    char *bytes = NULL;
    gsize length = 0;
    if (S_ISLNK(file->mode)) {
        bytes = g_file_read_link(file->source, error);
        return bytes ? g_bytes_new_take(bytes, strlen(bytes)) : NULL;
    }
    if (!S_ISREG(file->mode)) return g_bytes_new_static("", 0);
    if (file->size >= MAP_FROM_BYTES) {
        g_autoptr(GMappedFile) mapped = g_mapped_file_new(file->source, FALSE, error);
        return mapped ? g_mapped_file_get_bytes(mapped) : NULL;
    }
    return g_file_get_contents(file->source, &bytes, &length, error)
               ? g_bytes_new_take(bytes, length)
               : NULL;
}

TmText tm_bytes_text(GBytes *bytes) {
    gsize length = 0;
    const char *data = bytes ? g_bytes_get_data(bytes, &length) : NULL;
    return tm_text_of(data ? data : "", length);
}

static gboolean hash_files(const TmFiles *files, guint64 *hash, GError **error) {
    for (guint i = 0; i < files->list->len; i++) {
        const TmFile *file = files->list->pdata[i];
        if (S_ISDIR(file->mode) || tm_path_is_cache(file->path)) continue;
        g_autoptr(GBytes) content = tm_file_content(file, error);
        if (!content) return FALSE;
        *hash = tm_hash(tm_text(file->path), *hash + (file->mode & (S_IFMT | S_IXUSR)));
        *hash = tm_hash(tm_bytes_text(content), *hash);
    }
    return TRUE;
}

gboolean tm_path_hash(const char *path, TmListFlags flags, guint64 *hash, GError **error) {
    g_autoptr(TmFiles) files = tm_files_new();
    return tm_files_add(files, path, "content", TM_LIST_NO_GIT | flags, error) &&
           hash_files(files, hash, error);
}

static void remove_at(int parent, const char *name) {
    if (unlinkat(parent, name, 0) == 0 || errno != EISDIR) return;
    fchmodat(parent, name, S_IRWXU, 0);
    int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (!folder) return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (is_child(entry)) remove_at(descriptor, entry->d_name);
    closedir(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

void tm_remove_tree(const char *path) {
    remove_at(AT_FDCWD, path);
}
