/* How far a judge agrees with people who labelled the same runs. "Positive" is a pass. */
#pragma once
#include "stats/means.h"

typedef struct {
    unsigned both_pass, both_fail;
    unsigned false_passes; /* the judge passed what a person failed */
    unsigned false_fails;
} TmAgreement;

/* The three rates have Wilson's interval, and are NAN where their divisor is 0. */
typedef struct {
    TmEstimate precision;       /* of the judge's passes, those that people passed */
    TmEstimate recall;          /* of people's passes, those that the judge passed */
    TmEstimate failures_passed; /* of people's failures, those that the judge passed */
    /* Cohen's; NAN if both gave every run one and the same verdict. The interval has the variance
     * of Fleiss, Cohen and Everitt (1969), on the table with half a run added to each cell, so that
     * a few runs in perfect agreement do not look like certainty. It always holds the estimate. */
    TmEstimate kappa;
} TmCalibration;

TmCalibration tm_calibration(TmAgreement agreement);
