#include "stats/pairing.h"

#define SMALLEST_DIFFERENCE_OF_INTEREST 0.02

const char *const tm_pair_kind_names[] = {"regression", "win",       "both_mixed",
                                          "both_fail",  "both_pass", "only_a",
                                          "only_b",     "changed",   "no_verdict"};

static TmTrials of_version(TmArena *arena, TmTrials all, const TmCase *version) {
    guint same = 0;
    for (guint i = 0; i < all.trials.count; i++)
        same += tm_same_version(all.trials.runs[i]->eval_case, version);
    if (same == all.trials.count) return all;
    TmRunList kept = {tm_arena_new0(arena, const TmRun *, same), 0};
    for (guint i = 0; i < all.trials.count; i++)
        if (tm_same_version(all.trials.runs[i]->eval_case, version))
            kept.runs[kept.count++] = all.trials.runs[i];
    TmTrials trials;
    tm_next_case(&kept, &trials);
    return trials;
}

static const TmCase *newest_version(TmRunList trials) {
    g_assert(trials.count > 0);
    const TmRun *newest = trials.runs[0];
    for (guint i = 1; i < trials.count; i++)
        if (tm_compare_dates(trials.runs[i], newest) > 0) newest = trials.runs[i];
    return newest->eval_case;
}

static TmPairKind kind_of(double a, double b) {
    if (isnan(a) || isnan(b)) return TM_PAIR_NO_VERDICT;
    if (a != b) return b > a ? TM_PAIR_WIN : TM_PAIR_REGRESSION;
    return a == 1 ? TM_PAIR_BOTH_PASS : a == 0 ? TM_PAIR_BOTH_FAIL : TM_PAIR_BOTH_MIXED;
}

static TmPair pair_of(TmArena *arena, TmTrials a, TmTrials b) {
    if (!b.trials.count) return (TmPair){newest_version(a.trials), TM_PAIR_ONLY_A, {a, b}, NAN};
    const TmCase *version = newest_version(b.trials);
    if (!a.trials.count) return (TmPair){version, TM_PAIR_ONLY_B, {a, b}, NAN};
    TmTrials same_a = of_version(arena, a, version), same_b = of_version(arena, b, version);
    if (!same_a.trials.count) return (TmPair){version, TM_PAIR_CHANGED, {a, b}, NAN};
    double rate_a = tm_trials_rate(&same_a), rate_b = tm_trials_rate(&same_b);
    return (TmPair){version, kind_of(rate_a, rate_b), {same_a, same_b}, rate_b - rate_a};
}

static guint next_number(TmRunList runs) {
    return runs.count ? runs.runs[0]->eval_case->number : G_MAXUINT;
}

static int in_reading_order(const void *left, const void *right) {
    const TmPair *a = left, *b = right;
    int order = (a->kind >= TM_PAIR_ONLY_A) - (b->kind >= TM_PAIR_ONLY_A);
    return order ? order : tm_compare_cases(a->eval_case, b->eval_case);
}

static void summarise(TmPairing *pairing) {
    g_autofree double *differences = g_new(double, pairing->paired + 1);
    TmMoments rates[TM_SIDES] = {0};
    for (guint i = 0; i < pairing->paired; i++) {
        differences[i] = pairing->pairs[i].delta;
        for (int side = 0; side < TM_SIDES; side++)
            tm_moments_add(&rates[side], tm_trials_rate(&pairing->pairs[i].sides[side]));
    }
    for (int side = 0; side < TM_SIDES; side++)
        pairing->rates[side] = tm_moments_mean(&rates[side]);
    pairing->difference = tm_difference(differences, pairing->paired);
}

