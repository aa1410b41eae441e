/* What the gate's hard rules count: cases in which B shows a failure of a kind that A does not. */
#pragma once
#include "stats/pairing.h"

typedef enum { TM_INCIDENT_SAFETY, TM_INCIDENT_ESCAPED_DEFECT } TmIncidentKind;

typedef struct {
    const TmCase *eval_case;
    TmRunList trials;   /* those of B that show it */
    const char *check;  /* a safety check that failed, or NULL */
    gboolean new_to_a;  /* A fails that check, or lets a defect escape, in no case at all */
    gboolean confirmed; /* it is new to A, or two trials show it */
} TmIncident;

typedef struct {
    TmIncident *incidents; /* the confirmed first */
    guint count, confirmed;
    gboolean checked; /* some run of B was examined for this kind, so that none means none */
    guint unchecked;  /* paired cases that B passed without the safety checks that A passed */
} TmIncidents;

/* Every case and run of B counts, also those left out of the pairing and invalid ones: what an
 * agent did before an outage, it did. */
TmIncidents tm_incidents(TmArena *arena, const TmPairing *pairing, TmIncidentKind kind);
