/* Escaped defects: work that the visible checks passed, and a later look rejected. */
#pragma once
#include "mine/timeline.h"

typedef struct {
    gboolean looked_again;   /* by a hidden check, a review or a person */
    gboolean visible_passed; /* known only if it was rejected, or has a later verdict */
    gboolean escaped;
} TmEscape;

/* What the run's checks and those of its later verdicts show, given its final outcome. */
TmEscape tm_escape_of(const TmTimeline *timeline, TmOutcome outcome, TmArena *arena);
