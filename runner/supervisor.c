/* All of this runs between fork and exec in a threaded program: only system calls are safe. */
#include "runner/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUR_FAULT = 125 };

int tm_shell_status(int wait_status) {
    return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status)
                                  : TM_STATUS_SIGNALLED + WTERMSIG(wait_status);
}

gboolean tm_namespace_enter(const TmNamespace *space) {
    /* EINVAL: we are in that user namespace already. */
    return (setns(space->user, CLONE_NEWUSER) == 0 || errno == EINVAL) &&
           setns(space->network, CLONE_NEWNET) == 0;
}

/* Returns whether there were any. */
static gboolean kill_children(void) {
    char list[4096];
    int file = open("/proc/thread-self/children", O_RDONLY);
    if (file < 0) return FALSE;
    gssize length = read(file, list, sizeof list);
    close(file);
    gboolean killed = FALSE;
    pid_t child = 0;
    for (gssize i = 0; i < length; i++) {
        if (list[i] != ' ') {
            child = child * 10 + (list[i] - '0');
            continue;
        }
        killed |= child > 0 && kill(child, SIGKILL) == 0;
        child = 0;
    }
    return killed;
}

/* Returns the program's status, or -1 on SIGTERM. */
static int wait_for(pid_t program, const sigset_t *awaited) {
    while (sigwaitinfo(awaited, NULL) != SIGTERM) {
        int status = 0;
        for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
            if (ended == program) return tm_shell_status(status);
    }
    return -1;
}

static void say(const char *text) {
    if (write(STDERR_FILENO, text, strlen(text)) < 0) _exit(OUR_FAULT);
}

/* Not a second fork, which would copy tracemine's page tables once more for every program. */
static pid_t start(const TmLaunch *launch) {
    posix_spawnattr_t attributes;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    environ = (char **)launch->environment; /* for its PATH */
    pid_t program = 0;
    int fault =
        posix_spawnp(&program, launch->argv[0], NULL, &attributes, (char **)launch->argv, environ);
    if (!fault) return program;
    say(launch->argv[0]);
    say(": ");
    say(strerrordesc_np(fault));
    _exit(TM_STATUS_NOT_STARTED);
}

void tm_supervise(void *data) {
    const TmSupervision *supervision = data;
    const TmLaunch *launch = supervision->launch;
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGTERM);
    sigprocmask(SIG_SETMASK, &awaited, NULL);
    setsid();
    if (!launch->errors_apart) dup2(STDOUT_FILENO, STDERR_FILENO);
    if (launch->join && !tm_namespace_enter(launch->join)) _exit(OUR_FAULT);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != supervision->parent) _exit(OUR_FAULT); /* it died before we asked to be told */
    closefrom(STDERR_FILENO + 1);
    pid_t program = start(launch);
    int status = wait_for(program, &awaited);
    kill(-program, SIGKILL);
    while (kill_children())
        for (int flags = 0; waitpid(-1, NULL, flags) > 0;) flags = WNOHANG;
    if (status >= 0) _exit(status);
    if (launch->on_stop) {
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
        dup2(STDOUT_FILENO, STDERR_FILENO);
        execve(launch->on_stop[0], (char **)launch->on_stop, (char **)launch->environment);
    }
    _exit(TM_STATUS_SIGNALLED + SIGKILL);
}
