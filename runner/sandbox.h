/* Where agents, checks and set-up commands run: in bubblewrap, in a container, or, by the user's
 * choice, unconfined. Each program starts afresh; the workspace, home and /tmp last. */
#pragma once
#include "base/arena.h"
#include "runner/network.h"

/* What all sandboxes of a night share. */
typedef struct {
    gboolean confined;   /* FALSE for --sandbox none */
    const char *scratch; /* a folder of ours */
    GHashTable *private; /* the real paths that no sandbox may see; see view.h */
    const char *engine;  /* the path of podman or docker, or NULL */
    GCancellable *stop;  /* ends every program */
} TmIsolation;

/* The one entry of a list of hosts that stands for the machine's whole network. */
#define TM_WHOLE_NETWORK "host"

/* Lists end in NULL, may be NULL, and must outlive the sandbox, as must the strings. */
typedef struct {
    const char *workspace;
    const char *folder;         /* its home/ and tmp/ are made here if they are missing */
    const char *image;          /* or NULL */
    const char *const *mounts;  /* real paths, shown read-only */
    const char *const *path;    /* folders to put first on PATH */
    const char *const *passed;  /* names of the user's variables */
    const char *const *hosts;   /* see proxy.h; or TM_WHOLE_NETWORK */
    gboolean shares_a_loopback; /* among its programs, as services need */
} TmSandboxPlan;

typedef struct TmSandbox TmSandbox;

/* Readies bubblewrap and tries it once. The error gives the reason and the remedy. */
gboolean tm_isolation_check(const TmIsolation *isolation, GError **error);

/* It belongs to the calling thread. */
TmSandbox *tm_sandbox_new(const TmIsolation *isolation, const TmSandboxPlan *plan, GError **error);
/* Ends its services. The folders stay. */
void tm_sandbox_free(TmSandbox *sandbox);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmSandbox, tm_sandbox_free)

/* Sets a variable for all later programs. */
void tm_sandbox_set(TmSandbox *sandbox, const char *name, const char *value);
/* Its home as we reach it, and its workspace as its programs do. */
const char *tm_sandbox_home(const TmSandbox *sandbox);
const char *tm_sandbox_workspace_inside(const TmSandbox *sandbox);
gboolean tm_sandbox_is_confined(const TmSandbox *sandbox);

/* Starts a program in the workspace. Of `launch` it takes argv, input, timeout_ms, errors_apart
 * and, if given, stop. */
TmProcess *tm_sandbox_start(TmSandbox *sandbox, const TmLaunch *launch);
/* Runs one to its end. NULL if the fault is not the workspace's: the program is missing from the
 * system, the sandbox broke, or the night was stopped. */
TmProcess *tm_sandbox_run(TmSandbox *sandbox, const char *const *argv, gint64 timeout_ms,
                          GError **error);
/* Fails if the system lacks `program`. One of the workspace is not looked for. */
gboolean tm_sandbox_check_program(TmSandbox *sandbox, const char *program, GError **error);
/* Fails if `process`, which was `program` and has ended, never started for such a reason. */
gboolean tm_sandbox_check_started(TmSandbox *sandbox, const char *program, const TmProcess *process,
                                  GError **error);
/* Keeps a program running in the background for as long as the sandbox lasts. */
void tm_sandbox_serve(TmSandbox *sandbox, const char *const *argv);

/* The hosts that the proxy refused since the last call. */
GStrv tm_sandbox_take_refused(TmSandbox *sandbox);
