/* Runs grouped by the values of keys, as `stats --by` shows them. */
#pragma once
#include "stats/cases.h"

typedef struct {
    const char **values;      /* one for each key; NULL where the runs have none */
    TmRunList runs;           /* those that were added last */
    gint64 first_ms, last_ms; /* the dates of its runs */
    const char *first_batch;
    guint number;                             /* from 0, in the order in which groups were met */
    struct TmCaseTally *tallies, *last_tally; /* for stats/change_points.h */
    guint series; /* equal for groups that differ in the trend's key alone */
    /* Set by tm_mark_changes() where a real change began: its size, and its corrected p-value.
     * Else NAN. */
    double change, change_p_value;
} TmGroup;

typedef struct {
    const char **keys; /* ends with NULL */
    guint key_count;
    int trend_key; /* the place of the key that reads as time, or -1 */
    /* By the names of the other keys, and then in time order along the trend's key. */
    TmGroup *groups;
    guint count;
    TmRunList samples; /* a copy of one run of each cohort, for questions about cohorts alone */
} TmGrouping;

/* Groups `runs`, which are of `set`. A key is suite, harness, harness_version, workflow_rev, model,
 * batch, source, case (or case_id), case_version, category, difficulty, trial, outcome, date (the
 * day in UTC) or the name of a label; any other is an error. Unless `pool_suites`, `suite` is put
 * first if the keys lack it and the set holds several. The result is kept in `arena`. */
TmGrouping *tm_group(TmArena *arena, const TmRunSet *set, TmRunList runs, const char *const *keys,
                     gboolean pool_suites, GError **error);

/* The same for runs that come a part at a time. */
typedef struct TmGrouper TmGrouper;

TmGrouper *tm_grouper_new(TmArena *arena, const TmRunSet *set, const char *const *keys,
                          gboolean pool_suites, GError **error);
void tm_grouper_free(TmGrouper *grouper);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmGrouper, tm_grouper_free)

/* Replaces the runs of every group by its share of `runs`, in a list that is kept in `lists`. The
 * result lasts until the next call, and has the groups by number. Adding runs again does no harm.
 */
TmGrouping *tm_grouper_add(TmGrouper *grouper, TmArena *lists, TmRunList runs);
/* The groups so far, in their order. */
TmGrouping *tm_grouper_sorted(const TmGrouper *grouper);

/* The different values that `runs` have for it, in the order of names, then NULL. */
const char **tm_distinct_values(TmArena *arena, TmRunList runs, const char *key);
