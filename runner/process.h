/* A program and all that it starts, as one thing with a deadline. When the program ends, is
 * stopped, or tracemine dies, every descendant is killed, so nothing holds a pipe or writes a file
 * afterwards. A process belongs to the thread that started it. */
#pragma once
#include "runner/excerpt.h"

#include <gio/gio.h>

/* Descriptors of a network namespace and of the user namespace that owns it. */
typedef struct {
    int user, network;
} TmNamespace;

typedef struct {
    const char *const *argv;        /* looked up on the PATH of `environment` */
    const char *const *environment; /* all of it */
    const char *folder;             /* or NULL for ours */
    TmText input;
    gint64 timeout_ms;          /* or 0 for none */
    GCancellable *stop;         /* may be NULL */
    gboolean errors_apart;      /* else standard error joins the output */
    const TmNamespace *join;    /* may be NULL */
    const char *const *on_stop; /* run if it is stopped: an absolute path and arguments; or NULL */
} TmLaunch;

typedef enum { TM_RUNNING, TM_EXITED, TM_TIMED_OUT, TM_STOPPED } TmEnding;

enum { TM_STATUS_NOT_STARTED = 127, TM_STATUS_SIGNALLED = 128 };

typedef struct {
    TmEnding ending;
    int status; /* as a shell has it: 128 plus the signal for one that was killed */
    gint64 duration_ms;
    char *output, *errors; /* once it has ended: excerpts of what was not read */
    struct TmProcessState *state;
} TmProcess;

/* Never NULL: a program that cannot start has ended with status 127, and its output says why. */
TmProcess *tm_process_start(const TmLaunch *launch);
/* Waits for some output. 0 means that the process has ended. */
gsize tm_process_read(TmProcess *process, char *to, gsize room);
/* Waits for the end, gathering the output, and returns `process`. */
TmProcess *tm_process_wait(TmProcess *process);
void tm_process_stop(TmProcess *process);
void tm_process_free(TmProcess *process);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmProcess, tm_process_free)

static inline gboolean tm_process_succeeded(const TmProcess *process) {
    return process->ending == TM_EXITED && process->status == 0;
}

/* Unless it succeeded, fails with "WHAT exited with status 2: its output", or the like. */
gboolean tm_process_check(const TmProcess *process, const char *what, GError **error);

/* Runs a trusted program of the system, such as git, with none of the user's variables but PATH
 * and HOME. Returns its output without the white space around it. */
char *tm_process_ask(const char *const *argv, const char *folder, GError **error);

/* Moves the calling process, which must have one thread, into the namespaces. */
gboolean tm_namespace_enter(const TmNamespace *space);
