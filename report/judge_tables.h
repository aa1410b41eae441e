/* What `judge` answers. Every `rows` is of TmRegraded. */
#pragma once
#include "base/regraded.h"
#include "report/result.h"
#include "store/store.h"

/* Unless they were `stored`, the outcomes are those that the runs would get. */
void tm_add_regrading(TmResult *result, const GArray *rows, const char *judges, gboolean stored);

/* Compares each judge's opinions with the outcomes of the runs, which people gave. */
void tm_add_calibration(TmResult *result, const GArray *rows);

/* The opinions that the store has of `runs` (TmRun pointers): those of the latest model judges, or
 * else the outcome that checks or the source gave. Texts are kept in `arena`. */
GArray *tm_stored_opinions(TmStore *store, const GPtrArray *runs, TmArena *arena, GError **error);
