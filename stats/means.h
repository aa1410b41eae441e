/* Means over cases, with intervals. Each case adds one value, however many trials it has. */
#pragma once
#include "stats/rates.h"

/* Start from zero. */
typedef struct {
    double count, sum, squares;
} TmMoments;

static inline void tm_moments_add(TmMoments *moments, double value) {
    moments->count++;
    moments->sum += value;
    moments->squares += value * value;
}

/* NAN without a value. */
double tm_moments_mean(const TmMoments *moments);
/* The sample variance; NAN with fewer than two values. */
double tm_moments_variance(const TmMoments *moments);

/* `value` and both ends are NAN if there is no case. */
typedef struct {
    double value, low, high;
    unsigned cases;
} TmEstimate;

/* The mean of any numbers, with Student's interval. That is undefined if they do not vary. */
TmEstimate tm_mean(const TmMoments *moments);

/* The mean of rates from 0 to 1, with Wilson's interval at the effective sample size: the number of
 * independent trials that would vary as little as these cases do. That size is at least the number
 * of cases, so one trial a case gives Wilson's own interval, and at most `most_trials`. */
TmEstimate tm_mean_rate(const TmMoments *rates, double most_trials);
