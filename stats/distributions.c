#include "stats/distributions.h"

#include <float.h>
#include <math.h>

#define CLOSE_ENOUGH 1e-14
enum { MOST_NEWTON_STEPS = 200, MOST_FRACTION_TERMS = 1000000 };

/* lgamma() writes a global, which threads would race for. */
static double log_gamma(double x) {
    int sign;
    return lgamma_r(x, &sign);
}

static double log_beta(double a, double b) {
    return log_gamma(a) + log_gamma(b) - log_gamma(a + b);
}

double tm_normal_cdf(double z) {
    return erfc(-z * M_SQRT1_2) / 2;
}

double tm_normal_two_sided(double z) {
    return erfc(fabs(z) * M_SQRT1_2);
}

/* Newton's method on the logarithm of the lower tail. That is concave and the start is to the left
 * of the root, so no step overshoots. */
double tm_normal_quantile(double p) {
    if (!(p > 0 && p < 1)) return NAN;
    double tail = fmin(p, 1 - p);
    double z = -sqrt(-2 * log(tail));
    for (int i = 0; i < MOST_NEWTON_STEPS; i++) {
        double cdf = tm_normal_cdf(z), density = exp(-z * z / 2) / sqrt(2 * M_PI);
        double step = log(tail / cdf) * cdf / density;
        z += step;
        if (fabs(step) < CLOSE_ENOUGH) break;
    }
    return p > 0.5 ? -z : z;
}

/* The continued fraction of DLMF 8.17.22, by Lentz's method. */
static double beta_fraction(double a, double b, double x) {
    double value = 1, above = 1, below = 0;
    for (int term = 1; term < MOST_FRACTION_TERMS; term++) {
        double m = floor(term / 2.0);
        double d = term % 2 ? -(a + m) * (a + b + m) : m * (b - m);
        d *= x / ((a + term - 1) * (a + term));
        below = 1 + d * below;
        above = 1 + d / above;
        below = 1 / (below == 0 ? DBL_MIN : below);
        if (above == 0) above = DBL_MIN;
        value *= above * below;
        if (fabs(above * below - 1) < CLOSE_ENOUGH) break;
    }
    return 1 / value;
}

/* The regularised incomplete beta function. Its fraction converges fast only below the mean. */
static double incomplete_beta(double a, double b, double x) {
    if (x <= 0) return 0;
    if (x >= 1) return 1;
    double front = exp(a * log(x) + b * log1p(-x) - log_beta(a, b));
    if (x < (a + 1) / (a + b + 2)) return front * beta_fraction(a, b, x) / a;
    return 1 - front * beta_fraction(b, a, 1 - x) / b;
}

double tm_t_two_sided(double t, double freedom) {
    if (isnan(t) || !(freedom > 0)) return NAN;
    return incomplete_beta(freedom / 2, 0.5, freedom / (freedom + t * t));
}

/* Newton's method from the normal quantile, which is nearer to zero: the tail is convex from there
 * on, so the steps approach the root from one side. */
double tm_t_quantile(double p, double freedom) {
    if (!(p > 0 && p < 1 && freedom > 0)) return NAN;
    double tail = fmin(p, 1 - p), t = -tm_normal_quantile(tail);
    double log_peak = -log_beta(freedom / 2, 0.5) - log(freedom) / 2;
    for (int i = 0; i < MOST_NEWTON_STEPS; i++) {
        double density = exp(log_peak - (freedom + 1) / 2 * log1p(t * t / freedom));
        double step = (tm_t_two_sided(t, freedom) / 2 - tail) / density;
        t += step;
        if (step < CLOSE_ENOUGH * t) break;
    }
    return p < 0.5 ? -t : t;
}

double tm_log_choose(double n, double k) {
    if (k < 0 || k > n) return -INFINITY;
    return log_gamma(n + 1) - log_gamma(k + 1) - log_gamma(n - k + 1);
}

double tm_binomial_at_least(double k, double n, double p) {
    if (isnan(k) || !(n >= 0 && p >= 0 && p <= 1)) return NAN;
    if (k <= 0) return 1;
    return k > n ? 0 : incomplete_beta(k, n - k + 1, p);
}

double tm_binomial_at_most(double k, double n, double p) {
    return tm_binomial_at_least(n - k, n, 1 - p);
}
