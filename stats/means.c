#include "stats/means.h"

#include "stats/distributions.h"

#include <math.h>

/* Sums of squares carry rounding error of about this share. */
#define ROUNDING 1e-12

double tm_moments_mean(const TmMoments *moments) {
    return moments->count ? moments->sum / moments->count : NAN;
}

double tm_moments_variance(const TmMoments *moments) {
    if (moments->count < 2) return NAN;
    double spread = moments->squares - moments->sum * moments->sum / moments->count;
    return spread > ROUNDING * moments->squares ? spread / (moments->count - 1) : 0;
}

static double student_95(const TmMoments *moments) {
    return tm_t_quantile(1 - TM_ALPHA / 2, moments->count - 1);
}

TmEstimate tm_mean(const TmMoments *moments) {
    double mean = tm_moments_mean(moments), variance = tm_moments_variance(moments);
    double half = variance > 0 ? student_95(moments) * sqrt(variance / moments->count) : NAN;
    return (TmEstimate){mean, mean - half, mean + half, (unsigned)moments->count};
}

TmEstimate tm_mean_rate(const TmMoments *rates, double most_trials) {
    double cases = rates->count, mean = tm_moments_mean(rates), size = cases;
    if (cases > 1 && mean > 0 && mean < 1) {
        double variance = tm_moments_variance(rates);
        size = variance > 0 ? cases * mean * (1 - mean) / variance : INFINITY;
        /* The variance is itself an estimate: Korn and Graubard's allowance for few cases. */
        size = fmin(size, most_trials) * pow(TM_Z_95 / student_95(rates), 2);
        size = fmax(size, cases);
    }
    TmInterval interval = tm_wilson(mean * size, size);
    return (TmEstimate){mean, interval.low, interval.high, (unsigned)cases};
}
