#include "stats/agreement.h"

#include <glib.h>
#include <math.h>

static double table_chance(const unsigned *counts, const double *chances) {
    double logarithm = lgamma(counts[0] + counts[1] + counts[2] + counts[3] + 1);
    for (int i = 0; i < 4; i++) logarithm += counts[i] * log(chances[i]) - lgamma(counts[i] + 1);
    return exp(logarithm);
}

/* Exact, over every table of `runs` that has a kappa. */
static double coverage(unsigned runs, double pass_rate, double kappa) {
    double differ = pass_rate * (1 - pass_rate) * (1 - kappa), covered = 0, all = 0;
    const double chances[] = {pass_rate - differ, 1 - pass_rate - differ, differ, differ};
    for (unsigned a = 0; a <= runs; a++)
        for (unsigned b = 0; a + b <= runs; b++)
            for (unsigned c = 0; a + b + c <= runs; c++) {
                unsigned counts[] = {a, b, c, runs - a - b - c};
                TmEstimate estimate = tm_calibration((TmAgreement){a, b, c, counts[3]}).kappa;
                if (isnan(estimate.value)) continue;
                double chance = table_chance(counts, chances);
                all += chance;
                covered += estimate.low <= kappa && kappa <= estimate.high ? chance : 0;
            }
    return covered / all;
}

static void test_kappa_interval_covers_the_truth(void) {
    const unsigned sizes[] = {20, 50};
    const double pass_rates[] = {0.5, 0.8}, kappas[] = {0.3, 0.6, 0.9};
    for (gsize n = 0; n < G_N_ELEMENTS(sizes); n++)
        for (gsize p = 0; p < G_N_ELEMENTS(pass_rates); p++)
            for (gsize k = 0; k < G_N_ELEMENTS(kappas); k++) {
                double covered = coverage(sizes[n], pass_rates[p], kappas[k]);
                g_test_message("%u runs, rate %g, kappa %g: %.3f", sizes[n], pass_rates[p],
                               kappas[k], covered);
                g_assert_cmpfloat(covered, >, 0.92);
            }
}

static void test_what_is_undefined_is_nan(void) {
    g_assert_true(isnan(tm_calibration((TmAgreement){0}).kappa.value));
    TmCalibration all_pass = tm_calibration((TmAgreement){.both_pass = 9});
    g_assert_true(isnan(all_pass.kappa.value) && isnan(all_pass.failures_passed.value));
    TmEstimate perfect = tm_calibration((TmAgreement){.both_pass = 3, .both_fail = 3}).kappa;
    g_assert_cmpfloat(perfect.value, ==, 1);
    g_assert_cmpfloat(perfect.low, <, 0.5);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/agreement/kappa-interval-covers-the-truth",
                    test_kappa_interval_covers_the_truth);
    g_test_add_func("/agreement/what-is-undefined-is-nan", test_what_is_undefined_is_nan);
    return g_test_run();
}
