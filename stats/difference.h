/* What per-case differences of pass rate, B less A, say of the two sides. */
#pragma once
#include "stats/means.h"

#include <glib.h>

typedef enum { TM_CANNOT_TELL, TM_BETTER, TM_WORSE } TmConclusion;

/* "cannot tell", "better", "worse" */
extern const char *const tm_conclusion_names[];

/* Without a case, every real number is NAN. */
typedef struct {
    guint cases;
    double delta;            /* the mean difference */
    double low, high;        /* never of zero width, and they hold 0 unless `p_value` is below 5% */
    double p_value;          /* of the sign-flip test */
    TmConclusion conclusion; /* better or worse if the interval leaves out 0 */
    /* The smallest true difference that such data finds four times in five. NAN with fewer than six
     * cases, which can prove none. */
    double detectable;
    double variance; /* of one case's difference; 0 for a single case */
    double step;     /* the usual size of a difference that is not zero */
} TmDifference;

/* Each of `differences` is from -1 to 1. */
TmDifference tm_difference(const double *differences, guint count);

/* How many such cases find a true difference of `size` four times in five. */
double tm_cases_needed(const TmDifference *difference, double size);

/* How many trials of each of the same cases do so. They have `trials` now, whose luck is the part
 * `trial_variance` of the variance. NAN if that part is unknown, or no number of trials will do. */
double tm_trials_needed(const TmDifference *difference, double size, double trials,
                        double trial_variance);
