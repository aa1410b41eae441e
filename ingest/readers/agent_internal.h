/* Between agent.c, which reads sessions, and agent_events.c, which emits what is in them. */
#pragma once
#include "ingest/readers/agent.h"

/* What a run's agents have in common. */
typedef struct TmAgentShared {
    GHashTable *notes; /* by a hash of kind and id; keys and values are in the reader's arena */
    GArray *waiting;   /* adopted logs that are not read yet, earliest first */
    gint64 calls;
    guint64 plan; /* a hash of the last one */
} TmAgentShared;
