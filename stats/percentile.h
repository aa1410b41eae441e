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
