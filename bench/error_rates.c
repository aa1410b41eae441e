/* Simulates nights whose truth is known, runs the product's own statistics on them, and prints how
 * often they are right as Markdown. It exits 1 if a stated error rate is missed.
 *
 *     bench_error_rates [NIGHTS]     nights for each figure; 10,000 by default */
#include "stats/change_points.h"
#include "stats/gate.h"
#include "stats/regressions.h"

#include <stdio.h>

enum { DEFAULT_NIGHTS = 10000, NIGHT_CASES = 300, FALLEN_CASES = 30, TREND_BATCHES = 8, SEED = 1 };

/* The rates of cases follow a beta distribution whose parameters add up to one. */
typedef struct {
    guint cases, trials;
    double mean;
} Shape;

typedef struct {
    GRand *random;
    TmRunSet *set;
    Shape shape;
    const TmCase *cases[NIGHT_CASES];
    double rates[NIGHT_CASES];
} Night;

/* Joehnk's method. */
static double draw_rate(GRand *random, double mean) {
    for (;;) {
        double x = pow(g_rand_double(random), 1 / mean);
        double y = pow(g_rand_double(random), 1 / (1 - mean));
        if (x + y <= 1 && x + y > 0) return x / (x + y);
    }
}

/* The first tenth of a full night is one category, and four others share the rest. */
static Night night_of(GRand *random, Shape shape) {
    static const char *const categories[] = {"a", "b", "c", "d"};
    Night night = {random, tm_run_set_new(), .shape = shape};
    for (guint i = 0; i < shape.cases; i++) {
        gboolean small = shape.cases == NIGHT_CASES && i < FALLEN_CASES;
        TmCase eval_case = {.category = small ? "small" : categories[i % G_N_ELEMENTS(categories)]};
        night.cases[i] = tm_run_set_add_case(night.set, &eval_case);
        night.rates[i] = draw_rate(random, shape.mean);
    }
    return night;
}

/* Runs every case at its present rate, as a new batch. */
static void run_batch(Night *night) {
    guint number = night->set->cohorts->len;
    TmCohort batch = {.batch = tm_arena_printf(night->set->arena, "%u", number)};
    TmRun run = {.cohort = tm_run_set_add_cohort(night->set, &batch), .date_ms = number};
    for (guint i = 0; i < night->shape.cases; i++)
        for (run.trial = 0; run.trial < night->shape.trials; run.trial++) {
            run.eval_case = night->cases[i];
            gboolean passed = g_rand_double(night->random) < night->rates[i];
            run.outcome = passed ? TM_OUTCOME_PASS : TM_OUTCOME_FAIL;
            g_array_append_val(night->set->runs, run);
        }
}

static TmRunList batch_runs(const Night *night, guint batch) {
    guint size = night->shape.cases * night->shape.trials;
    return tm_run_list(night->set->arena, night->set, batch * size, size);
}

static gboolean holds(double low, double high, double truth) {
    return low <= truth && truth <= high;
}

/* Runs A, lets `change` set B's rates, and runs B. */
static const TmPairing *run_sides(Night *night, void (*change)(Night *)) {
    run_batch(night);
    if (change) change(night);
    run_batch(night);
    return tm_pair(night->set->arena, batch_runs(night, 0), batch_runs(night, 1));
}

/* Each of these simulates one night, and says whether the event that it counts happened. */

static gboolean pass_at_1_covers(Night *night) {
    run_batch(night);
    TmEstimate estimate = tm_rates(batch_runs(night, 0)).pass_at_1;
    return holds(estimate.low, estimate.high, night->shape.mean);
}

static gboolean pooled_covers(Night *night) {
    run_batch(night);
    TmInterval pooled = tm_rates(batch_runs(night, 0)).pooled;
    return holds(pooled.low, pooled.high, night->shape.mean);
}

/* The second moment of the beta distribution. */
static gboolean pass_hat_2_covers(Night *night) {
    run_batch(night);
    TmEstimate estimate = tm_repeats(batch_runs(night, 0), 2).pass_hat_k;
    return holds(estimate.low, estimate.high, night->shape.mean * (night->shape.mean + 1) / 2);
}

