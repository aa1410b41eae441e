/* Runs grouped by the values of keys, as `stats --by` shows them. */
#pragma once
#include "stats/cases.h"

typedef struct {
    const char **values; /* one for each key; NULL where the runs have none */
    TmRunList runs;
    gint64 first_ms, last_ms; /* the dates of its runs */
    guint series;             /* equal for groups that differ in the trend's key alone */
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
} TmGrouping;

/* Groups `runs`, which are of `set`. A key is suite, harness, harness_version, workflow_rev, model,
 * batch, source, case (or case_id), case_version, category, difficulty, trial, outcome, date (the
 * day in UTC) or the name of a label; any other is an error. Unless `pool_suites`, `suite` is put
 * first if the keys lack it and the set holds several. The result is kept in `arena`. */
TmGrouping *tm_group(TmArena *arena, const TmRunSet *set, TmRunList runs, const char *const *keys,
                     gboolean pool_suites, GError **error);

/* The different values that `runs` have for it, in the order of names, then NULL. */
const char **tm_distinct_values(TmArena *arena, TmRunList runs, const char *key);
