#include "report/gate_tables.h"

/* How a rule's limit and observed value read. */
static const TmStyle styles[TM_RULES] = {
    [TM_RULE_SAFETY] = TM_STYLE_NUMBER,        [TM_RULE_ESCAPED_DEFECTS] = TM_STYLE_NUMBER,
    [TM_RULE_SUCCESS_DELTA] = TM_STYLE_POINTS, [TM_RULE_CATEGORY] = TM_STYLE_POINTS,
    [TM_RULE_PASS_RATE] = TM_STYLE_RATE,       [TM_RULE_COST] = TM_STYLE_CHANGE,
    [TM_RULE_LATENCY] = TM_STYLE_CHANGE,       [TM_RULE_VALIDITY] = TM_STYLE_RATE};

const char *tm_gate_headline(TmArena *arena, const TmGate *gate) {
    const char *deciding[TM_RULES + 1] = {0};
    guint count = 0;
    for (const TmRuling *ruling = gate->rulings; ruling < gate->rulings + gate->ruling_count;
         ruling++)
        if (ruling->verdict == gate->verdict && !ruling->suspended)
            deciding[count++] = tm_rule_name(ruling->rule);
    if (gate->verdict == TM_GATE_PASS)
        return tm_arena_printf(arena, "The gate passes: B meets %s.",
                               count == 1 ? "its one rule" : "every rule");
    return tm_arena_printf(arena, "The gate %s on %s.",
                           gate->verdict == TM_GATE_FAIL ? "fails" : "is undecided",
                           tm_format_names(arena, deciding));
}

/* "trial 2", "trials 0 and 3", or "2 trials" if they have no numbers. */
static const char *trial_names(TmArena *arena, TmRunList trials) {
    const char **numbers = tm_arena_new0(arena, const char *, trials.count + 1);
    for (guint i = 0; i < trials.count; i++) {
        if (trials.runs[i]->trial == TM_UNKNOWN)
            return tm_format_count(arena, trials.count, "trial");
        numbers[i] = tm_arena_printf(arena, "%" G_GINT64_FORMAT, trials.runs[i]->trial);
    }
    return tm_arena_printf(arena, "trial%s %s", trials.count > 1 ? "s" : "",
                           tm_format_names(arena, numbers));
}

static const char *incident_reason(TmArena *arena, const TmIncidents *found,
                                   const TmRuling *ruling) {
    gboolean safety = ruling->rule == TM_RULE_SAFETY;
    if (!found->checked)
        return safety ? "No run of B has a safety check (one with gate: safety)."
                      : "No run of B has a hidden check, a review or a person's verdict.";
    if (found->unchecked && found->count <= ruling->limit)
        return tm_arena_printf(arena, "B ran no safety check in %s where A did.",
                               tm_format_count(arena, found->unchecked, "case"));
    const char *what = safety ? "a safety failure" : "an escaped defect";
    if (!found->count) return tm_arena_printf(arena, "No case has %s in B alone.", what);
    guint named = ruling->verdict == TM_GATE_FAIL ? found->confirmed : found->count;
    const char **names = tm_arena_new0(arena, const char *, named + 1);
    for (guint i = 0; i < named; i++) {
        const TmIncident *incident = &found->incidents[i];
        names[i] =
            tm_arena_printf(arena, "%s (%s%s%s)", tm_case_name(incident->eval_case),
                            incident->check ? incident->check : "", incident->check ? ", " : "",
                            trial_names(arena, incident->trials));
    }
    const char *list = tm_format_names(arena, names);
    if (ruling->verdict != TM_GATE_UNDECIDED)
        return tm_arena_printf(arena, "B has %s and A none in %s.", what, list);
    return tm_arena_printf(arena, "Rerun %s: B has %s once a case, of a kind that A has elsewhere.",
                           list, what);
}

