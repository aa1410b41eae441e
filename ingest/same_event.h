/* Whether an event that arrives is one that the store has. */
#pragma once
#include "base/arena.h"
#include "store/event_rows.h"

gboolean tm_same_event(const TmEventRow *a, const TmEventRow *b);

/* Whether they may be one event that went through two sets of rules. A redaction moves the place
 * where a text is cut, so two texts are compared only up to the first mark of either kind. */
gboolean tm_same_event_but_for_marks(TmArena *scratch, const TmEventRow *a, const TmEventRow *b);
