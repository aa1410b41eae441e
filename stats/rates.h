/* Pass rates of one set of trials. */
#pragma once

/* A 95% interval. Both ends are NAN where it is undefined. */
typedef struct {
    double low, high;
} TmInterval;

/* Wilson's score interval for independent trials; the counts need not be whole. It is undefined
 * unless 0 <= passed <= total and total > 0. With no pass `low` is exactly 0, and with no failure
 * `high` is exactly 1. */
TmInterval tm_wilson(double passed, double total);

/* For one case that passed `passed` of its `trials`: the chance that at least one (pass@k), or
 * every one (pass^k), of `k` trials drawn from those passes. NAN unless 1 <= k <= trials and
 * 0 <= passed <= trials. */
double tm_pass_at_k(double trials, double passed, double k);
double tm_pass_hat_k(double trials, double passed, double k);
