#include "base/error.h"
#include "runner/confine.h"
#include "runner/view.h"

#include <unistd.h>

static char *new_name(void) {
    g_autofree char *id = g_uuid_string_random();
    return g_strconcat("tracemine-", id, NULL);
}

static GStrvBuilder *begin_words(const TmSandbox *sandbox, const char *name) {
    const char *engine = sandbox->isolation->engine;
    GStrvBuilder *words = g_strv_builder_new();
    g_strv_builder_add_many(words, engine, "run", "--rm", "--interactive", "--name", name,
                            "--cap-drop=ALL", "--security-opt=no-new-privileges",
                            "--log-driver=none", "--entrypoint=", NULL);
    /* Podman's root is the user already, and it would pass the user's proxy variables on. */
    g_autofree char *user = g_strdup_printf("--user=%u:%u", getuid(), getgid());
    if (g_str_has_suffix(engine, "podman"))
        g_strv_builder_add_many(words, "--user=0:0", "--http-proxy=false", NULL);
    else
        g_strv_builder_add(words, user);
    return words;
}

static void add_volume(GStrvBuilder *words, const char *from, const char *to, const char *mode) {
    g_autofree char *volume = g_strdup_printf("--volume=%s:%s:%s", from, to, mode);
    g_strv_builder_add(words, volume);
}

static void add_files(GStrvBuilder *words, const TmSandbox *sandbox) {
    add_volume(words, sandbox->plan.workspace, TM_INSIDE_WORKSPACE, "rw");
    add_volume(words, sandbox->home, TM_INSIDE_HOME, "rw");
    add_volume(words, sandbox->tmp, "/tmp", "rw");
    /* Not a tmpfs: Podman fills one with what it covers. */
    g_autofree char *empty = g_build_filename(sandbox->isolation->scratch, "empty", NULL);
    g_mkdir_with_parents(empty, 0755);
    for (guint i = 0; i < sandbox->mounts->len; i++) {
        const TmMount *mount = &g_array_index(sandbox->mounts, TmMount, i);
        const char *sources[] = {
            [TM_SHOW] = mount->path, [TM_COVER_FOLDER] = empty, [TM_COVER_FILE] = "/dev/null"};
        add_volume(words, sources[mount->kind], mount->path, "ro");
    }
    g_strv_builder_add(words, "--workdir=" TM_INSIDE_WORKSPACE);
}

/* The engine has the user's variables. Those that pass go by name, so `ps` shows no value. */
static void add_variables(GStrvBuilder *words, const char *const *environment) {
    for (; *environment; environment++) {
        g_autofree char *name = g_strndup(*environment, strcspn(*environment, "="));
        gboolean passes = !g_strcmp0(g_getenv(name), *environment + strlen(name) + 1);
        g_strv_builder_add_many(words, "--env", passes ? name : *environment, NULL);
    }
}

/* A container outlives the client that started it, so stopping one takes a second command. */
static TmProcess *start_engine(const TmSandbox *sandbox, GStrvBuilder *words, const char *name,
                               TmLaunch launch) {
    g_strv_builder_add_many(words, "--", sandbox->plan.image, NULL);
    g_strv_builder_addv(words, (const char **)launch.argv);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    g_auto(GStrv) environment = g_get_environ();
    const char *kill[] = {sandbox->isolation->engine, "kill", name, NULL};
    launch.argv = (const char **)argv;
    launch.environment = (const char **)environment;
    launch.on_stop = kill;
    return tm_process_start(&launch);
}

TmProcess *tm_container_start(const TmSandbox *sandbox, TmLaunch launch) {
    g_autofree char *name = new_name();
    g_autoptr(GStrvBuilder) words = begin_words(sandbox, name);
    g_autofree char *network = sandbox->holder
                                   ? g_strconcat("container:", sandbox->holder_name, NULL)
                                   : g_strdup(sandbox->whole_network ? "host" : "none");
    g_strv_builder_add_many(words, "--network", network, NULL);
    add_files(words, sandbox);
    add_variables(words, launch.environment);
    return start_engine(sandbox, words, name, launch);
}

gboolean tm_container_open_network(TmSandbox *sandbox, GError **error) {
    g_autofree char *name = new_name();
    g_autoptr(GStrvBuilder) words = begin_words(sandbox, name);
    g_strv_builder_add(words, "--network=none");
    const char *argv[] = {"sh", "-c", "echo; exec sleep 2147483647", NULL};
    TmLaunch launch = {.argv = argv, .stop = sandbox->isolation->stop, .errors_apart = TRUE};
    sandbox->holder = start_engine(sandbox, words, name, launch);
    sandbox->holder_name = tm_arena_strdup(sandbox->arena, name);
    char ready[256];
    if (!tm_process_read(sandbox->holder, ready, sizeof ready))
        return tm_process_check(sandbox->holder, sandbox->isolation->engine, error);
    if (!sandbox->plan.hosts || !*sandbox->plan.hosts) return TRUE;

    const char *ask[] = {sandbox->isolation->engine, "inspect", "--format={{.State.Pid}}", name,
                         NULL};
    g_auto(GStrv) environment = g_get_environ();
    launch.argv = ask;
    launch.environment = (const char **)environment;
    g_autoptr(TmProcess) answer = tm_process_wait(tm_process_start(&launch));
    if (!tm_process_check(answer, ask[0], error)) return FALSE;
    sandbox->network = tm_network_new(g_strstrip(answer->output), sandbox->plan.hosts, error);
    return sandbox->network ||
           tm_fail_within(error, "a list of hosts needs Podman, or Docker as root: ");
}
