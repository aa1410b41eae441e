#include "runner/fixture.h"

#include "base/error.h"
#include "base/libarchive.h"
#include "ingest/source.h"
#include "runner/files.h"
#include "runner/process.h"

#include <unistd.h>

#define HOLDS_THE_SUITE "%s holds this suite, which the agent must not see; move the suite %s"

/* A suite is often kept in the repository that its cases start from. */
static const char *find_suite(const TmForm *form, const char *git_folder,
                              const TmFixture *fixture) {
    if (!tm_path_within(form->base, fixture->path)) return NULL;
    const char *place = form->base + strlen(fixture->path);
    place += *place == '/';
    g_autofree char *cases = g_build_filename(place, "cases", NULL);
    const char *argv[] = {"git",
                          "--git-dir",
                          git_folder,
                          "--literal-pathspecs",
                          "rev-list",
                          "-1",
                          "--full-history",
                          fixture->commit,
                          "--",
                          cases,
                          NULL};
    g_autofree char *found = tm_process_ask(argv, fixture->path, NULL);
    return found && !*found ? NULL : place;
}

static TmFixture read_repository(const TmForm *form, const char *key, const char *path,
                                 const char *revision) {
    const char *real = tm_form_path(form, key, path);
    if (!real) return (TmFixture){0};
    /* Named outright, or git would take the repository that the folder lies in. */
    g_autofree char *inner = g_build_filename(real, ".git", NULL);
    g_autofree char *wanted = g_strconcat(revision, "^{commit}", NULL);
    const char *git_folder = g_file_test(inner, G_FILE_TEST_EXISTS) ? inner : real;
    const char *argv[] = {"git",      "--git-dir",        git_folder, "rev-parse",
                          "--verify", "--end-of-options", wanted,     NULL};
    g_autoptr(GError) error = NULL;
    g_autofree char *commit = tm_process_ask(argv, NULL, &error);
    if (!commit) {
        tm_form_fault(form, key, "%s has no revision %s: %s", path, revision, error->message);
        return (TmFixture){0};
    }
    TmFixture fixture = {.path = real, .commit = tm_arena_strdup(form->config->arena, commit)};
    fixture.suite = find_suite(form, git_folder, &fixture);
    if (fixture.suite && !*fixture.suite)
        tm_form_fault(form, key, HOLDS_THE_SUITE, path, "into a folder of its own");
    return fixture;
}

static TmFixture read_folder_or_archive(const TmForm *form, const char *key, const char *path) {
    const char *real = tm_form_path(form, key, path);
    if (!real || !tm_path_within(form->base, real)) return (TmFixture){.path = real};
    tm_form_fault(form, key, HOLDS_THE_SUITE, path, "out of it, or give a git revision");
    return (TmFixture){0};
}

TmFixture tm_fixture_read(const TmForm *form, const char *key) {
    const TmJson *node = tm_config_get(form->object, key);
    if (tm_json_is(node, TM_JSON_OBJECT)) {
        TmForm inner = tm_form_within(form, key, node, 0);
        tm_form_keys(&inner, (const char *[]){"git", "revision", NULL});
        const char *revision = tm_form_text(&inner, "revision");
        return read_repository(&inner, "git", tm_form_required(&inner, "git"),
                               revision ? revision : "HEAD");
    }
    const char *path = tm_form_text(form, key), *at = path ? strrchr(path, '@') : NULL;
    g_autofree char *plain = at ? tm_path_resolve(form->base, path) : NULL;
    if (!at || plain) return read_folder_or_archive(form, key, path);
    g_autofree char *repository = g_strndup(path, at - path);
    return read_repository(form, key, repository, at + 1);
}

/* The history goes too, since it holds the same files. */
static void leave_out_suite(const TmFixture *fixture, const char *to) {
    g_autofree char *history = g_build_filename(to, ".git", NULL);
    g_autofree char *suite = tm_path_resolve(to, fixture->suite);
    tm_remove_tree(history);
    if (suite && tm_path_within(suite, to)) tm_remove_tree(suite);
}

