/* The answer of `stats`. */
#pragma once
#include "report/result.h"
#include "stats/groups.h"

typedef struct {
    const guint *ks; /* for pass@k and pass^k, rising, and then 0 */
    gboolean all_ks; /* people see each of them, however long that makes the table */
    gboolean trend;  /* changes have been looked for */
    gint64 limit;    /* of groups; a single trend keeps its last ones */
} TmStatsView;

/* Adds a headline and the tables `groups` and `scores`. `runs` are those of all the groups. */
void tm_add_stats(TmResult *result, TmRunList runs, const TmGrouping *grouping,
                  const TmStatsView *view);
