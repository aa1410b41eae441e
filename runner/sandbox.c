#include "base/error.h"
#include "runner/confine.h"
#include "runner/view.h"

#define SYSTEM_PATH "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

enum { PROBE_TIMEOUT_MS = 120 * 1000, FIRST_ENGINE_STATUS = 125, LAST_ENGINE_STATUS = 127 };

gboolean tm_sandbox_is_confined(const TmSandbox *sandbox) {
    return sandbox->isolation->confined || sandbox->plan.image;
}

const char *tm_sandbox_home(const TmSandbox *sandbox) {
    return sandbox->home;
}

const char *tm_sandbox_workspace_inside(const TmSandbox *sandbox) {
    return tm_sandbox_is_confined(sandbox) ? TM_INSIDE_WORKSPACE : sandbox->plan.workspace;
}

void tm_sandbox_set(TmSandbox *sandbox, const char *name, const char *value) {
    sandbox->environment = g_environ_setenv(sandbox->environment, name, value, TRUE);
}

static GArray *plan_mounts(const TmSandbox *sandbox) {
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    for (const char *const *path = tm_system_folders; !sandbox->plan.image && *path; path++)
        g_ptr_array_add(shown, (char *)*path);
    for (const char *const *path = sandbox->plan.mounts; path && *path; path++)
        g_ptr_array_add(shown, (char *)*path);
    return tm_view_plan(shown, sandbox->isolation->private);
}

/* The user's PATH as far as it can be seen, so that a mounted toolchain is found as it is outside.
 * An image keeps its own. */
static void set_path(TmSandbox *sandbox) {
    g_autoptr(GString) path = g_string_new(NULL);
    for (const char *const *folder = sandbox->plan.path; folder && *folder; folder++)
        g_string_append_printf(path, "%s:", *folder);
    g_auto(GStrv) users = g_strsplit(g_getenv("PATH") ? g_getenv("PATH") : "", ":", -1);
    for (char **folder = users; *folder; folder++) {
        g_autofree char *real = **folder == '/' ? tm_path_resolve(NULL, *folder) : NULL;
        if (real && (!sandbox->isolation->confined || tm_view_shows(sandbox->mounts, real)))
            g_string_append_printf(path, "%s:", real);
    }
    tm_sandbox_set(sandbox, "PATH", g_string_append(path, SYSTEM_PATH)->str);
}

static void set_variables(TmSandbox *sandbox) {
    if (!sandbox->plan.image) set_path(sandbox);
    tm_sandbox_set(sandbox, "LANG", "C.UTF-8");
    for (const char *const *name = sandbox->plan.passed; name && *name; name++)
        if (g_getenv(*name)) tm_sandbox_set(sandbox, *name, g_getenv(*name));
    gboolean confined = tm_sandbox_is_confined(sandbox);
    tm_sandbox_set(sandbox, "HOME", confined ? TM_INSIDE_HOME : sandbox->home);
    /* A harness file that lies in /tmp itself makes that read-only. */
    const char *tmp = tm_view_shows(sandbox->mounts, "/tmp") ? "/var/tmp" : "/tmp";
    tm_sandbox_set(sandbox, "TMPDIR", confined ? tmp : sandbox->tmp);
    for (char **pair = sandbox->network ? sandbox->network->variables : NULL; pair && *pair;
         pair++) {
        g_auto(GStrv) halves = g_strsplit(*pair, "=", 2);
        tm_sandbox_set(sandbox, halves[0], halves[1]);
    }
}

static gboolean open_network(TmSandbox *sandbox, GError **error) {
    const char *const *hosts = sandbox->plan.hosts;
    sandbox->whole_network = hosts && g_strv_contains(hosts, TM_WHOLE_NETWORK);
    if (sandbox->whole_network || !tm_sandbox_is_confined(sandbox)) return TRUE;
    if (!sandbox->plan.shares_a_loopback && !(hosts && *hosts)) return TRUE;
    return sandbox->plan.image ? tm_container_open_network(sandbox, error)
                               : tm_bubblewrap_open_network(sandbox, error);
}

TmSandbox *tm_sandbox_new(const TmIsolation *isolation, const TmSandboxPlan *plan, GError **error) {
    g_autoptr(TmSandbox) sandbox = g_new(TmSandbox, 1);
    TmArena *arena = tm_arena_new();
    *sandbox = (TmSandbox){.isolation = isolation,
                           .plan = *plan,
                           .arena = arena,
                           .home = tm_arena_printf(arena, "%s/home", plan->folder),
                           .tmp = tm_arena_printf(arena, "%s/tmp", plan->folder),
                           .closing = g_cancellable_new(),
                           .services = g_ptr_array_new()};
    sandbox->mounts = plan_mounts(sandbox);
    const char *folders[] = {plan->workspace, sandbox->home, sandbox->tmp};
    for (gsize i = 0; i < G_N_ELEMENTS(folders); i++)
        if (g_mkdir_with_parents(folders[i], 0755) != 0)
            return tm_fail_errno(error, folders[i]), NULL;
    if (!open_network(sandbox, error)) return NULL;
    set_variables(sandbox);
    return g_steal_pointer(&sandbox);
}

void tm_sandbox_free(TmSandbox *sandbox) {
    if (!sandbox) return;
    g_cancellable_cancel(sandbox->closing);
    for (guint i = 0; i < sandbox->services->len; i++) g_thread_join(sandbox->services->pdata[i]);
    g_ptr_array_unref(sandbox->services);
    g_object_unref(sandbox->closing);
    tm_network_free(sandbox->network);
    tm_process_free(sandbox->holder);
    g_array_unref(sandbox->mounts);
    g_strfreev(sandbox->environment);
    tm_arena_free(sandbox->arena);
    g_free(sandbox);
}

