/* Has something become more or less common from one stretch of periods to the next?
 *
 * The value of each unit is its period, such as the number of its batch. Units are compared within
 * their strata by Mantel-Haenszel with a continuity correction, so that a change in the mix of
 * cases is no trend. Each unit is in `sightings` at most once, and they are reordered. */
#pragma once
#include "stats/contingency.h"
#include "stats/strata.h"

typedef struct {
    double p_value; /* two-sided; NAN if no stratum with a sighting has units on both sides */
    gboolean rose;
} TmShift;

/* The periods from `from` up to `split`, against those from `split` up to `to`; ends excluded. */
TmShift tm_shift(TmStrata *periods, TmSighting *sightings, guint count, guint from, guint split,
                 guint to);

/* Two-sided, with the continuity correction; 1 if no stratum tells anything. */
double tm_corrected_p_value(const TmMantelHaenszel *test);

typedef enum {
    TM_TREND_UNKNOWN, /* nothing to compare with */
    TM_TREND_NEW,     /* only in the latest period */
    TM_TREND_GROWING,
    TM_TREND_STEADY, /* still there, or not missed for sure, and not shown to grow */
    TM_TREND_GONE,   /* missing ever since some period */
    TM_TREND_BACK,   /* it was gone, and is in the latest period */
} TmTrend;

/* NULL for TM_TREND_UNKNOWN. */
const char *tm_trend_name(TmTrend trend);

typedef struct {
    TmTrend trend; /* if the test is significant; else it is steady */
    double p_value;
} TmTrendTest;

typedef struct {
    TmMantelHaenszel test;
    gboolean comparable; /* some stratum with a sighting has units on both sides */
} TmShiftSums;

/* Start from zero. Whole strata are shown twice: all to tm_trend_look(), which finds the stretches
 * to compare, and then all to tm_trend_add(). */
typedef struct {
    guint latest;        /* the last period that holds any stratum with a sighting */
    guint seen_until[2]; /* the periods after the last two with a sighting, the later first; or 0 */
    TmShiftSums away, back, overall;
} TmTrendSums;

void tm_trend_look(TmTrendSums *sums, const TmStrata *periods, const TmSighting *sightings,
                   guint count);
void tm_trend_add(TmTrendSums *sums, TmStrata *periods, TmSighting *sightings, guint count);
TmTrendTest tm_trend_from(const TmTrendSums *sums);
