#include "base/error.h"
#include "runner/confine.h"
#include "runner/view.h"

/* Whoever runs tracemine, programs see one ordinary user, whose home is the trial's. */
#define USER_ID "1000"

static const struct {
    const char *name, *path, *content;
} accounts[] = {
    {"passwd", "/etc/passwd",
     "root:x:0:0::/root:/bin/sh\nnobody:x:65534:65534::/nonexistent:/bin/false\n"
     "agent:x:" USER_ID ":" USER_ID "::" TM_INSIDE_HOME ":/bin/bash\n"},
    {"group", "/etc/group", "root:x:0:\nnogroup:x:65534:\nagent:x:" USER_ID ":\n"},
};

gboolean tm_bubblewrap_prepare(const TmIsolation *isolation, GError **error) {
    for (gsize i = 0; i < G_N_ELEMENTS(accounts); i++) {
        g_autofree char *path = g_build_filename(isolation->scratch, accounts[i].name, NULL);
        if (!g_file_set_contents_full(path, accounts[i].content, -1, 0, 0644, error)) return FALSE;
    }
    return TRUE;
}

static void add_mount(GStrvBuilder *words, const TmMount *mount) {
    g_autofree char *target = g_file_read_link(mount->path, NULL);
    if (mount->kind == TM_COVER_FOLDER)
        g_strv_builder_add_many(words, "--tmpfs", mount->path, NULL);
    else if (mount->kind == TM_COVER_FILE)
        g_strv_builder_add_many(words, "--ro-bind", "/dev/null", mount->path, NULL);
    else if (target)
        g_strv_builder_add_many(words, "--symlink", target, mount->path, NULL);
    else
        g_strv_builder_add_many(words, "--ro-bind", mount->path, mount->path, NULL);
}

/* The trial's /tmp lasts from one program to the next. Were the folders above a mount part of it,
 * one program could turn them into links for bubblewrap to follow when it starts the next. */
static void add_mounts(GStrvBuilder *words, const GArray *mounts) {
    g_autoptr(GHashTable) tops = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gboolean has_own_tmp = !tm_view_shows(mounts, "/tmp");
    for (guint i = 0; i < mounts->len; i++) {
        const TmMount *mount = &g_array_index(mounts, TmMount, i);
        if (has_own_tmp && g_str_has_prefix(mount->path, "/tmp/")) {
            const char *end = strchrnul(mount->path + strlen("/tmp/"), '/');
            g_autofree char *top = g_strndup(mount->path, end - mount->path);
            if (g_hash_table_add(tops, g_strdup(top)) && *end)
                g_strv_builder_add_many(words, "--tmpfs", top, NULL);
        }
        add_mount(words, mount);
    }
}

static gboolean any_under_dev(const GArray *mounts) {
    for (guint i = 0; i < mounts->len; i++)
        if (tm_path_within(g_array_index(mounts, TmMount, i).path, "/dev")) return TRUE;
    return FALSE;
}

/* Bubblewrap reads the table of mounts anew for each one, so the dozen of /proc and /dev go last,
 * unless they would hide something. */
static void add_files(GStrvBuilder *words, const TmSandbox *sandbox) {
    const char *kernel_files[] = {"--proc", "/proc", "--dev", "/dev", NULL};
    gboolean kernel_first = any_under_dev(sandbox->mounts);
    if (kernel_first) g_strv_builder_addv(words, kernel_files);
    g_strv_builder_add_many(words, "--bind", sandbox->tmp, "/tmp", "--dir", "/var/tmp", NULL);
    add_mounts(words, sandbox->mounts);
    for (gsize i = 0; i < G_N_ELEMENTS(accounts); i++) {
        g_autofree char *ours =
            g_build_filename(sandbox->isolation->scratch, accounts[i].name, NULL);
        g_strv_builder_add_many(words, "--ro-bind", ours, accounts[i].path, NULL);
    }
    /* With systemd-resolved this is a link into /run. */
    g_autofree char *resolver = tm_path_resolve(NULL, "/etc/resolv.conf");
    if (sandbox->whole_network && resolver && !tm_view_shows(sandbox->mounts, resolver))
        g_strv_builder_add_many(words, "--ro-bind", resolver, resolver, NULL);
    g_strv_builder_add_many(words, "--bind", sandbox->plan.workspace, TM_INSIDE_WORKSPACE, "--bind",
                            sandbox->home, TM_INSIDE_HOME, "--chdir", TM_INSIDE_WORKSPACE, NULL);
    if (!kernel_first) g_strv_builder_addv(words, kernel_files);
}

/* Variables reach the program through bubblewrap's own environment, so `ps` shows no value. */
TmProcess *tm_bubblewrap_start(const TmSandbox *sandbox, TmLaunch launch) {
    g_autofree char *program = g_find_program_in_path("bwrap");
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, program ? program : "bwrap", "--unshare-all", "--unshare-user",
                            "--uid", USER_ID, "--gid", USER_ID, "--cap-drop", "ALL",
                            "--die-with-parent", NULL);
    if (sandbox->whole_network || sandbox->network) g_strv_builder_add(words, "--share-net");
    add_files(words, sandbox);
    g_strv_builder_add(words, "--");
    g_strv_builder_addv(words, (const char **)launch.argv);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    launch.argv = (const char **)argv;
    launch.join = sandbox->network ? &sandbox->network->space : NULL;
    return tm_process_start(&launch);
}

gboolean tm_bubblewrap_open_network(TmSandbox *sandbox, GError **error) {
    const char *argv[] = {"bwrap",
                          "--unshare-user",
                          "--unshare-net",
                          "--ro-bind",
                          "/",
                          "/",
                          "sh",
                          "-c",
                          "echo $$; exec sleep 600",
                          NULL};
    g_auto(GStrv) environment = g_get_environ();
    g_autoptr(TmProcess) holder =
        tm_process_start(&(TmLaunch){.argv = argv,
                                     .environment = (const char **)environment,
                                     .stop = sandbox->isolation->stop,
                                     .errors_apart = TRUE});
    char id[256] = "";
    gsize length = tm_process_read(holder, id, sizeof id - 1);
    if (!length) return tm_process_check(holder, "bubblewrap", error);
    id[length - 1] = '\0';
    sandbox->network = tm_network_new(id, sandbox->plan.hosts, error);
    return sandbox->network != NULL;
}
