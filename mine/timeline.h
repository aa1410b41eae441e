/* One run's facts in order, with requests matched to their results. */
#pragma once
#include "mine/fact.h"

typedef struct {
    const TmFact *request; /* NULL for a result that nothing asked for */
    const TmFact *result;  /* tool_completed or policy_denied; NULL if none came */
    gboolean failed;       /* then the result has a pattern */
} TmToolCall;

/* Never NULL: a call without a request does nothing that is known. */
const TmAction *tm_call_action(const TmToolCall *call);

/* Whether its edits were made. Where a call edits and then tests, the test is what failed. */
static inline gboolean tm_call_took_effect(const TmToolCall *call) {
    return !call->failed ||
           (call->result->type != TM_EVENT_POLICY_DENIED &&
            tm_call_action(call)->roles & (TM_ROLE_TEST | TM_ROLE_RUN | TM_ROLE_BUILD));
}

static inline const TmFact *tm_call_start(const TmToolCall *call) {
    return call->request ? call->request : call->result;
}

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