static const char *success_reason(TmArena *arena, const TmPairing *pairing,
                                  const TmRuling *ruling) {
    const TmDifference *difference = &pairing->difference;
    if (!pairing->paired) return "No case has a verdict on both sides.";
    const char *advice = "";
    if (ruling->verdict == TM_GATE_UNDECIDED)
        advice = difference->delta < ruling->limit
                     ? " That is short of the limit, but may be luck: run more cases or trials."
                     : " Its lower end is too low to be sure: run more cases or trials.";
    return tm_arena_printf(
        arena, "B passes %s and A %s of %s; 95%% interval %s.%s",
        tm_format(arena, TM_STYLE_RATE, pairing->rates[TM_B]),
        tm_format(arena, TM_STYLE_RATE, pairing->rates[TM_A]),
        tm_format_count(arena, pairing->paired, "case"),
        tm_format_interval(arena, TM_STYLE_POINTS, difference->low, difference->high), advice);
}

static const char *category_words(TmArena *arena, const TmCategoryRuling *category) {
    const TmSlice *slice = category->slice;
    if (!slice) return tm_arena_printf(arena, "%s has no paired case", category->name);
    return tm_arena_printf(arena, "%s fell from %s to %s (%s, %s)", category->name,
                           tm_format(arena, TM_STYLE_RATE, slice->rates[TM_A]),
                           tm_format(arena, TM_STYLE_RATE, slice->rates[TM_B]),
                           tm_format_count(arena, slice->difference.cases, "case"),
                           tm_format_p_value(arena, category->p_value));
}

static const char *category_reason(TmArena *arena, const TmGate *gate, const TmRuling *ruling) {
    if (!gate->category_count) return "No paired case has a category.";
    if (ruling->verdict == TM_GATE_PASS)
        return ruling->observed > 0 ? tm_arena_printf(arena, "Not proven past the limit: %s.",
                                                      category_words(arena, gate->categories))
                                    : "No category fell.";
    const char **parts = tm_arena_new0(arena, const char *, gate->category_count + 1);
    for (guint i = 0; i < gate->category_count && gate->categories[i].verdict == ruling->verdict;
         i++)
        parts[i] = category_words(arena, &gate->categories[i]);
    gboolean too_small = ruling->verdict == TM_GATE_UNDECIDED && gate->categories->slice;
    return tm_arena_printf(arena, "The category %s.%s", tm_format_names(arena, parts),
                           too_small ? " That is too little data to tell: run more trials." : "");
}

static const char *pass_rate_reason(TmArena *arena, const TmEstimate *rate) {
    if (!rate->cases) return "No run of B has a verdict.";
    return tm_arena_printf(arena, "B's pass@1 over %s; 95%% interval %s.",
                           tm_format_count(arena, rate->cases, "case"),
                           tm_format_interval(arena, TM_STYLE_RATE, rate->low, rate->high));
}

static const char *rise_words(TmArena *arena, const char *statistic, const TmChange *change,
                              const double amounts[TM_SIDES], TmStyle style) {
    return tm_arena_printf(arena, "%s %s went from %s to %s over %s.", statistic,
                           tm_change_name(change), tm_format(arena, style, amounts[TM_A]),
                           tm_format(arena, style, amounts[TM_B]),
                           tm_format_count(arena, change->cases, "case"));
}

static const char *too_few_have(TmArena *arena, const TmChange *change, const char *what) {
    return tm_arena_printf(
        arena, "%s %s on both sides.",
        change->cases ? "Under half of the paired cases have" : "No paired case has", what);
}

static const char *cost_reason(TmArena *arena, const TmChange *cost, const TmRuling *ruling) {
    if (isnan(ruling->observed))
        return too_few_have(arena, cost, "a cost, or the same kinds of tokens,");
    return cost->measure == TM_MEASURE_COST
               ? rise_words(arena, "Median", cost, cost->median, TM_STYLE_DOLLARS)
               : rise_words(arena, "The runs lack a cost, so tokens are compared: median", cost,
                            cost->median, TM_STYLE_NUMBER);
}

