/* A voice simulation of tau2-bench has no messages, but a tick for every fraction of a second, in
 * which each side says a few letters, calls tools, or is silent. */
#pragma once
#include "base/json.h"

/* The same conversation as the messages of a text simulation, kept in `arena`. An utterance is one
 * message, placed where it starts, whatever the other side said or either side called meanwhile. */
const TmJson *tm_tau2_messages_of_ticks(TmArena *arena, const TmJson *ticks);