#define MENDED_SHARE 0.2

static void mend_some_failures(Night *night) {
    for (guint i = 0; i < night->shape.cases; i++)
        night->rates[i] += MENDED_SHARE * (1 - night->rates[i]);
}

static gboolean difference_covers(Night *night) {
    const TmDifference *difference = &run_sides(night, mend_some_failures)->difference;
    return holds(difference->low, difference->high, MENDED_SHARE * (1 - night->shape.mean));
}

static void halve_all(Night *night) {
    for (guint i = 0; i < night->shape.cases; i++) night->rates[i] /= 2;
}

static gboolean large_fall_covers(Night *night) {
    const TmDifference *difference = &run_sides(night, halve_all)->difference;
    return holds(difference->low, difference->high, -night->shape.mean / 2);
}

#define BROKEN_SHARE 0.1

static void break_some(Night *night) {
    for (guint i = 0; i < night->shape.cases; i++)
        if (g_rand_double(night->random) < BROKEN_SHARE) night->rates[i] = 0;
}

static gboolean breakage_covers(Night *night) {
    const TmDifference *difference = &run_sides(night, break_some)->difference;
    return holds(difference->low, difference->high, -BROKEN_SHARE * night->shape.mean);
}

static gboolean no_difference_covers(Night *night) {
    const TmDifference *difference = &run_sides(night, NULL)->difference;
    return holds(difference->low, difference->high, 0);
}

static gboolean compare_alarms(Night *night) {
    return run_sides(night, NULL)->difference.p_value < 0.05;
}

static gboolean slice_alarms(Night *night) {
    TmSlices slices = tm_slices(night->set->arena, run_sides(night, NULL));
    for (guint i = 0; i < slices.count; i++)
        if (slices.slices[i].conclusion != TM_CANNOT_TELL) return TRUE;
    return FALSE;
}

static gboolean case_alarms(Night *night) {
    return tm_regressions(night->set->arena, run_sides(night, NULL)).confirmed > 0;
}

static gboolean trend_alarms(Night *night) {
    TmRunSet *set = night->set;
    for (guint i = 0; i < TREND_BATCHES; i++) run_batch(night);
    TmGrouping *grouping =
        tm_group(set->arena, set, tm_run_list(set->arena, set, 0, set->runs->len),
                 (const char *const[]){"batch", NULL}, FALSE, NULL);
    tm_mark_changes(set, grouping);
    for (guint i = 0; i < grouping->count; i++)
        if (!isnan(grouping->groups[i].change)) return TRUE;
    return FALSE;
}

static TmGateVerdict category_rule(Night *night, void (*change)(Night *)) {
    TmPolicy policy = tm_policy_default();
    policy.limits[TM_RULE_CATEGORY] = 0;
    return tm_gate(night->set->arena, run_sides(night, change), &policy)->verdict;
}

static gboolean category_alarms(Night *night) {
    return category_rule(night, NULL) == TM_GATE_FAIL;
}

static gboolean category_hesitates(Night *night) {
    return category_rule(night, NULL) == TM_GATE_UNDECIDED;
}

/* The others gain seven points, which outweighs the fall of the small category. */
static void mend_the_others(Night *night) {
    for (guint i = FALLEN_CASES; i < NIGHT_CASES; i++)
        night->rates[i] += 0.07 / (1 - night->shape.mean) * (1 - night->rates[i]);
}

static void slip_all(Night *night) {
    for (guint i = 0; i < FALLEN_CASES; i++) night->rates[i] *= 2.0 / 3;
    mend_the_others(night);
}

static void break_a_third(Night *night) {
    for (guint i = 0; i < FALLEN_CASES / 3; i++) night->rates[i] = 0;
    mend_the_others(night);
}

static gboolean blocks(Night *night, void (*change)(Night *)) {
    for (guint i = 0; i < FALLEN_CASES; i++) night->rates[i] = draw_rate(night->random, 0.9);
    return category_rule(night, change) == TM_GATE_FAIL;
}

static gboolean blocks_slip(Night *night) {
    return blocks(night, slip_all);
}