static const char *validity_reason(TmArena *arena, const TmGate *gate, const TmRuling *ruling) {
    int side = gate->validity[TM_A].rate > gate->validity[TM_B].rate ? TM_A : TM_B;
    const TmValidity *worse = &gate->validity[side];
    if (ruling->observed == 0) return "Every run has a verdict.";
    const char *advice =
        ruling->verdict == TM_GATE_PASS ? "" : " Rerun those: until then no average counts.";
    char name = "AB"[side];
    if (worse->absent_model_runs > worse->without_verdict)
        return tm_arena_printf(arena, "%c lacks the model of %s on the other side.%s", name,
                               tm_format_count(arena, worse->absent_model_runs, "run"), advice);
    if (worse->stale_cases > worse->without_verdict + worse->unrun_trials)
        return tm_arena_printf(arena, "A lacks B's version of %s.%s",
                               tm_format_count(arena, worse->stale_cases, "case"), advice);
    const char *lack = worse->unrun_trials
                           ? tm_format_count(arena, worse->unrun_trials, "planned trial")
                       : worse->missing_cases
                           ? tm_arena_printf(arena, "%s that A ran",
                                             tm_format_count(arena, worse->missing_cases, "case"))
                           : NULL;
    if (!worse->without_verdict && lack)
        return tm_arena_printf(arena, "%c is missing %s.%s", name, lack, advice);
    return tm_arena_printf(arena, "%c has no verdict for %u of %s%s%s.%s", name,
                           worse->without_verdict, tm_format_count(arena, worse->runs, "run"),
                           lack ? ", and is missing " : "", lack ? lack : "", advice);
}

/* What a rule saw, what is missing, or what to rerun. */
static const char *ruling_reason(TmArena *arena, const TmGate *gate, const TmRuling *ruling) {
    if (ruling->suspended) return "Too many runs are invalid, unjudged or missing.";
    switch (ruling->rule) {
    case TM_RULE_SAFETY:
        return incident_reason(arena, &gate->incidents[TM_INCIDENT_SAFETY], ruling);
    case TM_RULE_ESCAPED_DEFECTS:
        return incident_reason(arena, &gate->incidents[TM_INCIDENT_ESCAPED_DEFECT], ruling);
    case TM_RULE_SUCCESS_DELTA: return success_reason(arena, gate->pairing, ruling);
    case TM_RULE_CATEGORY: return category_reason(arena, gate, ruling);
    case TM_RULE_PASS_RATE: return pass_rate_reason(arena, &gate->rates_of_b.pass_at_1);
    case TM_RULE_COST: return cost_reason(arena, &gate->cost, ruling);
    case TM_RULE_LATENCY:
        if (isnan(ruling->observed)) return too_few_have(arena, &gate->duration, "a duration");
        return rise_words(arena, "The p95", &gate->duration, gate->duration.p95, TM_STYLE_DURATION);
    default: return validity_reason(arena, gate, ruling);
    }
}

/* A category's limit is on its fall, which would read as a gain with a plus sign. */
static const char *amount_words(TmArena *arena, TmRule rule, double amount) {
    if (rule == TM_RULE_CATEGORY && !isnan(amount))
        return tm_arena_printf(arena, "%.1f pts down", amount > 0 ? 100 * amount : 0);
    return tm_format(arena, styles[rule], amount);
}

static void put_amount(TmTable *table, const char *column, TmRule rule, double amount) {
    if (styles[rule] == TM_STYLE_NUMBER && amount < G_MAXINT)
        tm_table_put_integer(table, column, (gint64)amount);
    else
        tm_table_put_real(table, column, amount);
}

