/* Expected values are from SciPy and statsmodels, or from brute force here. */
#include "stats/contingency.h"
#include "stats/correction.h"
#include "stats/difference.h"
#include "stats/distributions.h"
#include "stats/percentile.h"
#include "stats/sign_flip.h"

#include <math.h>

#define assert_near(got, wanted) g_assert_cmpfloat_with_epsilon(got, wanted, 1e-7 * fabs(wanted))

static void test_distributions_agree_with_scipy(void) {
    const double cases[][2] = {
        {tm_normal_quantile(1e-12), -7.034483825301131},
        {tm_normal_quantile(0.8), 0.8416212335729143},
        {tm_normal_cdf(-8), 6.22096057427174e-16},
        {tm_normal_two_sided(-TM_Z_95), 0.05},
        {tm_t_quantile(0.975, 1), 12.706204736432095},
        {tm_t_quantile(0.025, 19), -2.093024054408263},
        {tm_t_quantile(0.975, 99999), 1.9599877077718446},
        {tm_t_two_sided(2.5, 7.5), 0.038820258273625514},
        {tm_t_two_sided(12, 300), 2.3191247536161138e-27},
        {tm_binomial_at_most(3, 10, 0.4), 0.3822806016},
        {tm_binomial_at_least(50500, 100000, 0.5), 0.0007911799394257582},
        {tm_log_choose(100000, 50000), 69308.73579940922},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) assert_near(cases[i][0], cases[i][1]);
}

static void test_what_is_undefined_is_nan(void) {
    const double values[] = {tm_normal_quantile(0),
                             tm_t_quantile(0.5, 0),
                             tm_binomial_at_least(1, 2, 1.5),
                             tm_wilson(0, 0).low,
                             tm_wilson(3, 2).high,
                             tm_pass_at_k(4, 2, 5),
                             tm_pass_hat_k(4, 2, 0),
                             tm_mcnemar(-1, 2),
                             tm_percentile(NULL, 0, 0.5),
                             tm_sign_flip(NULL, 0),
                             tm_difference(NULL, 0).delta,
                             tm_difference((double[]){1, 1, 1, 1, 1}, 5).detectable,
                             tm_mean(&(TmMoments){2, 6, 18}).low,
                             tm_mean_rate(&(TmMoments){0}, 0).high};
    for (gsize i = 0; i < G_N_ELEMENTS(values); i++) g_assert_true(isnan(values[i]));
}

static void test_rates_agree_with_statsmodels(void) {
    const double cases[][2] = {
        {tm_wilson(8, 10).low, 0.49016247153664183},
        {tm_wilson(8, 10).high, 0.9433178485456247},
        {tm_wilson(0, 10).high, 0.27753279986288926},
        {tm_wilson(10, 10).low, 0.7224672001371106},
        {tm_wilson(42000, 100000).low, 0.41694407915086656},
        {tm_pass_hat_k(5, 4, 3), 0.4},
        {tm_pass_at_k(5, 1, 3), 0.6},
        {tm_pass_hat_k(100000, 99950, 2000), 0.3640786186920836},
        {tm_mcnemar(3, 0), 0.25},
        {tm_mcnemar(2, 15), 0.002349853515625},
        {tm_mcnemar(49700, 50300), 0.05819735311019034},
        {tm_mcnemar(0, 0), 1},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) assert_near(cases[i][0], cases[i][1]);
    g_assert_cmpfloat(tm_wilson(0, 10).low, ==, 0);
    g_assert_cmpfloat(tm_wilson(10, 10).high, ==, 1);
}

static TmMoments moments_of(const double *values, gsize count) {
    TmMoments moments = {0};
    while (count--) tm_moments_add(&moments, values[count]);
    return moments;
}

static void test_means_over_cases(void) {
    TmMoments scores = moments_of((double[]){3, 4.5, 2, 5, 4}, 5);
    assert_near(tm_mean(&scores).low, 2.2048385530547963);
    TmMoments rates = moments_of((double[]){1, 1, .8, .6, 0, .2, 1, .4, 1, 0, .8, 1}, 12);
    assert_near(tm_mean_rate(&rates, 60).low, 0.3894385077798662);
    assert_near(tm_mean_rate(&rates, 60).high, 0.8439282249532168);
    /* Trials that always agree are worth one trial. */
    TmMoments agreeing = moments_of((double[]){1, 1, 1, 1, 1, 1, 1, 1, 0, 0}, 10);
    assert_near(tm_mean_rate(&agreeing, 50).low, 0.49016247153664183);
    assert_near(tm_mean_rate(&(TmMoments){.count = 10}, 50).high, 0.27753279986288926);
}

