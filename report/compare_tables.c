#include "report/compare_tables.h"

#include "report/compare_details.h"
#include "stats/groups.h"

static const TmColumn summary_columns[] = {
    {"a", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
    {"b", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
    {"verdict", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
    {"cases", NULL, TM_STYLE_NUMBER, 0},
    {"both_pass", "both pass", TM_STYLE_NUMBER, 0},
    {"both_fail", "both fail", TM_STYLE_NUMBER, 0},
    {"both_mixed", "equally mixed", TM_STYLE_NUMBER, 0},
    {"b_wins", "B wins", TM_STYLE_NUMBER, 0},
    {"b_regressions", "B regressions", TM_STYLE_NUMBER, 0},
    {"a_rate", NULL, TM_STYLE_RATE, TM_FOR_SCRIPTS},
    {"b_rate", NULL, TM_STYLE_RATE, TM_FOR_SCRIPTS},
    {"delta", NULL, TM_STYLE_POINTS, TM_FOR_SCRIPTS},
    {"low", NULL, TM_STYLE_POINTS, TM_FOR_SCRIPTS},
    {"high", NULL, TM_STYLE_POINTS, TM_FOR_SCRIPTS},
    {"p_value", NULL, TM_STYLE_P_VALUE, TM_FOR_SCRIPTS},
    {"detectable", NULL, TM_STYLE_RATE, TM_FOR_SCRIPTS},
    {"needed_for", NULL, TM_STYLE_RATE, TM_FOR_SCRIPTS},
    {"cases_needed", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
    {"trials_needed", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
    {"only_a", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
    {"only_b", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
    {"changed", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
    {"no_verdict", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
    {"delta_if_invalid_fail", NULL, TM_STYLE_POINTS, TM_FOR_SCRIPTS},
    {"p_value_if_invalid_fail", NULL, TM_STYLE_P_VALUE, TM_FOR_SCRIPTS},
    {"verdict_if_invalid_fail", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
    {0}};

static const char *why_nothing_pairs(TmArena *arena, const TmPairing *pairing) {
    if (pairing->kinds[TM_PAIR_NO_VERDICT])
        return "no case has a verdict on both sides. Import the verdicts, or rerun what was invalid";
    if (pairing->kinds[TM_PAIR_CHANGED])
        return "every shared case has changed between the sides. Run A on the new versions";
    const char *const *of_a = tm_distinct_values(arena, pairing->runs[TM_A], "suite");
    const char *const *of_b = tm_distinct_values(arena, pairing->runs[TM_B], "suite");
    if (g_strv_equal(of_a, of_b))
        return "the sides have no case in common. Run both on the same cases";
    return "the sides ran different suites, whose cases are never paired. If they are one suite, "
           "give it one name with `tracemine relabel`";
}

static const char *headline_of(TmArena *arena, const TmComparison *comparison) {
    static const char *const openings[] = {[TM_CANNOT_TELL] = "Cannot tell yet: B",
                                           [TM_BETTER] = "B is better: it",
                                           [TM_WORSE] = "B is worse: it"};
    const TmPairing *pairing = comparison->pairing;
    const TmDifference *difference = &pairing->difference;
    if (!pairing->paired)
        return tm_arena_printf(arena, "Cannot tell yet: %s.", why_nothing_pairs(arena, pairing));
    return tm_arena_printf(arena, "%s passes %s and A %s, a difference of %s.",
                           openings[difference->conclusion],
                           tm_format(arena, TM_STYLE_RATE, pairing->rates[TM_B]),
                           tm_format(arena, TM_STYLE_RATE, pairing->rates[TM_A]),
                           tm_format(arena, TM_STYLE_POINTS, difference->delta));
}

static void say_certainty(TmResult *result, const TmDifference *difference) {
    TmArena *arena = result->arena;
    tm_result_say(result, TM_PART_SENTENCE, "95%% interval %s, %s. %s.",
                  tm_format_interval(arena, TM_STYLE_POINTS, difference->low, difference->high),
                  tm_format_p_value(arena, difference->p_value),
                  isnan(difference->detectable)
                      ? "Under six cases can prove nothing"
                      : tm_arena_printf(arena, "This data can detect %.1f pts",
                                        100 * difference->detectable));
}

static void say_needed(TmResult *result, TmNeeded needed) {
    TmArena *arena = result->arena;
    tm_result_say(result, TM_PART_SENTENCE, "Settling %.1f pts takes about %s%s.",
                  100 * needed.size, tm_format_count(arena, (gint64)needed.cases, "case"),
                  isnan(needed.trials)
                      ? ""
                      : tm_arena_printf(arena, ", or %s of each of these",
                                        tm_format_count(arena, (gint64)needed.trials, "trial")));
}

static gboolean has_invalid_runs(const TmPairing *pairing) {
    for (int side = 0; side < TM_SIDES; side++)
        for (guint i = 0; i < pairing->runs[side].count; i++)
            if (pairing->runs[side].runs[i]->outcome == TM_OUTCOME_INVALID) return TRUE;
    return FALSE;
}

static void say_with_invalid(TmResult *result, const TmDifference *usual,
                             const TmDifference *strict) {
    static const char *const answers[] = {[TM_CANNOT_TELL] = "one cannot tell",
                                          [TM_BETTER] = "B is better",
                                          [TM_WORSE] = "B is worse"};
    const char *figures = tm_arena_printf(result->arena, "%s, %s",
                                          tm_format(result->arena, TM_STYLE_POINTS, strict->delta),
                                          tm_format_p_value(result->arena, strict->p_value));
    if (usual->conclusion == strict->conclusion)
        tm_result_say(result, TM_PART_SENTENCE,
                      "The answer holds if invalid runs count as failures (%s).", figures);
    else
        tm_result_say(result, TM_PART_SENTENCE,
                      "Warning: if invalid runs count as failures, %s (%s). Rerun them.",
                      answers[strict->conclusion], figures);
}

static void add_summary(TmResult *result, const TmComparison *comparison, TmNeeded needed,
                        const TmDifference *strict) {
    const TmPairing *pairing = comparison->pairing;
    TmTable *table = tm_result_add_table(result, "summary", NULL, summary_columns);
    tm_table_add_row(table);
    tm_table_put_text(table, "a", comparison->names[TM_A]);
    tm_table_put_text(table, "b", comparison->names[TM_B]);
    tm_table_put_text(table, "verdict", tm_conclusion_names[pairing->difference.conclusion]);
    tm_table_put_integer(table, "b_wins", pairing->kinds[TM_PAIR_WIN]);
    tm_table_put_integer(table, "b_regressions", pairing->kinds[TM_PAIR_REGRESSION]);
    for (TmPairKind kind = TM_PAIR_BOTH_MIXED; kind < TM_PAIR_KINDS; kind++)
        tm_table_put_integer(table, tm_pair_kind_names[kind], pairing->kinds[kind]);
    tm_put_difference(table, pairing->rates, &pairing->difference);
    tm_table_put_real(table, "detectable", pairing->difference.detectable);
    tm_table_put_real(table, "needed_for", needed.size);
    if (!isnan(needed.cases)) tm_table_put_integer(table, "cases_needed", (gint64)needed.cases);
    if (!isnan(needed.trials)) tm_table_put_integer(table, "trials_needed", (gint64)needed.trials);
    tm_table_put_real(table, "delta_if_invalid_fail", strict->delta);
    tm_table_put_real(table, "p_value_if_invalid_fail", strict->p_value);
    tm_table_put_text(table, "verdict_if_invalid_fail", tm_conclusion_names[strict->conclusion]);
}

void tm_add_comparison(TmResult *result, const TmComparison *comparison, gint64 limit,
                       gboolean brief) {
    const TmPairing *pairing = comparison->pairing;
    gboolean open = pairing->difference.conclusion == TM_CANNOT_TELL;
    gboolean any_invalid = has_invalid_runs(pairing);
    TmNeeded needed = open ? tm_needed(pairing) : (TmNeeded){NAN, NAN, NAN};
    TmDifference strict = any_invalid ? tm_difference_with_invalid(pairing) : pairing->difference;

    tm_result_say(result, TM_PART_HEADLINE, "%s", headline_of(result->arena, comparison));
    if (pairing->paired) say_certainty(result, &pairing->difference);
    if (pairing->paired && open) say_needed(result, needed);
    if (any_invalid && strict.cases) say_with_invalid(result, &pairing->difference, &strict);
    tm_say_caveats(result, comparison);
    tm_say_sides(result, comparison);
    add_summary(result, comparison, needed, &strict);
    tm_add_changes(result, pairing, brief);
    tm_add_cases(result, pairing, limit, brief);
    tm_add_slices(result, pairing, limit, brief);
    tm_add_score_changes(result, pairing);
    tm_add_left_out(result, pairing, limit, brief);
    tm_add_differences(result, comparison, brief);
}