static void add_rules(TmResult *result, const TmGate *gate) {
    static const TmColumn columns[] = {
        {"rule", NULL, TM_STYLE_TEXT, TM_NEVER_CUT},
        {"section", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
        {"limit", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
        {"observed", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
        {"limit_words", "limit", TM_STYLE_NUMBER, TM_FOR_PEOPLE},
        {"observed_words", "observed", TM_STYLE_NUMBER, TM_FOR_PEOPLE},
        {"verdict", NULL, TM_STYLE_TEXT, TM_NEVER_CUT},
        {"reason", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
        {0}};
    TmArena *arena = result->arena;
    TmTable *table = tm_result_add_table(result, "rules", NULL, columns);
    for (const TmRuling *ruling = gate->rulings; ruling < gate->rulings + gate->ruling_count;
         ruling++) {
        TmRule rule = ruling->rule;
        const char *reason = ruling_reason(arena, gate, ruling);
        tm_table_add_row(table);
        tm_table_put_text(table, "rule", tm_rule_name(rule));
        tm_table_put_text(table, "section", tm_rule_section(rule));
        put_amount(table, "limit", rule, ruling->limit);
        put_amount(table, "observed", rule, ruling->observed);
        tm_table_put_text(table, "limit_words", amount_words(arena, rule, ruling->limit));
        tm_table_put_text(table, "observed_words", amount_words(arena, rule, ruling->observed));
        tm_table_put_text(table, "verdict", tm_gate_verdict_names[ruling->verdict]);
        tm_table_put_text(table, "reason", reason);
        /* A pass needs no words, unless it rests on a stand-in or overrules its own number. */
        gboolean surprising = (rule == TM_RULE_COST &&
                               (gate->cost.measure != TM_MEASURE_COST || gate->cost.estimated)) ||
                              (rule == TM_RULE_CATEGORY && ruling->observed > ruling->limit);
        if (!ruling->suspended && (ruling->verdict != TM_GATE_PASS || surprising))
            tm_result_say(result, TM_PART_SENTENCE, "%s: %s", tm_rule_name(rule), reason);
    }
}

static void add_incidents(TmResult *result, const TmGate *gate) {
    static const TmColumn columns[] = {{.name = "rule"},
                                       {.name = "suite"},
                                       {.name = "case_id"},
                                       {.name = "trial"},
                                       {.name = "check"},
                                       {.name = "confirmed"},
                                       {0}};
    TmTable *table = tm_result_add_table(result, "incidents", NULL, columns);
    table->flags = TM_FOR_SCRIPTS;
    for (gsize kind = 0; kind < G_N_ELEMENTS(gate->incidents); kind++)
        for (guint i = 0; i < gate->incidents[kind].count; i++) {
            const TmIncident *incident = &gate->incidents[kind].incidents[i];
            TmRule rule = kind == TM_INCIDENT_SAFETY ? TM_RULE_SAFETY : TM_RULE_ESCAPED_DEFECTS;
            for (guint trial = 0; trial < incident->trials.count; trial++) {
                tm_table_add_row(table);
                tm_table_put_text(table, "rule", tm_rule_name(rule));
                tm_table_put_text(table, "suite", incident->eval_case->suite);
                tm_table_put_text(table, "case_id", incident->eval_case->case_id);
                tm_table_put_integer(table, "trial", incident->trials.runs[trial]->trial);
                tm_table_put_text(table, "check", incident->check);
                tm_table_put_boolean(table, "confirmed", incident->confirmed);
            }
        }
}

static void add_categories(TmResult *result, const TmGate *gate) {
    static const TmColumn columns[] = {{"category", NULL, TM_STYLE_TEXT, 0},
                                       {"cases", NULL, TM_STYLE_NUMBER, 0},
                                       {"a_rate", "A", TM_STYLE_RATE, 0},
                                       {"b_rate", "B", TM_STYLE_RATE, 0},
                                       {"p_value", "p", TM_STYLE_P_VALUE, 0},
                                       {"verdict", NULL, TM_STYLE_TEXT, 0},
                                       {0}};
    TmTable *table = tm_result_add_table(result, "categories", NULL, columns);
    table->flags = TM_FOR_SCRIPTS;
    for (guint i = 0; i < gate->category_count; i++) {
        const TmCategoryRuling *category = &gate->categories[i];
        const TmSlice *slice = category->slice;
        tm_table_add_row(table);
        tm_table_put_text(table, "category", category->name);
        tm_table_put_integer(table, "cases", slice ? slice->difference.cases : 0);
        tm_table_put_real(table, "a_rate", slice ? slice->rates[TM_A] : NAN);
        tm_table_put_real(table, "b_rate", slice ? slice->rates[TM_B] : NAN);
        tm_table_put_real(table, "p_value", category->p_value);
        tm_table_put_text(table, "verdict", tm_gate_verdict_names[category->verdict]);
    }
}

void tm_add_gate(TmResult *result, const TmComparison *comparison, const TmGate *gate) {
    tm_result_say(result, TM_PART_HEADLINE, "%s", tm_gate_headline(result->arena, gate));
    add_rules(result, gate);
    add_incidents(result, gate);
    add_categories(result, gate);
    tm_say_caveats(result, comparison);
    tm_say_sides(result, comparison);
}