static void test_corrections_and_strata_agree_with_statsmodels(void) {
    const double p_values[] = {0.01, 0.04, 0.03, 0.005, 0.5, NAN};
    const double wanted[][2] = {{.025, .04}, {.05, .09}, {.05, .09}, {.025, .025}, {.5, .5}};
    double hochberg[6], holm[6];
    tm_benjamini_hochberg(p_values, 6, hochberg);
    tm_holm(p_values, 6, holm);
    for (gsize i = 0; i < G_N_ELEMENTS(wanted); i++) {
        assert_near(hochberg[i], wanted[i][0]);
        assert_near(holm[i], wanted[i][1]);
    }
    g_assert_true(isnan(hochberg[5]) && isnan(holm[5]));

    TmMantelHaenszel test = {0};
    tm_mantel_haenszel_add(&test, 5, 5, 2, 5);
    tm_mantel_haenszel_add(&test, 3, 5, 3, 4);
    tm_mantel_haenszel_add(&test, 4, 5, 0, 5);
    tm_mantel_haenszel_add(&test, 5, 5, 5, 5);
    assert_near(tm_mantel_haenszel_z(&test), sqrt(5.553846153846154));
    g_assert_cmpuint(test.strata, ==, 3);
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void test_percentiles_are_those_of_sorted_values(void) {
    assert_near(tm_percentile((double[]){50, 15, 40, 20, 35}, 5, 0.4), 29.0);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 500; round++) {
        double values[61], sorted[62] = {0}, fraction = g_rand_int_range(random, 0, 21) / 20.0;
        int count = g_rand_int_range(random, 1, 62), kinds = g_rand_int_range(random, 1, 80);
        for (int i = 0; i < count; i++) values[i] = sorted[i] = g_rand_int_range(random, 0, kinds);
        qsort(sorted, count, sizeof *sorted, ascending);
        double whole = 0, beyond = modf(fraction * (count - 1), &whole);
        double wanted = sorted[(int)whole] * (1 - beyond) + sorted[(int)whole + 1] * beyond;
        g_assert_cmpfloat_with_epsilon(tm_percentile(values, count, fraction), wanted, 1e-9);
    }
}

static double by_every_flip(const double *differences, guint count) {
    double observed = fabs(moments_of(differences, count).sum), extreme = 0;
    for (guint signs = 0; signs < 1U << count; signs++) {
        double sum = 0;
        for (guint i = 0; i < count; i++) sum += signs >> i & 1 ? differences[i] : -differences[i];
        extreme += fabs(sum) >= observed - 1e-9;
    }
    return extreme / (1U << count);
}

static double random_rate(GRand *random, int most_trials) {
    int trials = g_rand_int_range(random, 1, most_trials + 1);
    return (double)g_rand_int_range(random, 0, trials + 1) / trials;
}

static void test_sign_flip_is_exact_for_rates(void) {
    assert_near(tm_sign_flip((double[]){.2, -.4, .6, .2, 1. / 3, -.25, .8, 0, .4, 1, -.2, .15}, 12),
                0.0869140625);
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < 300; round++) {
        double differences[12];
        guint count = g_rand_int_range(random, 1, 13);
        for (guint i = 0; i < count; i++)
            differences[i] =
                random_rate(random, 1 + round % 7) - random_rate(random, 1 + round % 7);
        assert_near(tm_sign_flip(differences, count), by_every_flip(differences, count));
    }
}

static void test_sign_flip_is_close_for_any_numbers_and_counts(void) {
    const double scores[] = {.137, -.4219,     M_SQRT1_2, .27182, .33371, -.2513,
                             .8,   M_PI / 7.0, 1.7,       -.2001, .1517,  .0907};
    g_assert_cmpfloat_with_epsilon(tm_sign_flip(scores, 12), by_every_flip(scores, 12), 0.001);
    enum { MANY = 100000 };
    g_autofree double *differences = g_new(double, MANY);
    for (int i = 0; i < MANY; i++) differences[i] = i < 49700 ? -1 : 1;
    assert_near(tm_difference(differences, MANY).p_value, 0.05819735311019034);
    /* One odd size leaves the binomial behind, and must hardly move the answer. */
    differences[0] = -0.8;
    g_assert_cmpfloat_with_epsilon(tm_sign_flip(differences, MANY), 0.0582, 0.0005);
}

