/* The user of an exam. A model that plays one gets the script and what the agent says to it, and
 * nothing else: no call, no file, no rubric. */
#pragma once
#include "runner/trial.h"
#include "runner/user_part.h"

/* Talks with the trial's agent until the user is done, the agent stops answering, or it has had
 * `max_turns`. An error is the examiner's. */
gboolean tm_examine(TmTrial *trial, const TmUserPart *user, gint64 max_turns, GError **error);
