#include "runner/process.h"

#include "base/error.h"
#include "runner/supervisor.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUTPUT, ERRORS, STOP, WATCHED, PIPE_BYTES = 64 << 10 };

struct TmProcessState {
    GPid supervisor;
    struct pollfd watched[WATCHED];
    TmExcerpt gathered[STOP];
    gint64 started_us, deadline_us;
    GCancellable *stop;
};

/* Slurm and systemd signal every process of a job, and ours may hear of it a moment after the
 * program has died. That death says nothing of the program. */
static gboolean died_with_the_night(struct TmProcessState *state, int status) {
    enum { GRACE_MS = 1000 };
    return state->stop &&
           (status == TM_STATUS_SIGNALLED + SIGTERM || status == TM_STATUS_SIGNALLED + SIGKILL) &&
           poll(&state->watched[STOP], 1, GRACE_MS) != 0;
}

static void finish(TmProcess *process, TmEnding ending) {
    struct TmProcessState *state = process->state;
    if (state->supervisor) {
        int status = 0;
        if (ending != TM_EXITED) kill(state->supervisor, SIGTERM);
        while (waitpid(state->supervisor, &status, 0) < 0 && errno == EINTR) continue;
        process->status = tm_shell_status(status);
    }
    process->duration_ms = (g_get_monotonic_time() - state->started_us) / 1000;
    if (ending == TM_EXITED && died_with_the_night(state, process->status)) ending = TM_STOPPED;
    for (int i = OUTPUT; i <= ERRORS; i++)
        if (state->watched[i].fd >= 0) close(state->watched[i].fd);
    if (state->watched[STOP].fd >= 0) g_cancellable_release_fd(state->stop);
    process->ending = ending;
    process->output = tm_excerpt_take(&state->gathered[OUTPUT]);
    process->errors = tm_excerpt_take(&state->gathered[ERRORS]);
}

/* A file in memory, so that a program that reads none of it can block nobody. */
static int input_file(TmText input, GError **error) {
    int file = memfd_create("input", MFD_CLOEXEC);
    if (file >= 0 && pwrite(file, input.data ? input.data : "", input.length, 0) >= 0) return file;
    tm_fail_errno(error, "standard input");
    if (file >= 0) close(file);
    return -1;
}

/* One at a time: until a supervisor has closed what it inherits, it may hold open a script that
 * another thread has just written, and starting that would fail with "Text file busy". */
static gboolean spawn(struct TmProcessState *state, const TmLaunch *launch, GError **error) {
    static GMutex lock;
    int input = input_file(launch->input, error);
    if (input < 0) return FALSE;
    TmSupervision supervision = {launch, getpid()};
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    gboolean started = g_spawn_async_with_pipes_and_fds(
        launch->folder, launch->argv, launch->environment,
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES, tm_supervise, &supervision, input, -1,
        -1, NULL, NULL, 0, &state->supervisor, NULL, &state->watched[OUTPUT].fd,
        &state->watched[ERRORS].fd, error);
    close(input);
    return started;
}

TmProcess *tm_process_start(const TmLaunch *launch) {
    TmProcess *process = g_new0(TmProcess, 1);
    struct TmProcessState *state = process->state = g_new0(struct TmProcessState, 1);
    for (int i = 0; i < WATCHED; i++) state->watched[i] = (struct pollfd){-1, POLLIN, 0};
    state->stop = launch->stop;
    state->watched[STOP].fd = g_cancellable_get_fd(launch->stop);
    state->started_us = g_get_monotonic_time();
    state->deadline_us =
        launch->timeout_ms ? state->started_us + launch->timeout_ms * 1000 : G_MAXINT64;
    g_autoptr(GError) error = NULL;
    if (spawn(state, launch, &error)) return process;
    tm_excerpt_add(&state->gathered[launch->errors_apart ? ERRORS : OUTPUT],
                   tm_text(error->message));
    process->status = TM_STATUS_NOT_STARTED;
    finish(process, TM_EXITED);
    return process;
}

static gsize read_ready(struct pollfd *pipe, char *to, gsize room) {
    if (!pipe->revents) return 0;
    gssize count = read(pipe->fd, to, room);
    if (count > 0 || (count < 0 && errno == EINTR)) return MAX(count, 0);
    close(pipe->fd);
    pipe->fd = -1;
    return 0;
}

/* The supervisor holds both pipes open, so their end is the end of the whole tree. */
gsize tm_process_read(TmProcess *process, char *to, gsize room) {
    struct TmProcessState *state = process->state;
    struct pollfd *watched = state->watched;
    while (process->ending == TM_RUNNING) {
        gint64 left_ms = (state->deadline_us - g_get_monotonic_time()) / 1000;
        if (watched[OUTPUT].fd < 0 && watched[ERRORS].fd < 0) {
            finish(process, TM_EXITED);
        } else if (g_cancellable_is_cancelled(state->stop)) {
            finish(process, TM_STOPPED);
        } else if (left_ms <= 0) {
            finish(process, TM_TIMED_OUT);
        } else if (poll(watched, WATCHED, (int)MIN(left_ms, G_MAXINT)) > 0) {
            gsize count = read_ready(&watched[ERRORS], to, room);
            tm_excerpt_add(&state->gathered[ERRORS], tm_text_of(to, count));
            if ((count = read_ready(&watched[OUTPUT], to, room))) return count;
        }
    }
    return 0;
}

TmProcess *tm_process_wait(TmProcess *process) {
    g_autofree char *bytes = g_malloc(PIPE_BYTES);
    for (gsize count; (count = tm_process_read(process, bytes, PIPE_BYTES));)
        tm_excerpt_add(&process->state->gathered[OUTPUT], tm_text_of(bytes, count));
    return process;
}

void tm_process_stop(TmProcess *process) {
    if (process->ending == TM_RUNNING) finish(process, TM_STOPPED);
}

void tm_process_free(TmProcess *process) {
    if (!process) return;
    tm_process_stop(process);
    g_free(process->output);
    g_free(process->errors);
    g_free(process->state);
    g_free(process);
}

gboolean tm_process_check(const TmProcess *process, const char *what, GError **error) {
    if (tm_process_succeeded(process)) return TRUE;
    if (process->ending == TM_STOPPED) return tm_fail(error, TM_ERROR_IO, "%s was stopped", what);
    g_autofree char *said = g_strstrip(g_strconcat(process->output, process->errors, NULL));
    const char *colon = *said ? ": " : "";
    if (process->ending == TM_TIMED_OUT)
        return tm_fail(error, TM_ERROR_IO, "%s timed out%s%s", what, colon, said);
    return tm_fail(error, TM_ERROR_IO, "%s exited with status %d%s%s", what, process->status, colon,
                   said);
}

char *tm_process_ask(const char *const *argv, const char *folder, GError **error) {
    const char *path = g_getenv("PATH");
    g_auto(GStrv) environment = g_environ_setenv(NULL, "HOME", g_get_home_dir(), TRUE);
    if (path) environment = g_environ_setenv(environment, "PATH", path, TRUE);
    g_autoptr(TmProcess) process =
        tm_process_wait(tm_process_start(&(TmLaunch){.argv = argv,
                                                     .environment = (const char **)environment,
                                                     .folder = folder,
                                                     .errors_apart = TRUE}));
    if (!tm_process_check(process, argv[0], error)) return NULL;
    return g_strstrip(g_steal_pointer(&process->output));
}
