/* The two-sided sign-flip test: if the sides are alike, each case's difference is as likely to have
 * had the other sign. Nothing is sampled, so the same differences always give the same answer. */
#pragma once
#include <glib.h>

/* The chance of a sum at least as far from zero as that of `differences`, which must be finite. It
 * is 1 if all are zero and NAN if there are none. If all the others have one size, as with one
 * trial a case, it is the exact McNemar test. It is also exact for rates of a few trials each over
 * hundreds of cases, and a close approximation beyond that. */
double tm_sign_flip(const double *differences, gsize count);