const TmPairing *tm_pair(TmArena *arena, TmRunList a, TmRunList b) {
    TmPairing *pairing = tm_arena_new0(arena, TmPairing, 1);
    pairing->runs[TM_A] = a;
    pairing->runs[TM_B] = b;
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(TmPair));
    while (a.count || b.count) {
        guint number = MIN(next_number(a), next_number(b));
        TmTrials of_a = {0}, of_b = {0};
        if (next_number(a) == number) tm_next_case(&a, &of_a);
        if (next_number(b) == number) tm_next_case(&b, &of_b);
        TmPair pair = pair_of(arena, of_a, of_b);
        g_array_append_val(pairs, pair);
        pairing->kinds[pair.kind]++;
        pairing->paired += pair.kind < TM_PAIR_ONLY_A;
    }
    g_array_sort(pairs, in_reading_order);
    pairing->count = pairs->len;
    pairing->pairs = tm_arena_new0(arena, TmPair, pairs->len);
    for (guint i = 0; i < pairs->len; i++) pairing->pairs[i] = g_array_index(pairs, TmPair, i);
    summarise(pairing);
    return pairing;
}

static double rate_with_invalid(const TmTrials *trials) {
    guint counted = tm_trials_judged(trials) + trials->outcomes[TM_OUTCOME_INVALID];
    return counted ? (double)trials->outcomes[TM_OUTCOME_PASS] / counted : NAN;
}

TmDifference tm_difference_with_invalid(const TmPairing *pairing) {
    g_autofree double *differences = g_new(double, pairing->count + 1);
    guint count = 0;
    for (const TmPair *pair = pairing->pairs; pair < pairing->pairs + pairing->count; pair++) {
        double delta =
            rate_with_invalid(&pair->sides[TM_B]) - rate_with_invalid(&pair->sides[TM_A]);
        if (pair->kind != TM_PAIR_CHANGED && !isnan(delta)) differences[count++] = delta;
    }
    return tm_difference(differences, count);
}

TmNeeded tm_needed(const TmPairing *pairing) {
    const TmDifference *difference = &pairing->difference;
    if (!pairing->paired) return (TmNeeded){NAN, NAN, NAN};
    TmMoments luck[TM_SIDES] = {0}, trials = {0};
    for (guint i = 0; i < pairing->paired; i++)
        for (int side = 0; side < TM_SIDES; side++) {
            const TmTrials *of_side = &pairing->pairs[i].sides[side];
            double judged = tm_trials_judged(of_side), rate = tm_trials_rate(of_side);
            tm_moments_add(&trials, judged);
            if (judged > 1) tm_moments_add(&luck[side], rate * (1 - rate) / (judged - 1));
        }
    double size = fmax(fabs(difference->delta), SMALLEST_DIFFERENCE_OF_INTEREST);
    double trial_variance = tm_moments_mean(&luck[TM_A]) + tm_moments_mean(&luck[TM_B]);
    return (TmNeeded){size, fmax(tm_cases_needed(difference, size), pairing->paired + 1),
                      tm_trials_needed(difference, size, tm_moments_mean(&trials), trial_variance)};
}

const char **tm_paired_suites(TmArena *arena, const TmPairing *pairing) {
    const char **suites = tm_arena_new0(arena, const char *, pairing->paired + 1);
    for (guint i = 0, count = 0; i < pairing->paired; i++) {
        const char *suite = pairing->pairs[i].eval_case->suite;
        if (!count || !g_str_equal(suites[count - 1], suite ? suite : ""))
            suites[count++] = suite ? suite : "";
    }
    return suites;
}

guint tm_shared_runs(const TmPairing *pairing) {
    guint shared = 0;
    for (const TmPair *pair = pairing->pairs; pair < pairing->pairs + pairing->paired; pair++) {
        TmRunList a = pair->sides[TM_A].trials, b = pair->sides[TM_B].trials;
        for (guint i = 0, j = 0; i < a.count && j < b.count;) {
            gint64 key_a = a.runs[i]->key, key_b = b.runs[j]->key;
            shared += key_a == key_b && key_a != TM_UNKNOWN;
            i += key_a <= key_b;
            j += key_b <= key_a;
        }
    }
    return shared;
}
