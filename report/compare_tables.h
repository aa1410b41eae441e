/* The answer of `compare`. */
#pragma once
#include "report/coverage.h"

/* Adds a headline (better, worse, or cannot tell yet) and the tables `summary`, `slices`, `cases`,
 * `left_out`, `changes`, `scores` and `differences`. Lists hold at most `limit` rows, the most
 * notable first. If `brief`, they also leave out what did not change. */
void tm_add_comparison(TmResult *result, const TmComparison *comparison, gint64 limit,
                       gboolean brief);
