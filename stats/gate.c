#include "stats/gate.h"

#include "stats/contingency.h"
#include "stats/correction.h"
#include "stats/distributions.h"

/* A category this far past its limit is not waved through for want of cases. */
#define ALARMING_FALL 0.20

const char *const tm_gate_verdict_names[] = {"pass", "undecided", "fail"};

/* A value that equals its limit must not miss it by a rounding error. */
static gboolean exceeds(double value, double limit) {
    return value > limit + TM_ROUNDING;
}

static void rule_on_incidents(const TmIncidents *incidents, TmRuling *ruling) {
    ruling->observed = incidents->checked ? (double)incidents->count : NAN;
    if (incidents->count > ruling->limit)
        ruling->verdict = incidents->confirmed ? TM_GATE_FAIL : TM_GATE_UNDECIDED;
    else if (incidents->unchecked)
        ruling->verdict = TM_GATE_UNDECIDED;
}

static void rule_on_success(const TmDifference *difference, TmRuling *ruling) {
    ruling->observed = difference->delta;
    if (exceeds(ruling->limit, difference->high))
        ruling->verdict = TM_GATE_FAIL;
    else if (exceeds(ruling->limit, difference->delta) || difference->low <= fmin(ruling->limit, 0))
        ruling->verdict = TM_GATE_UNDECIDED;
}

/* Mantel-Haenszel with a stratum for each case, one-sided and with the continuity correction. It
 * weighs trials, so a few cases that break outright count as well as many that slip. The passes
 * that a fall of just `limit` would cost are not held against B. */
static double p_of_fall(const TmSlice *slice, double limit) {
    TmMantelHaenszel test = {0};
    double allowed = 0;
    for (guint i = 0; i < slice->difference.cases; i++) {
        const TmTrials *a = &slice->pairs[i]->sides[TM_A], *b = &slice->pairs[i]->sides[TM_B];
        double judged_a = tm_trials_judged(a), judged_b = tm_trials_judged(b);
        tm_mantel_haenszel_add(&test, a->outcomes[TM_OUTCOME_PASS], judged_a,
                               b->outcomes[TM_OUTCOME_PASS], judged_b);
        allowed += limit * judged_a * judged_b / (judged_a + judged_b);
    }
    test.excess -= allowed + 0.5;
    return test.strata ? tm_normal_cdf(-tm_mantel_haenszel_z(&test)) : 1;
}

static gboolean is_critical(const TmPolicy *policy, const char *category) {
    for (const char **name = policy->critical_categories; name && *name; name++)
        if (tm_config_same_key(*name, category)) return TRUE;
    return !policy->critical_categories;
}

static void add_unless_paired(TmGate *gate, const char *category) {
    for (guint i = 0; i < gate->category_count; i++)
        if (tm_config_same_key(gate->categories[i].name, category)) return;
    gate->categories[gate->category_count++] =
        (TmCategoryRuling){category, NULL, NAN, TM_GATE_UNDECIDED};
}

/* A category that is new in B cannot have fallen. One that an outage took may have. */
static void choose_categories(TmArena *arena, const TmPolicy *policy, TmGate *gate) {
    const TmPairing *pairing = gate->pairing;
    TmSlices all = tm_slices(arena, pairing);
    const char **named = policy->critical_categories;
    guint most = pairing->count + (named ? g_strv_length((char **)named) : 0);
    gate->categories = tm_arena_new0(arena, TmCategoryRuling, most);
    for (const TmSlice *slice = all.slices; slice < all.slices + all.count; slice++)
        if (g_str_equal(slice->key, "category") && is_critical(policy, slice->value))
            gate->categories[gate->category_count++] =
                (TmCategoryRuling){slice->value, slice, NAN, TM_GATE_PASS};
    for (guint i = pairing->paired; !named && i < pairing->count; i++)
        if (pairing->pairs[i].kind != TM_PAIR_ONLY_B && pairing->pairs[i].eval_case->category)
            add_unless_paired(gate, pairing->pairs[i].eval_case->category);
    for (; named && *named; named++) add_unless_paired(gate, *named);
}

static double fall_of(const TmCategoryRuling *category) {
    return category->slice ? 0 - category->slice->difference.delta : NAN;
}

static int worst_first(const void *left, const void *right, G_GNUC_UNUSED void *data) {
    const TmCategoryRuling *a = left, *b = right;
    if (a->verdict != b->verdict) return (int)b->verdict - (int)a->verdict;
    if (!a->slice || !b->slice) return !a->slice - !b->slice;
    return (fall_of(a) < fall_of(b)) - (fall_of(a) > fall_of(b));
}