/* The ends were found with SciPy, by maximising the constrained likelihood numerically. */
static void test_one_trial_gives_tangos_interval(void) {
    static const struct {
        guint wins, losses, cases;
        double low, high;
    } tables[] = {{86, 150, 1600, -0.058998033, -0.021361565},
                  {15, 2, 50, 0.111454808, 0.408745272},
                  {3, 0, 17, -0.040374276, 0.410294586},
                  {0, 0, 20, -0.161125163, 0.161125158}};
    for (gsize i = 0; i < G_N_ELEMENTS(tables); i++) {
        g_autofree double *differences = g_new0(double, tables[i].cases);
        for (guint j = 0; j < tables[i].wins + tables[i].losses; j++)
            differences[j] = j < tables[i].wins ? 1 : -1;
        TmDifference difference = tm_difference(differences, tables[i].cases);
        g_assert_cmpfloat_with_epsilon(difference.low, tables[i].low, 1e-6);
        g_assert_cmpfloat_with_epsilon(difference.high, tables[i].high, 1e-6);
    }
}

static void test_a_difference_is_consistent_and_mirrors(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 500; round++) {
        double differences[30], mirrored[30];
        guint count = g_rand_int_range(random, 1, 31);
        for (guint i = 0; i < count; i++) {
            differences[i] = random_rate(random, 5) - random_rate(random, 5) * (round % 3) / 2;
            mirrored[i] = -differences[i];
        }
        TmDifference one = tm_difference(differences, count),
                     other = tm_difference(mirrored, count);
        g_assert_true(-1 <= one.low && one.low < one.high && one.high <= 1 + 1e-12);
        g_assert_true(one.low <= one.delta + 1e-12 && one.delta <= one.high + 1e-12);
        g_assert_true(one.conclusion == TM_CANNOT_TELL || one.p_value < 0.05);
        g_assert_cmpfloat_with_epsilon(one.low, -other.high, 1e-12);
        assert_near(one.p_value, other.p_value);
    }
}

/* A tenth of the cases are won and a twentieth lost: a gain of 5 points. */
static void test_the_cases_needed_give_the_power_promised(void) {
    double pilot[200] = {0};
    for (int i = 0; i < 30; i++) pilot[i] = i < 20 ? 1 : -1;
    TmDifference seen = tm_difference(pilot, 200);
    guint cases = (guint)tm_cases_needed(&seen, 0.05), found = 0;
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    g_autofree double *differences = g_new(double, cases);
    for (int night = 0; night < 1000; night++) {
        for (guint i = 0; i < cases; i++) {
            double draw = g_rand_double(random);
            differences[i] = draw < 0.1 ? 1 : draw < 0.15 ? -1 : 0;
        }
        found += tm_difference(differences, cases).conclusion == TM_BETTER;
    }
    g_assert_cmpfloat_with_epsilon(found / 1000.0, 0.8, 0.06);
    g_assert_cmpfloat_with_epsilon(tm_cases_needed(&seen, seen.detectable), 200, 1.5);
    /* More trials cannot remove the variance that lies between cases. */
    g_assert_true(isnan(tm_trials_needed(&seen, 0.05, 5, seen.variance / 10)));
    assert_near(tm_trials_needed(&seen, seen.detectable / 1.99, 5, seen.variance), 20.0);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/statistics/distributions", test_distributions_agree_with_scipy);
    g_test_add_func("/statistics/undefined", test_what_is_undefined_is_nan);
    g_test_add_func("/statistics/rates", test_rates_agree_with_statsmodels);
    g_test_add_func("/statistics/means", test_means_over_cases);
    g_test_add_func("/statistics/corrections", test_corrections_and_strata_agree_with_statsmodels);
    g_test_add_func("/statistics/percentiles", test_percentiles_are_those_of_sorted_values);
    g_test_add_func("/statistics/exact sign flips", test_sign_flip_is_exact_for_rates);
    g_test_add_func("/statistics/other sign flips",
                    test_sign_flip_is_close_for_any_numbers_and_counts);
    g_test_add_func("/statistics/tango", test_one_trial_gives_tangos_interval);
    g_test_add_func("/statistics/differences", test_a_difference_is_consistent_and_mirrors);
    g_test_add_func("/statistics/power", test_the_cases_needed_give_the_power_promised);
    return g_test_run();
}
