/* The small process that stands between tracemine and each program that it starts.
 *
 * Signalling a process group misses a child that made a group of its own. The supervisor is a
 * subreaper, so every orphan becomes its child, and it kills children until it has none. It does
 * so when the program ends and on SIGTERM, which the kernel also sends it if tracemine dies. */
#pragma once
#include "runner/process.h"

typedef struct {
    const TmLaunch *launch;
    GPid parent;
} TmSupervision;

/* A GSpawnChildSetupFunc that takes a TmSupervision. It starts the program, and never returns. */
G_NORETURN void tm_supervise(void *supervision);

/* What a shell would make of a status from waitpid(). */
int tm_shell_status(int wait_status);
