/* The distributions that tests and intervals refer to. An argument that is NAN or outside its range
 * gives NAN. Small tails keep their precision, and nothing overflows however large the counts. */
#pragma once

/* Every test is at this level, and every interval has the matching 95% confidence. */
#define TM_ALPHA 0.05
#define TM_Z_95 1.959963984540054

/* P(Z <= z), and its inverse for 0 < p < 1. */
double tm_normal_cdf(double z);
double tm_normal_quantile(double p);
/* P(|Z| >= |z|) */
double tm_normal_two_sided(double z);

/* Student's t: P(|T| >= |t|), and the quantile for 0 < p < 1. `freedom` > 0 need not be whole. */
double tm_t_two_sided(double t, double freedom);
double tm_t_quantile(double p, double freedom);

/* log C(n, k), which is -INFINITY unless 0 <= k <= n. */
double tm_log_choose(double n, double k);

/* P(X <= k) and P(X >= k), where X counts the successes of `n` trials with chance `p` each. */
double tm_binomial_at_most(double k, double n, double p);
double tm_binomial_at_least(double k, double n, double p);
