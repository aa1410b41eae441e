/* Percentiles by selection, in time that grows with the count alone. */
#pragma once
#include <glib.h>

/* The value below which `fraction` (0 to 1) of `values` lie, interpolated between neighbours as R
 * and NumPy do by default. It reorders `values`, none of which may be NAN. NAN if there are none,
 * or `fraction` is out of range. */
double tm_percentile(double *values, gsize count, double fraction);

static inline double tm_median(double *values, gsize count) {
    return tm_percentile(values, count, 0.5);
}

/* The same percentile of whole numbers from 0 up that are too many to hold. All are shown once in
 * each round, and a round settles eight more bits of the two numbers that it lies between. */
typedef struct {
    struct TmRankSearch {
        gint64 least, greatest; /* the number is one of these, or between them */
        gsize rank;             /* among such numbers */
        guint shift, bins[256];
    } neighbours[2];
    double beyond; /* how far it is from the first to the second */
} TmPercentileSearch;

/* There must be a number, and `fraction` must be in range. */
void tm_search_start(TmPercentileSearch *search, gsize count, gint64 greatest, double fraction);
void tm_search_show(TmPercentileSearch *search, gint64 number);
/* Gives the percentile, or NAN if it needs another round. */
double tm_search_end_round(TmPercentileSearch *search);
