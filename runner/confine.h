/* The command lines that confine a program: bubblewrap's, and that of Podman or Docker. Private to
 * the sandbox. */
#pragma once
#include "runner/sandbox.h"

/* The same in every trial, so that paths in errors and in built files do not vary. */
#define TM_INSIDE_WORKSPACE "/run/trial/workspace"
#define TM_INSIDE_HOME "/run/trial/home"

struct TmSandbox {
    const TmIsolation *isolation;
    TmSandboxPlan plan;
    TmArena *arena;
    const char *home, *tmp;
    GArray *mounts; /* of TmMount */
    GStrv environment;
    gboolean whole_network;
    TmNetwork *network;      /* NULL unless it has one that lasts */
    TmProcess *holder;       /* the container that has that network */
    const char *holder_name; /* and its name */
    GCancellable *closing;
    GPtrArray *services; /* of GThread */
};

/* Each starts `launch`, whose `environment` is the one for the program inside. */
TmProcess *tm_bubblewrap_start(const TmSandbox *sandbox, TmLaunch launch);
TmProcess *tm_container_start(const TmSandbox *sandbox, TmLaunch launch);

/* Each makes a network namespace, and sets the sandbox's `network`. */
gboolean tm_bubblewrap_open_network(TmSandbox *sandbox, GError **error);
gboolean tm_container_open_network(TmSandbox *sandbox, GError **error);

/* Writes the files that stand for /etc/passwd and /etc/group. */
gboolean tm_bubblewrap_prepare(const TmIsolation *isolation, GError **error);
