/* The tables of `mine`, and the patterns of `compare`. Each `limit` is a number of rows. */
#pragma once
#include "mine/ranking.h"
#include "report/result.h"

/* The answer of `mine`: a headline, and the tables `patterns`, `families` and `classes`. */
gboolean tm_add_mining(TmResult *result, TmStore *store, const TmRanking *ranking, guint limit,
                       GError **error);

/* One of those: the table `name`, of the first rows of `list`, which holds TmMined. */
TmTable *tm_add_pattern_table(TmResult *result, const char *name, const GPtrArray *list,
                              guint limit);

/* The table `patterns` of `compare`: those that differ between side A, which is the first `a_count`
 * runs of `set`, and side B, which is the rest. Runs are compared within their cases, at a
 * false-discovery rate of 5%. The largest difference comes first. */
gboolean tm_add_pattern_differences(TmResult *result, TmStore *store, const TmRunSet *set,
                                    guint a_count, guint limit, GError **error);

/* Any start of an id finds the pattern, and this much is seldom shared. */
const char *tm_short_pattern_id(TmArena *arena, const char *id);
/* "4 to 20" */
const char *tm_excess_interval_in_words(TmArena *arena, const TmMined *mined);
/* "12 (4 to 20)", or NULL if it has no excess failures. */
const char *tm_excess_in_words(TmArena *arena, const TmMined *mined);
/* "3,000 runs of 300 cases in 2 batches" */
const char *tm_coverage_in_words(TmArena *arena, const TmRanking *ranking);
