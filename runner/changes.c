#include "runner/changes.h"

#include "base/error.h"
#include "runner/diff.h"

#include <unistd.h>

typedef struct {
    const TmWorkspace *workspace;
    TmJournal *journal;
    TmFileChanges *changes;
    TmFiles *to_restore;
} Search;

static const TmFile *at_start(const TmWorkspace *workspace, const char *path) {
    const TmFile *laid = tm_files_find(workspace->laid, path);
    return laid ? laid : tm_files_find(workspace->start->workspace, path);
}

static const TmFile *unless_folder(const TmFile *file) {
    return file && !S_ISDIR(file->mode) ? file : NULL;
}

static gboolean is_build_output(const TmWorkspace *workspace, const char *path) {
    if (tm_path_is_cache(path)) return TRUE;
    return !tm_files_find(workspace->start->original, path) &&
           !tm_files_find(workspace->laid, path) &&
           (tm_ignored(workspace->start->ignored, path) ||
            tm_glob_find(workspace->generated, path));
}

/* With it go the new folders that held nothing else. */
static void remove_output(const TmWorkspace *workspace, const TmFile *file) {
    unlink(file->source);
    g_autofree char *whole = g_strdup(file->source);
    char *path = whole + strlen(whole) - strlen(file->path);
    for (char *slash; (slash = strrchr(path, '/'));) {
        *slash = '\0';
        if (at_start(workspace, path) || rmdir(whole) != 0) return;
    }
}

static gboolean compare(Search *search, const TmFile *was, const TmFile *is, GError **error) {
    const char *path = is ? is->path : was->path;
    g_autoptr(GBytes) before = NULL, after = NULL;
    gboolean may_be_same =
        was && is && !((was->mode ^ is->mode) & (S_IFMT | S_IXUSR)) && was->size == is->size;
    gboolean is_output = !may_be_same && is_build_output(search->workspace, path);
    if (!is_output && ((was && !(before = tm_file_content(was, error))) ||
                       (is && !(after = tm_file_content(is, error)))))
        return FALSE;
    if (may_be_same && g_bytes_equal(before, after)) return TRUE;
    if (is_output || (may_be_same && is_build_output(search->workspace, path))) {
        if (was)
            tm_files_add_one(search->to_restore, was);
        else
            remove_output(search->workspace, is);
        return TRUE;
    }
    TmFileChange change = {tm_journal_text(search->journal, tm_text(path)),
                           was,
                           is,
                           g_steal_pointer(&before),
                           g_steal_pointer(&after),
                           TM_UNKNOWN,
                           TM_UNKNOWN};
    g_array_append_val(search->changes->list, change);
    return TRUE;
}

/* A fixture may have repositories further down, as an archive of a project's folder does. */
static gboolean is_compared(const TmWorkspace *workspace, const TmFile *file) {
    const char *inner = strstr(file->path, "/.git/");
    g_autofree char *records =
        inner ? g_strndup(file->path, inner - file->path + strlen("/.git")) : NULL;
    return !S_ISDIR(file->mode) && !tm_path_within(file->path, ".git") &&
           !(records && at_start(workspace, records));
}

static gboolean compare_all(Search *search, GError **error) {
    const TmWorkspace *workspace = search->workspace;
    const TmFiles *now = search->changes->now,
                  *layers[] = {workspace->start->workspace, workspace->laid};
    for (guint i = 0; i < now->list->len; i++) {
        const TmFile *is = now->list->pdata[i];
        if (is_compared(workspace, is) &&
            !compare(search, unless_folder(at_start(workspace, is->path)), is, error))
            return FALSE;
    }
    for (gsize layer = 0; layer < G_N_ELEMENTS(layers); layer++)
        for (guint i = 0; i < layers[layer]->list->len; i++) {
            const TmFile *was = layers[layer]->list->pdata[i];
            gboolean gone = is_compared(workspace, was) &&
                            (S_ISREG(was->mode) || S_ISLNK(was->mode)) &&
                            at_start(workspace, was->path) == was &&
                            !unless_folder(tm_files_find(now, was->path));
            if (gone && !compare(search, was, NULL, error)) return FALSE;
        }
    return TRUE;
}

