/* One run's facts in order, with requests matched to their results. */
#pragma once
#include "mine/fact.h"

typedef struct {
    const TmFact *request; /* NULL for a result that nothing asked for */
    const TmFact *result;  /* tool_completed or policy_denied; NULL if none came */
    gboolean failed;       /* then the result has a pattern */
} TmToolCall;

typedef enum { TM_BY_SOURCE, TM_BY_REGRADE, TM_BY_PERSON } TmAuthority;

/* A verdict that came apart from the run. */
typedef struct {
    TmAuthority authority;
    const TmJson *finished; /* the payload of its run_finished */
    const TmFact *evidence; /* its other events, numbered on from the run's last */
    guint evidence_count;
} TmLaterVerdict;

typedef struct {
    const TmFact *facts; /* the run's own, by sequence */
    guint fact_count;
    const TmToolCall *calls; /* in the order of their first events */
    guint call_count;
    const TmLaterVerdict *verdicts; /* in the order of arrival */
    guint verdict_count;
} TmTimeline;

/* Sets `calls` from `facts`. They are kept in `arena`. */
void tm_timeline_match_calls(TmTimeline *timeline, TmArena *arena);
