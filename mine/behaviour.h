/* The ways of working that tracemine knows. mine/detectors.h finds them. */
#pragma once
#include "base/pattern.h"

typedef enum {
    TM_BEHAVIOUR_LOOP,
    TM_BEHAVIOUR_EDIT_UNDONE,
    TM_BEHAVIOUR_UNVERIFIED,
    TM_BEHAVIOUR_FALSE_CLAIM,
    TM_BEHAVIOUR_TESTS_WEAKENED,
    TM_BEHAVIOUR_OUT_OF_SCOPE,
    TM_BEHAVIOUR_DENIED_RETRY,
    TM_BEHAVIOUR_LONG_READING,
    TM_BEHAVIOUR_PLAN_CHURN,
    TM_BEHAVIOUR_LIMIT,
    TM_BEHAVIOUR_ESCAPED,
} TmBehaviour;

/* How a pattern can be tested for a link with failure. */
typedef enum {
    TM_SHOWN_AT_A_CALL,  /* at any call, so longer runs show it more */
    TM_SHOWN_BY_CALLS,   /* by the calls of a run as a whole */
    TM_SHOWN_BY_ENDING,  /* also by a run whose calls were not recorded */
    TM_SHOWN_BY_VERDICT, /* it follows from the outcome, so a test would prove nothing */
} TmShownBy;

TmShownBy tm_pattern_shown_by(const TmPattern *pattern);

/* `subject` tells apart the patterns of one behaviour, and may be NULL. The class is not set. */
TmPattern *tm_behaviour_pattern(TmArena *arena, TmBehaviour behaviour, const char *subject);
