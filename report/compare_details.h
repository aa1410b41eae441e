/* The tables behind the summary of `compare`. Each function adds one. It has at most `limit` rows,
 * the most notable first, and if `brief`, people are shown only what needs their attention. */
#pragma once
#include "report/coverage.h"

void tm_add_slices(TmResult *result, const TmPairing *pairing, gint64 limit, gboolean brief);
void tm_add_cases(TmResult *result, const TmPairing *pairing, gint64 limit, gboolean brief);
void tm_add_left_out(TmResult *result, const TmPairing *pairing, gint64 limit, gboolean brief);
void tm_add_changes(TmResult *result, const TmPairing *pairing, gboolean brief);
void tm_add_score_changes(TmResult *result, const TmPairing *pairing);
void tm_add_differences(TmResult *result, const TmComparison *comparison, gboolean brief);

/* Fills cases, a_rate, b_rate, delta, low, high and p_value in the last row. */
void tm_put_difference(TmTable *table, const double rates[TM_SIDES],
                       const TmDifference *difference);
