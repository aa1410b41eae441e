/* The answer of `mine PATTERN`. */
#pragma once
#include "report/pattern_tables.h"

/* What the data says of one pattern or family of the ranking, and the tables `patterns`, `cases`,
 * `history` and `examples`. Each has at most `limit` rows. */
gboolean tm_add_pattern_detail(TmResult *result, TmStore *store, TmRanking *ranking,
                               const TmMined *mined, guint limit, GError **error);
