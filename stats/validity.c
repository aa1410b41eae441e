#include "stats/validity.h"

#include "stats/figures.h"
#include "stats/groups.h"

static guint unrun_trials_of(TmRunList runs) {
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    guint unrun = 0;
    for (guint i = 0; i < runs.count; i++) {
        TmTurnout *turnout = runs.runs[i]->cohort->turnout;
        if (turnout && g_hash_table_add(counted, turnout)) unrun += tm_unrun_trials(turnout);
    }
    return unrun;
}

/* A side lacks a model only in the cases that the other also ran with a shared one. Without that,
 * models are being compared, or the other's harness chooses a model for each case. */
static guint runs_of_absent_models(TmRunList own, TmRunList other) {
    g_autoptr(TmArena) arena = tm_arena_new();
    const char **models = tm_distinct_values(arena, tm_cohort_samples(arena, own), "model");
    guint total = 0;
    for (TmTrials each; tm_next_case(&other, &each);) {
        guint shared = 0, absent = 0;
        for (guint i = 0; i < each.trials.count; i++) {
            const char *model = each.trials.runs[i]->cohort->model;
            if (model) ++*(g_strv_contains(models, model) ? &shared : &absent);
        }
        if (shared) total += absent;
    }
    return total;
}

TmValidity tm_validity(const TmPairing *pairing, int side) {
    TmRunList runs = pairing->runs[side];
    TmRates rates = tm_rates(runs);
    TmValidity found = {.runs = runs.count,
                        .without_verdict = rates.outcomes[TM_OUTCOME_INVALID] +
                                           rates.outcomes[TM_OUTCOME_UNJUDGED],
                        .missing_cases = side == TM_B ? pairing->kinds[TM_PAIR_ONLY_A] : 0,
                        .stale_cases = side == TM_A ? pairing->kinds[TM_PAIR_CHANGED] : 0,
                        .unrun_trials = unrun_trials_of(runs),
                        .absent_model_runs = runs_of_absent_models(runs, pairing->runs[!side])};
    double trials = rates.cases ? (double)runs.count / rates.cases : 1;
    double missing =
        fmax(MAX(found.unrun_trials, found.absent_model_runs), found.missing_cases * trials);
    double useless = fmin(found.without_verdict + found.stale_cases * trials, runs.count);
    found.rate = runs.count || missing ? (useless + missing) / (runs.count + missing) : NAN;
    return found;
}