TmProcess *tm_sandbox_start(TmSandbox *sandbox, const TmLaunch *wanted) {
    TmLaunch launch = *wanted;
    launch.environment = (const char **)sandbox->environment;
    if (!launch.stop) launch.stop = sandbox->isolation->stop;
    if (sandbox->plan.image) return tm_container_start(sandbox, launch);
    if (sandbox->isolation->confined) return tm_bubblewrap_start(sandbox, launch);
    launch.folder = sandbox->plan.workspace;
    return tm_process_start(&launch);
}

static TmProcess *run_to_end(TmSandbox *sandbox, const char *const *argv, gint64 timeout_ms) {
    return tm_process_wait(
        tm_sandbox_start(sandbox, &(TmLaunch){.argv = argv, .timeout_ms = timeout_ms}));
}

gboolean tm_sandbox_check_program(TmSandbox *sandbox, const char *program, GError **error) {
    enum { NOT_FOUND = 9 };
    gboolean of_workspace = (strchr(program, '/') && *program != '/') ||
                            tm_path_within(program, tm_sandbox_workspace_inside(sandbox));
    const char *argv[] = {"/bin/sh", "-c", "command -v -- \"$0\" || exit 9",
                          of_workspace ? "sh" : program, NULL};
    g_autoptr(TmProcess) look = run_to_end(sandbox, argv, PROBE_TIMEOUT_MS);
    if (look->status != NOT_FOUND) return tm_process_check(look, "the sandbox", error);
    return tm_fail(error, TM_ERROR_NOT_FOUND,
                   "%s: command not found; install it, or list its folder under `mounts`", program);
}

/* The code under test can fake any status and message, so they only prompt a look of our own. */
gboolean tm_sandbox_check_started(TmSandbox *sandbox, const char *program, const TmProcess *process,
                                  GError **error) {
    if (process->ending != TM_EXITED || process->status == 0) return TRUE;
    if ((process->status < FIRST_ENGINE_STATUS || process->status > LAST_ENGINE_STATUS) &&
        !g_str_has_prefix(process->output, "bwrap: ") &&
        !g_str_has_prefix(process->errors, "bwrap: "))
        return TRUE;
    return tm_sandbox_check_program(sandbox, program, error);
}

TmProcess *tm_sandbox_run(TmSandbox *sandbox, const char *const *argv, gint64 timeout_ms,
                          GError **error) {
    g_autoptr(TmProcess) process = run_to_end(sandbox, argv, timeout_ms);
    if (process->ending == TM_STOPPED) return tm_process_check(process, argv[0], error), NULL;
    if (!tm_sandbox_check_started(sandbox, argv[0], process, error)) return NULL;
    return g_steal_pointer(&process);
}

/* The thread only drains the output; the process dies with the thread that started it. */
static void *keep_serving(void *process) {
    tm_process_free(tm_process_wait(process));
    return NULL;
}

void tm_sandbox_serve(TmSandbox *sandbox, const char *const *argv) {
    TmProcess *process =
        tm_sandbox_start(sandbox, &(TmLaunch){.argv = argv, .stop = sandbox->closing});
    g_ptr_array_add(sandbox->services, g_thread_new("service", keep_serving, process));
}

GStrv tm_sandbox_take_refused(TmSandbox *sandbox) {
    TmProxy *proxy = sandbox->network ? sandbox->network->proxy : NULL;
    return proxy ? tm_proxy_take_refused(proxy) : g_new0(char *, 1);
}

static const char *remedy(void) {
    g_autofree char *program = g_find_program_in_path("bwrap"), *restricted = NULL;
    if (!program) return "Install bubblewrap: sudo apt-get install bubblewrap";
    g_file_get_contents("/proc/sys/kernel/apparmor_restrict_unprivileged_userns", &restricted, NULL,
                        NULL);
    if (restricted && *restricted == '1')
        return "AppArmor restricts user namespaces here. Save this as /etc/apparmor.d/bwrap and\n"
               "run `sudo systemctl reload apparmor`:\n"
               "  abi <abi/4.0>,\n  profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }";
    return "Bubblewrap needs user namespaces: see the sysctl user.max_user_namespaces, or\n"
           "start this container with --security-opt seccomp=unconfined, apparmor=unconfined\n"
           "and systempaths=unconfined.";
}

gboolean tm_isolation_check(const TmIsolation *isolation, GError **error) {
    g_autofree char *folder = g_build_filename(isolation->scratch, "probe", NULL);
    if (!tm_bubblewrap_prepare(isolation, error)) return FALSE;
    g_autoptr(TmSandbox) sandbox =
        tm_sandbox_new(isolation, &(TmSandboxPlan){.workspace = folder, .folder = folder}, error);
    if (!sandbox) return FALSE;
    g_autoptr(TmProcess) probe =
        run_to_end(sandbox, (const char *[]){"true", NULL}, PROBE_TIMEOUT_MS);
    return tm_process_succeeded(probe) ||
           tm_fail(error, TM_ERROR_IO,
                   "the sandbox cannot start: %s\n%s\n"
                   "Or choose --sandbox none, where an agent can read and change all that you can.",
                   g_strstrip(probe->output), remedy());
}
