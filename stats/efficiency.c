#include "stats/efficiency.h"

#include "stats/contingency.h"
#include "stats/percentile.h"
#include "stats/prices.h"

/* A bit each for input and output tokens. A sum of one cannot be held against a sum of both. */
static guint token_kinds(const TmRun *run) {
    return (run->input_tokens >= 0) + 2 * (run->output_tokens >= 0);
}

static guint token_kinds_of_pair(const TmPair *pair) {
    guint kinds = 0;
    for (int side = 0; side < TM_SIDES; side++)
        for (guint i = 0; i < pair->sides[side].trials.count; i++)
            kinds |= token_kinds(pair->sides[side].trials.runs[i]);
    return kinds;
}

/* Writes the measures of a side's judged trials from `amounts` on, and returns their moments. */
static TmMoments gather(const TmPair *pair, int side, TmChange *change, double *amounts) {
    TmRunList trials = pair->sides[side].trials;
    guint kinds = change->measure == TM_MEASURE_TOKENS ? token_kinds_of_pair(pair) : 0;
    TmMoments moments = {0};
    for (guint i = 0; i < trials.count; i++) {
        const TmRun *run = trials.runs[i];
        double amount = tm_run_measure(run, change->measure);
        if (isnan(amount) || !tm_run_judged(run) || (kinds & ~token_kinds(run))) continue;
        change->estimated |= change->measure == TM_MEASURE_COST && tm_cost_is_estimated(run);
        amounts[(gsize)moments.count] = amount;
        tm_moments_add(&moments, amount);
    }
    return moments;
}

TmChange tm_change(const TmPairing *pairing, TmMeasure measure) {
    TmChange change = {.measure = measure};
    g_autofree double *of_a = g_new(double, pairing->runs[TM_A].count + 1);
    g_autofree double *of_b = g_new(double, pairing->runs[TM_B].count + 1);
    gsize count_a = 0, count_b = 0, rises = 0, falls = 0;
    for (const TmPair *pair = pairing->pairs; pair < pairing->pairs + pairing->paired; pair++) {
        TmMoments a = gather(pair, TM_A, &change, of_a + count_a);
        TmMoments b = gather(pair, TM_B, &change, of_b + count_b);
        if (!a.count || !b.count) continue;
        change.cases++;
        count_a += (gsize)a.count;
        count_b += (gsize)b.count;
        double rise = tm_relative_rise((double[]){tm_moments_mean(&a), tm_moments_mean(&b)});
        rises += rise > TM_ROUNDING;
        falls += rise < -TM_ROUNDING;
    }
    change.median[TM_A] = tm_median(of_a, count_a);
    change.median[TM_B] = tm_median(of_b, count_b);
    change.p95[TM_A] = tm_percentile(of_a, count_a, 0.95);
    change.p95[TM_B] = tm_percentile(of_b, count_b, 0.95);
    change.p_value = change.cases ? tm_mcnemar((double)rises, (double)falls) : NAN;
    return change;
}

double tm_relative_rise(const double amounts[TM_SIDES]) {
    if (amounts[TM_A] == 0) return amounts[TM_B] == 0 ? 0 : INFINITY;
    return amounts[TM_B] / amounts[TM_A] - 1;
}
