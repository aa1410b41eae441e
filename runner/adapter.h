/* What differs between the built-in agents: how each is started without a terminal, and where it
 * says what it did. */
#pragma once
#include "runner/harness.h"
#include "runner/sandbox.h"

typedef struct {
    const TmHarness *harness;
    TmSandbox *sandbox;
    guint turn;             /* from 1 */
    gint64 iterations_left; /* 0 for no limit */
} TmAgentStart;

struct TmAdapter {
    const char *program, *package;
    const char *stream_format; /* the reader of its standard output */
    /* For one whose stream leaves failures out: the reader of its saved log, and a pattern for that
     * within its home. Else NULL. */
    const char *log_format, *log_pattern;
    /* For one that cannot limit its model calls: what its log has once for each. Else NULL. */
    const char *iteration_mark;
    const char *url_variable, *default_host;
    /* Adds its arguments, and sets its variables and settings. The message is on standard input. */
    gboolean (*configure)(const TmAgentStart *start, GStrvBuilder *words, GError **error);
};

/* The values of `agent`, then NULL: "command", and one for each adapter in turn. */
extern const char *const tm_agent_names[];
extern const TmAdapter tm_adapters[];

/* Where its model is, given the names of the variables that pass. */
const char **tm_adapter_hosts(const TmAdapter *adapter, const char *const *env, TmArena *arena);
