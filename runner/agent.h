/* The agent of one trial. Each turn starts its program anew, in the same workspace and home, within
 * what is left of the item's limits. What it does goes to the journal, but no verdict of its own.
 */
#pragma once
#include "runner/harness.h"
#include "runner/journal.h"
#include "runner/sandbox.h"

typedef enum {
    TM_AGENT_ANSWERED,
    TM_AGENT_CRASHED, /* it ended badly, with no sign of an outage */
    TM_AGENT_LIMITED, /* it ran out of time, steps or the like: a failure */
    TM_AGENT_OUTAGE,  /* the infrastructure failed */
} TmAgentState;

/* Set the first four members, leave the rest zero, and call tm_agent_begin(). Texts are kept in the
 * journal's arena. */
typedef struct {
    const TmHarness *harness;
    const TmItem *item;
    TmSandbox *sandbox;
    TmJournal *journal;

    TmAgentState state; /* after its last turn */
    const char *reply;  /* of that turn; never NULL after one */
    const char *error;  /* why it did not answer */
    const char *limit;  /* time, steps, output, cost or context, if it ran into one */
    const char *model;  /* as its program names it, or NULL */
    gboolean denied;    /* a policy refused one of its calls */
    guint turns;
    gint64 iterations, tool_calls, duration_ms;
    gint64 input_tokens, cached_tokens, output_tokens; /* or TM_UNKNOWN */
    double cost_usd;                                   /* or NAN */

    gint64 logged_events, recorded_bytes; /* private */
} TmAgent;

void tm_agent_begin(TmAgent *agent);
/* Gives it the user's next message. Returns whether it answered. */
gboolean tm_agent_turn(TmAgent *agent, const char *message);
