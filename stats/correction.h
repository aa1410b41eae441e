/* Corrections for making many tests at once. Each writes `count` adjusted values to `adjusted`,
 * which may be `p_values` itself. A NAN is no test: it stays NAN and is not counted. */
#pragma once
#include <glib.h>

/* Of the tests with an adjusted value up to q, a share of at most q is expected to be false. */
void tm_benjamini_hochberg(const double *p_values, gsize count, double *adjusted);

/* The chance that any true hypothesis gets an adjusted value up to q is at most q. */
void tm_holm(const double *p_values, gsize count, double *adjusted);