static void change_clear(void *data) {
    TmFileChange *change = data;
    g_clear_pointer(&change->before, g_bytes_unref);
    g_clear_pointer(&change->after, g_bytes_unref);
}

static int by_path(const void *a, const void *b) {
    return strcmp(((const TmFileChange *)a)->path, ((const TmFileChange *)b)->path);
}

static void record(const TmFileChange *change, TmJournal *journal) {
    TmArena *arena = journal->arena;
    TmJson *payload = tm_json_new(arena, TM_JSON_OBJECT);
    tm_json_add_string(arena, payload, "path", change->path);
    tm_json_add_string(arena, payload, "change",
                       !change->was ? "added"
                       : change->is ? "modified"
                                    : "deleted");
    tm_json_add_integer(arena, payload, "added", change->added);
    tm_json_add_integer(arena, payload, "removed", change->removed);
    tm_json_add_boolean(arena, payload, "from_diff", TRUE);
    tm_journal_put(journal, TM_EVENT_FILE_CHANGED, payload);
}

TmFileChanges *tm_changes_find(const TmWorkspace *workspace, const char *scratch,
                               TmJournal *journal, GError **error) {
    g_autoptr(TmFileChanges) changes = g_new0(TmFileChanges, 1);
    changes->list = g_array_new(FALSE, FALSE, sizeof(TmFileChange));
    g_array_set_clear_func(changes->list, change_clear);
    mkdir(workspace->folder, S_IRWXU); /* an unconfined agent can remove it */
    changes->now = tm_files_list(workspace->folder, TM_LIST_NO_GIT | TM_LIST_UNLOCK, error);
    g_autoptr(TmFiles) to_restore = tm_files_new();
    Search search = {workspace, journal, changes, to_restore};
    if (!changes->now || !compare_all(&search, error)) return NULL;
    g_array_sort(changes->list, by_path);
    if (!(changes->diff = tm_diff(changes->list, scratch, error)) ||
        !tm_files_lay(to_restore, workspace->folder, TM_KEEP_TIMES, error))
        return NULL;
    for (guint i = 0; i < changes->list->len; i++)
        record(&g_array_index(changes->list, TmFileChange, i), journal);
    return g_steal_pointer(&changes);
}

void tm_changes_free(TmFileChanges *changes) {
    if (!changes) return;
    g_array_unref(changes->list);
    tm_files_free(changes->now);
    g_free(changes->diff);
    g_free(changes);
}

static gboolean leads_out(const TmFileChange *link, const char *folder, const char *inside) {
    TmText written = tm_bytes_text(link->after);
    g_autofree char *target = g_strndup(written.data, written.length);
    g_autofree char *place = g_build_filename(inside, link->is->path, "..", NULL);
    g_autofree char *named = g_canonicalize_filename(target, place);
    g_autofree char *real = tm_path_resolve(NULL, link->is->source);
    return !tm_path_within(named, inside) || (real && !tm_path_within(real, folder));
}

gboolean tm_changes_cut_links(const TmFileChanges *changes, const char *folder, const char *inside,
                              GError **error) {
    for (guint i = 0; i < changes->list->len; i++) {
        const TmFileChange *change = &g_array_index(changes->list, TmFileChange, i);
        if (!change->is || !S_ISLNK(change->is->mode) || !leads_out(change, folder, inside))
            continue;
        /* A link to itself still exists for a check that wants it absent. */
        if (unlink(change->is->source) == 0 &&
            symlink(strrchr(change->is->source, '/') + 1, change->is->source) != 0)
            return tm_fail_errno(error, change->path);
    }
    return TRUE;
}
