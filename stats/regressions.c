/* Five trials against five give no p-value below 1/252, which Benjamini-Hochberg over 300 cases
 * would hardly ever accept. But most cases could not reach a small p-value however their trials had
 * fallen, and so cannot be false discoveries. Heyse's form of the procedure uses that: at each
 * threshold, it divides the number of cases expected there by chance by the number found. */
#include "stats/regressions.h"

#include "stats/distributions.h"

/* Larger p-values are no discoveries, and leaving them out saves most of the sorting. */
#define LARGEST_OF_INTEREST 0.25
#define SAME_P_VALUE 1e-9

/* One way in which a case's passes could have been shared between the sides. */
typedef struct {
    double p_value, chance;
    guint pair; /* the case's place if this is what happened, else G_MAXUINT */
} Sharing;

/* Returns the case's p-value. */
static double add_sharings(const TmPair *pair, guint place, GArray *sharings, double *by_chance) {
    guint trials_a = tm_trials_judged(&pair->sides[TM_A]);
    guint trials_b = tm_trials_judged(&pair->sides[TM_B]);
    guint observed = pair->sides[TM_B].outcomes[TM_OUTCOME_PASS];
    guint passes = observed + pair->sides[TM_A].outcomes[TM_OUTCOME_PASS];
    if (passes == 0 || passes == trials_a + trials_b) return 1;
    guint fewest = passes > trials_a ? passes - trials_a : 0;
    double log_chance = tm_log_choose(trials_b, fewest) + tm_log_choose(trials_a, passes - fewest) -
                        tm_log_choose(trials_a + trials_b, passes);
    double tail = 0, p_value = 1;
    for (guint of_b = fewest; of_b <= MIN(passes, trials_b); of_b++) {
        double of_a = passes - of_b, chance = exp(log_chance);
        tail += chance;
        if ((double)of_b * trials_a < of_a * trials_b) *by_chance += chance;
        if (of_b == observed) p_value = fmin(tail, 1);
        Sharing sharing = {tail, chance, of_b == observed ? place : G_MAXUINT};
        if (tail <= LARGEST_OF_INTEREST) g_array_append_val(sharings, sharing);
        log_chance += log((trials_b - of_b) * of_a / ((of_b + 1.0) * (trials_a - of_a + 1)));
    }
    return p_value;
}

static int by_p_value(const void *left, const void *right) {
    const Sharing *a = left, *b = right;
    return (a->p_value > b->p_value) - (a->p_value < b->p_value);
}

TmRegressions tm_regressions(TmArena *arena, const TmPairing *pairing) {
    TmRegressions result = {.p_values = tm_arena_new0(arena, double, pairing->paired),
                            .q_values = tm_arena_new0(arena, double, pairing->paired)};
    g_autoptr(GArray) sharings = g_array_new(FALSE, FALSE, sizeof(Sharing));
    for (guint i = 0; i < pairing->paired; i++) {
        result.p_values[i] = add_sharings(&pairing->pairs[i], i, sharings, &result.by_chance);
        result.q_values[i] = 1;
    }
    g_array_sort(sharings, by_p_value);
    const Sharing *sorted = (const Sharing *)(void *)sharings->data;
    g_autofree double *false_share = g_new(double, sharings->len + 1);
    double expected = 0, found = 0, least = 1;
    for (guint i = 0; i < sharings->len; i++) {
        expected += sorted[i].chance;
        found += sorted[i].pair != G_MAXUINT;
        gboolean last_of_ties = i + 1 == sharings->len ||
                                sorted[i + 1].p_value > sorted[i].p_value * (1 + SAME_P_VALUE);
        false_share[i] = last_of_ties && found ? expected / found : 1;
    }
    for (guint i = sharings->len; i-- > 0;) {
        least = fmin(least, false_share[i]);
        if (sorted[i].pair == G_MAXUINT) continue;
        result.q_values[sorted[i].pair] = fmax(least, sorted[i].p_value);
        result.confirmed += result.q_values[sorted[i].pair] < TM_ALPHA;
    }
    return result;
}
