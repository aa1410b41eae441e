/* How cost, tokens, steps and duration changed from A to B. */
#pragma once
#include "stats/measures.h"
#include "stats/pairing.h"

/* Over the judged runs of the paired cases for which both sides give the measure. Without such a
 * case, every real number is NAN. */
typedef struct {
    TmMeasure measure;
    guint cases;
    double median[TM_SIDES], p95[TM_SIDES];
    double p_value;     /* of the sign test: did more cases rise than fall, or the reverse? */
    gboolean estimated; /* some cost comes from prices */
} TmChange;

TmChange tm_change(const TmPairing *pairing, TmMeasure measure);

/* Figures that differ by less are equal but for rounding. */
#define TM_ROUNDING 1e-9

/* B relative to A: 0.15 is 15% more. From 0 it is 0 or infinite. */
double tm_relative_rise(const double amounts[TM_SIDES]);