static gboolean blocks_break(Night *night) {
    return blocks(night, break_a_third);
}

typedef struct {
    const char *name;
    gboolean (*happens)(Night *);
    double least, most; /* the stated rate, for five trials at a mean of 65% */
    guint fewest_cases, fewest_trials;
} Figure;

static const Figure figures[] = {
    {"Coverage: pass@1", pass_at_1_covers, 0.93, 0.97, 1, 1},
    {"Coverage: pooled Wilson", pooled_covers, 0, 1, 1, 1},
    {"Coverage: pass^2", pass_hat_2_covers, 0.93, 0.97, 1, 2},
    {"Coverage: a true gain", difference_covers, 0.93, 0.97, 1, 1},
    {"Coverage: all rates halve", large_fall_covers, 0.93, 0.97, 1, 1},
    {"Coverage: a tenth break", breakage_covers, 0.93, 0.97, 1, 1},
    /* This one is at least 100% less the false alarms of `compare`, whose test is exact. */
    {"Coverage: no difference", no_difference_covers, 0.93, 1, 1, 1},
    {"False alarm: `compare`", compare_alarms, 0, 0.06, 1, 1},
    {"False alarm: any slice", slice_alarms, 0, 0.06, 1, 1},
    {"False alarm: any case", case_alarms, 0, 0.06, 1, 1},
    {"False alarm: trend of 8", trend_alarms, 0, 0.06, 1, 1},
    {"False alarm: category rule", category_alarms, 0, 0.06, 1, 1},
    {"Undecided: category rule", category_hesitates, 0, 1, 1, 1},
    {"Blocked: all 30 slip", blocks_slip, 0.9, 1, NIGHT_CASES, 1},
    {"Blocked: 10 of 30 break", blocks_break, 0.9, 1, NIGHT_CASES, 1},
};

/* Rates are stated for the first four. */
static const Shape shapes[] = {{20, 5, 0.65}, {50, 5, 0.65},  {100, 5, 0.65}, {300, 5, 0.65},
                               {20, 1, 0.65}, {300, 1, 0.65}, {20, 5, 0.95},  {300, 5, 0.9}};
enum { STATED_SHAPES = 4 };

static double frequency(const Figure *figure, Shape shape, guint nights) {
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    guint happened = 0;
    for (guint i = 0; i < nights; i++) {
        Night night = night_of(random, shape);
        happened += figure->happens(&night);
        tm_run_set_free(night.set);
    }
    return (double)happened / nights;
}

/* Returns whether the figure meets its stated rate. */
static gboolean print_row(const Figure *figure, guint nights) {
    gboolean met = TRUE;
    printf("| %s |", figure->name);
    for (gsize i = 0; i < G_N_ELEMENTS(shapes); i++) {
        if (shapes[i].cases < figure->fewest_cases || shapes[i].trials < figure->fewest_trials) {
            printf(" |");
            continue;
        }
        double rate = frequency(figure, shapes[i], nights);
        gboolean missed = i < STATED_SHAPES && !holds(figure->least, figure->most, rate);
        printf(" %.1f%s |", 100 * rate, missed ? " MISSED" : "");
        met &= !missed;
    }
    printf("\n");
    return met;
}

int main(int argc, char **argv) {
    guint64 nights = DEFAULT_NIGHTS;
    if (argc > 2 ||
        (argc == 2 && !g_ascii_string_to_unsigned(argv[1], 10, 1, G_MAXINT, &nights, NULL))) {
        fprintf(stderr, "Usage: bench_error_rates [NIGHTS]\n");
        return 2;
    }
    printf("| Percent of nights |");
    for (gsize i = 0; i < G_N_ELEMENTS(shapes); i++)
        printf(" %u×%u at %.0f%% |", shapes[i].cases, shapes[i].trials, 100 * shapes[i].mean);
    printf("\n|---|");
    for (gsize i = 0; i < G_N_ELEMENTS(shapes); i++) printf("--:|");
    printf("\n");
    gboolean met = TRUE;
    for (gsize i = 0; i < G_N_ELEMENTS(figures); i++) met &= print_row(&figures[i], (guint)nights);
    return !met;
}
