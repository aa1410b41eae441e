/* Between agent.c, which reads sessions, agent_events.c, which emits what is in them, and
 * agent_adopt.c, which reads their sub-agents' logs. */
#pragma once
#include "ingest/readers/agent.h"

/* What a run's agents have in common. */
typedef struct TmAgentShared {
    GHashTable *notes; /* by a hash of kind and id; keys and values are in the reader's arena */
    GArray *waiting;   /* adopted logs that are not read yet, earliest first */
    gint64 calls;
    guint64 plan; /* a hash of the last one */
} TmAgentShared;

GArray *tm_agent_waiting_logs_new(void);
/* Reads the waiting logs that had started by then. */
void tm_agent_read_adopted_until(TmAgentRun *run, gint64 time_ms);