/* A fetch takes only what the commit reaches; a clone would share all objects. */
static gboolean unpack_repository(const TmFixture *fixture, const char *to, GError **error) {
    const char *const *steps[] = {
        (const char *[]){"git", "init", "--quiet", "--template=", "--initial-branch=main", NULL},
        (const char *[]){"git", "-c", "protocol.version=2", "-c", "fetch.unpackLimit=1", "fetch",
                         "--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc",
                         "--update-shallow", fixture->path, fixture->commit, NULL},
        (const char *[]){"git", "-c", "core.hooksPath=/dev/null", "-c", "core.autocrlf=false", "-c",
                         "core.logAllRefUpdates=false", "reset", "--quiet", "--hard",
                         fixture->commit, NULL},
        /* The agent's home is fresh, and git commits for nobody without a name. */
        (const char *[]){"git", "config", "user.name", "agent", NULL},
        (const char *[]){"git", "config", "user.email", "agent@localhost", NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_autofree char *said = tm_process_ask(steps[i], to, error);
        if (!said) return FALSE;
    }
    if (fixture->suite) leave_out_suite(fixture, to);
    return TRUE;
}

/* Puts the entry, and the target of a hard link, below `to`. */
static gboolean place_entry(struct archive_entry *entry, const char *to, GError **error) {
    const char *name = tm_libarchive.archive_entry_pathname(entry);
    const char *link = tm_libarchive.archive_entry_hardlink(entry);
    if (!name) name = tm_libarchive.archive_entry_pathname_utf8(entry);
    if (!name) return tm_fail(error, TM_ERROR_PARSE, "a member has no readable name");
    g_autofree char *inner = tm_path_tidy(name), *inner_link = link ? tm_path_tidy(link) : NULL;
    if (!inner || (link && !inner_link))
        return tm_fail(error, TM_ERROR_PARSE, "%s leads outside the workspace", name);
    g_autofree char *path = g_build_filename(to, inner, NULL);
    g_autofree char *target = link ? g_build_filename(to, inner_link, NULL) : NULL;
    tm_libarchive.archive_entry_set_pathname(entry, path);
    if (link) tm_libarchive.archive_entry_set_hardlink(entry, target);
    return TRUE;
}

static gboolean fail_archive(struct archive *archive, GError **error) {
    const char *cause = tm_libarchive.archive_error_string(archive);
    return tm_fail(error, TM_ERROR_PARSE, "%s", cause ? cause : "the archive is damaged");
}

static gboolean extract_all(struct archive *from, struct archive *disk, const char *to,
                            GError **error) {
    gint64 unpacked_bytes = 0;
    for (struct archive_entry *entry;;) {
        int status = tm_libarchive.archive_read_next_header(from, &entry);
        if (status == ARCHIVE_EOF) return TRUE;
        if (status < ARCHIVE_WARN) return fail_archive(from, error);
        mode_t type = tm_libarchive.archive_entry_filetype(entry);
        if (S_ISCHR(type) || S_ISBLK(type) || S_ISFIFO(type)) continue;
        if (!place_entry(entry, to, error)) return FALSE;
        if (tm_libarchive.archive_read_extract2(from, entry, disk) != ARCHIVE_OK)
            return fail_archive(from, error);
        unpacked_bytes += tm_libarchive.archive_entry_size(entry);
        if (!tm_check_expansion(tm_libarchive.archive_filter_bytes(from, -1), unpacked_bytes,
                                error))
            return FALSE;
    }
}

/* libarchive reads the umask by setting it, so one thread extracts at a time. */
static gboolean unpack_archive(const char *path, const char *to, GError **error) {
    enum { BLOCK_BYTES = 64 << 10 };
    static GMutex lock;
    if (!tm_libarchive_load(error)) return FALSE;
    g_mutex_lock(&lock);
    struct archive *from = tm_libarchive.archive_read_new();
    struct archive *disk = tm_libarchive.archive_write_disk_new();
    tm_libarchive.archive_read_support_format_tar(from);
    tm_libarchive.archive_read_support_format_zip(from);
    tm_libarchive.archive_read_support_filter_all(from);
    tm_libarchive.archive_write_disk_set_options(disk, ARCHIVE_EXTRACT_TIME |
                                                           ARCHIVE_EXTRACT_SECURE_SYMLINKS |
                                                           ARCHIVE_EXTRACT_SECURE_NODOTDOT);
    gboolean ok = tm_libarchive.archive_read_open_filename(from, path, BLOCK_BYTES) == ARCHIVE_OK
                      ? extract_all(from, disk, to, error)
                      : fail_archive(from, error);
    tm_libarchive.archive_write_free(disk);
    tm_libarchive.archive_read_free(from);
    g_mutex_unlock(&lock);
    return ok;
}

static gboolean copy_folder(const char *path, const char *to, GError **error) {
    g_autoptr(TmFiles) files = tm_files_list(path, TM_LIST_ALL, error);
    if (!files || !tm_files_lay(files, to, TM_KEEP_TIMES, error)) return FALSE;
    /* In a worktree or a submodule .git is a file that points into the user's repository. */
    g_autofree char *pointer = g_build_filename(to, ".git", NULL);
    unlink(pointer);
    return TRUE;
}

gboolean tm_fixture_unpack(const TmFixture *fixture, const char *to, GError **error) {
    if (g_mkdir_with_parents(to, 0755) != 0) return tm_fail_errno(error, to);
    if (!fixture->path) return TRUE;
    gboolean ok = fixture->commit ? unpack_repository(fixture, to, error)
                  : g_file_test(fixture->path, G_FILE_TEST_IS_DIR)
                      ? copy_folder(fixture->path, to, error)
                      : unpack_archive(fixture->path, to, error);
    return ok || tm_fail_within(error, "fixture %s: ", strrchr(fixture->path, '/') + 1);
}
