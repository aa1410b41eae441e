#include "stats/association.h"

#include <math.h>

typedef struct {
    guint group, calls, first; /* `first` is 0 for a trial that never meets it */
    gboolean failed;
} Trial;

static TmAssociation associate(const Trial *trials, guint count, gboolean timed) {
    g_autofree TmUnit *units = g_new0(TmUnit, count + 1);
    g_autofree TmSighting *sightings = g_new0(TmSighting, count + 1);
    guint met = 0;
    for (guint i = 0; i < count; i++) {
        units[i] = tm_trial(trials[i].group, trials[i].failed, trials[i].calls);
        if (trials[i].first) sightings[met++] = (TmSighting){i, trials[i].first, 1};
    }
    g_autoptr(TmStrata) strata = tm_strata_new(units, NULL, count);
    TmAssociationSums sums = {.timed = timed};
    tm_association_add(&sums, strata, sightings, met);
    return tm_association_from(&sums);
}

/* The textbook test, call by call and trial by trial, with the correction and the margin. */
static double log_rank_by_hand(const Trial *trials, guint count, guint groups, guint most_calls) {
    double excess = 0, variance = 0;
    for (guint group = 0; group < groups; group++)
        for (guint call = 1; call <= most_calls; call++) {
            double n = 0, failing = 0, events = 0, failing_events = 0;
            for (const Trial *trial = trials; trial < trials + count; trial++) {
                if (trial->group != group || trial->calls < call ||
                    (trial->first && trial->first < call))
                    continue;
                n++;
                failing += trial->failed;
                events += trial->first == call;
                failing_events += trial->first == call && trial->failed;
            }
            if (n < 2) continue;
            excess += failing_events - events * failing / n;
            variance += events * (failing / n) * (1 - failing / n) * (n - events) / (n - 1);
        }
    double z = (excess - 0.5 - log(1.25) * variance) / sqrt(variance);
    return variance > 0 ? erfc(z / sqrt(2)) / 2 : NAN;
}

static void test_the_log_rank_test_is_the_textbook_one(void) {
    enum { TRIALS = 40, GROUPS = 4, MOST_CALLS = 8 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 300; round++) {
        Trial trials[TRIALS];
        for (Trial *trial = trials; trial < trials + TRIALS; trial++) {
            *trial = (Trial){.group = g_rand_int_range(random, 0, GROUPS),
                             .calls = g_rand_int_range(random, 1, MOST_CALLS + 1),
                             .failed = g_rand_boolean(random)};
            if (g_rand_double(random) < (trial->failed ? 0.6 : 0.3))
                trial->first = g_rand_int_range(random, 1, (int)trial->calls + 1);
        }
        g_assert_cmpfloat_with_epsilon(associate(trials, TRIALS, TRUE).p_value,
                                       log_rank_by_hand(trials, TRIALS, GROUPS, MOST_CALLS), 1e-9);
    }
}

/* R's mantelhaen.test(Rabbits, alternative = "greater") is half of its two-sided 0.04747. */
static void test_mantel_haenszel_agrees_with_the_penicillin_rabbits(void) {
    static const guint tables[][4] = {
        {0, 6, 0, 5}, {3, 3, 0, 6}, {6, 0, 2, 4}, {5, 1, 6, 0}, {2, 0, 5, 0}};
    g_autoptr(GArray) trials = g_array_new(FALSE, FALSE, sizeof(Trial));
    for (guint group = 0; group < G_N_ELEMENTS(tables); group++)
        for (guint cell = 0; cell < 4; cell++)
            for (guint i = 0; i < tables[group][cell]; i++)
                g_array_append_vals(trials, &(Trial){group, 1, cell < 2, cell % 2 == 0}, 1);
    TmAssociation found = associate((Trial *)(void *)trials->data, trials->len, FALSE);
    g_assert_cmpfloat_with_epsilon(found.p_value, 0.04747 / 2, 1e-5);
}

static void test_nothing_is_known_without_both_outcomes_in_a_group(void) {
    const Trial trials[] = {{0, 5, 1, TRUE}, {0, 5, 2, TRUE}, {1, 5, 0, FALSE}, {1, 5, 0, FALSE}};
    for (gboolean timed = FALSE; timed <= TRUE; timed++) {
        TmAssociation found = associate(trials, G_N_ELEMENTS(trials), timed);
        g_assert_true(isnan(found.p_value) && isnan(found.excess) && isnan(found.ratio));
        g_assert_true(isnan(associate(trials, 0, timed).p_value));
    }
}

enum { CASES = 100, TRIALS_EACH = 5, NIGHT = CASES * TRIALS_EACH, NIGHTS = 200 };

/* Failing runs are twice as long. A cause adds `harm` to the chance of failing, and comes early; a
 * harmless error can come at any call. Returns the failures that the cause is expected to add. */
static double draw_night(GRand *random, double harm, Trial *trials) {
    double added = 0;
    for (guint i = 0; i < NIGHT; i++) {
        gboolean caused = harm > 0 && g_rand_double(random) < 0.15;
        double risk = 0.1 + 0.4 * (i / TRIALS_EACH % 2) + caused * harm;
        Trial trial = {.group = i / TRIALS_EACH, .failed = g_rand_double(random) < risk};
        trial.calls = g_rand_int_range(random, 10, 30) * (trial.failed ? 2 : 1);
        for (guint call = 1; harm == 0 && !trial.first && call <= trial.calls; call++)
            if (g_rand_double(random) < 0.03) trial.first = call;
        if (caused) trial.first = g_rand_int_range(random, 1, 10);
        added += caused * harm;
        trials[i] = trial;
    }
    return added;
}

static void test_what_long_runs_merely_meet_more_of_is_not_blamed(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    guint blamed = 0, blamed_by_counts = 0, excess_claimed = 0;
    for (int night = 0; night < NIGHTS; night++) {
        Trial trials[NIGHT];
        draw_night(random, 0, trials);
        TmAssociation found = associate(trials, NIGHT, TRUE);
        blamed += found.p_value < 0.05;
        excess_claimed += found.excess_interval.low > 0;
        blamed_by_counts += associate(trials, NIGHT, FALSE).p_value < 0.05;
    }
    g_assert_cmpuint(blamed, <=, NIGHTS / 20);
    g_assert_cmpuint(excess_claimed, <=, NIGHTS / 20);
    g_assert_cmpuint(blamed_by_counts, >, NIGHTS / 2);
}

static void test_the_interval_holds_the_failures_that_a_cause_adds(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    guint held = 0, found_count = 0;
    for (int night = 0; night < NIGHTS; night++) {
        Trial trials[NIGHT];
        double added = draw_night(random, 0.4, trials);
        TmAssociation found = associate(trials, NIGHT, TRUE);
        held += found.excess_interval.low <= added && added <= found.excess_interval.high;
        found_count += found.p_value < 0.05;
    }
    g_assert_cmpuint(held, >=, NIGHTS * 92 / 100);
    g_assert_cmpuint(found_count, >=, NIGHTS * 95 / 100);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/association/log-rank", test_the_log_rank_test_is_the_textbook_one);
    g_test_add_func("/association/rabbits",
                    test_mantel_haenszel_agrees_with_the_penicillin_rabbits);
    g_test_add_func("/association/unknown", test_nothing_is_known_without_both_outcomes_in_a_group);
    g_test_add_func("/association/harmless", test_what_long_runs_merely_meet_more_of_is_not_blamed);
    g_test_add_func("/association/interval",
                    test_the_interval_holds_the_failures_that_a_cause_adds);
    return g_test_run();
}