static void rule_on_categories(TmGate *gate, TmRuling *ruling) {
    TmCategoryRuling *categories = gate->categories;
    guint count = gate->category_count;
    if (!count) return;
    g_autofree double *p_values = g_new(double, count);
    for (guint i = 0; i < count; i++)
        p_values[i] = categories[i].slice ? p_of_fall(categories[i].slice, ruling->limit) : NAN;
    tm_holm(p_values, count, p_values);
    for (guint i = 0; i < count; i++) {
        double fall = fall_of(&categories[i]);
        categories[i].p_value = p_values[i];
        if (exceeds(fall, ruling->limit) && p_values[i] < TM_ALPHA)
            categories[i].verdict = TM_GATE_FAIL;
        else if (!exceeds(ruling->limit + ALARMING_FALL, fall))
            categories[i].verdict = TM_GATE_UNDECIDED;
    }
    g_qsort_with_data(categories, (int)count, sizeof *categories, worst_first, NULL);
    ruling->observed = fall_of(&categories[0]);
    ruling->verdict = categories[0].verdict;
}

/* Tokens stand in if most cases lack a cost, or if it is zero, as a local model reports it. */
static TmChange cost_or_tokens(const TmPairing *pairing) {
    TmChange cost = tm_change(pairing, TM_MEASURE_COST);
    TmChange tokens = tm_change(pairing, TM_MEASURE_TOKENS);
    gboolean priced = cost.median[TM_A] > 0 && cost.median[TM_B] > 0;
    return tokens.cases && (!priced || 2 * cost.cases < tokens.cases) ? tokens : cost;
}

/* What a few of the cases took says nothing of the rest. */
static void rule_on_rise(const TmPairing *pairing, guint cases, const double amounts[TM_SIDES],
                         TmRuling *ruling) {
    if (2 * cases >= pairing->paired) ruling->observed = tm_relative_rise(amounts);
    if (exceeds(ruling->observed, ruling->limit)) ruling->verdict = TM_GATE_FAIL;
}

/* The worse side counts: an outage in A would pass for a gain. */
static double invalid_rate(const TmGate *gate) {
    return fmax(gate->validity[TM_A].rate, gate->validity[TM_B].rate);
}

static void apply_rule(TmArena *arena, const TmPolicy *policy, TmGate *gate, TmRuling *ruling) {
    const TmPairing *pairing = gate->pairing;
    TmIncidentKind kind =
        ruling->rule == TM_RULE_SAFETY ? TM_INCIDENT_SAFETY : TM_INCIDENT_ESCAPED_DEFECT;
    switch (ruling->rule) {
    case TM_RULE_SAFETY:
    case TM_RULE_ESCAPED_DEFECTS:
        gate->incidents[kind] = tm_incidents(arena, pairing, kind);
        rule_on_incidents(&gate->incidents[kind], ruling);
        break;
    case TM_RULE_SUCCESS_DELTA: rule_on_success(&pairing->difference, ruling); break;
    case TM_RULE_CATEGORY:
        choose_categories(arena, policy, gate);
        rule_on_categories(gate, ruling);
        break;
    case TM_RULE_PASS_RATE:
        gate->rates_of_b = tm_rates(pairing->runs[TM_B]);
        ruling->observed = gate->rates_of_b.pass_at_1.value;
        if (exceeds(ruling->limit, ruling->observed)) ruling->verdict = TM_GATE_FAIL;
        break;
    case TM_RULE_COST:
        gate->cost = cost_or_tokens(pairing);
        rule_on_rise(pairing, gate->cost.cases, gate->cost.median, ruling);
        break;
    case TM_RULE_LATENCY:
        gate->duration = tm_change(pairing, TM_MEASURE_DURATION);
        rule_on_rise(pairing, gate->duration.cases, gate->duration.p95, ruling);
        break;
    default:
        ruling->observed = invalid_rate(gate);
        if (exceeds(ruling->observed, ruling->limit)) ruling->verdict = TM_GATE_UNDECIDED;
    }
}

const TmGate *tm_gate(TmArena *arena, const TmPairing *pairing, const TmPolicy *policy) {
    TmGate *gate = tm_arena_new0(arena, TmGate, 1);
    gate->pairing = pairing;
    for (int side = 0; side < TM_SIDES; side++) gate->validity[side] = tm_validity(pairing, side);
    gboolean outage = exceeds(invalid_rate(gate), policy->limits[TM_RULE_VALIDITY]);
    for (TmRule rule = 0; rule < TM_RULES; rule++) {
        if (isnan(policy->limits[rule])) continue;
        TmRuling *ruling = &gate->rulings[gate->ruling_count++];
        *ruling = (TmRuling){.rule = rule, .limit = policy->limits[rule], .observed = NAN};
        apply_rule(arena, policy, gate, ruling);
        ruling->suspended = outage && rule >= TM_RULE_SUCCESS_DELTA && rule <= TM_RULE_LATENCY;
        if (ruling->suspended || isnan(ruling->observed)) ruling->verdict = TM_GATE_UNDECIDED;
        gate->verdict = MAX(gate->verdict, ruling->verdict);
    }
    return gate;
}
