/* Where a trend really changed. */
#pragma once
#include "stats/groups.h"

/* Sets `change` and `change_p_value` of each group at which the pass rate of its series moved to a
 * new level. Only cases run before and after, in one version, are compared: adding easy cases is no
 * change. If nothing changed, the chance of any mark in the whole grouping is at most 5%. */
void tm_mark_changes(const TmRunSet *set, TmGrouping *grouping);

/* tm_mark_changes() looks at the runs that the groups have, and at those that this has put by in
 * `arena` before they were replaced by other cases'. */
void tm_put_trials_by(TmArena *arena, TmGrouping *grouping);
