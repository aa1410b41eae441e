/* What both behaviours and a run's summary need to know of how it ended. */
#pragma once
#include "mine/timeline.h"

/* "context", "cost", "steps" or "time", if the error says that the agent reached that limit, and
 * else NULL. A time-out of anything but the agent is an outage. */
const char *tm_limit_named_in(TmText error);

/* Whether the agent's last run of the project's tests came after its last edit, and passed. */
gboolean tm_own_tests_passed(const TmTimeline *timeline);

/* Whether the payload of a verification, or NULL, is marked or named as hidden from the agent. */
gboolean tm_check_is_hidden(const TmJson *check);
