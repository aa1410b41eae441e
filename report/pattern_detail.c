#include "report/pattern_detail.h"

#include "mine/behaviour.h"
#include "mine/evidence.h"
#include "report/coverage.h"

/* Each example is read from its run's events, so even "all" has an end. */
enum { MOST_EXAMPLES = 100 };

static const char *link_in_words(TmArena *arena, const TmMined *mined) {
    const char *excess = tm_excess_in_words(arena, mined);
    if (mined->ignored) return "It is ignored, so it is not tested or ranked.";
    if (tm_pattern_shown_by(&mined->pattern) == TM_SHOWN_BY_VERDICT)
        return "It comes with the outcome, so it has no link to test.";
    if (mined->link == TM_LINK_STRONG)
        return tm_arena_printf(
            arena,
            "The link is strong: failing trials meet it more than passing trials "
            "of the same case (q: %s). Excess failures: %s.",
            tm_format(arena, TM_STYLE_P_VALUE, mined->q_value), excess ? excess : "not known");
    if (mined->link == TM_LINK_WEAK)
        return "The link is weak: it goes with failure across cases, but those cases may just be "
               "hard. More trials of each would tell.";
    if (isnan(mined->excess_interval.high))
        return "No link to failure can be tested: too few of its cases have both outcomes.";
    return tm_arena_printf(arena, "No link to failure is shown: its excess failures are from %s.",
                           tm_excess_interval_in_words(arena, mined));
}

static void say_standing(TmResult *result, const TmMined *mined) {
    TmArena *arena = result->arena;
    tm_result_say(result, TM_PART_HEADLINE, "%s", mined->pattern.title);
    const char *trend = tm_trend_name(mined->trend);
    const char *which =
        mined->members ? tm_arena_printf(arena, "A family of %s",
                                         tm_format_count(arena, mined->members->len, "pattern"))
                       : tm_arena_printf(arena, "The %s %s",
                                         tm_pattern_kind_names[mined->pattern.kind], mined->id);
    tm_result_say(result, TM_PART_SENTENCE, "%s. Class: %s.%s", which,
                  tm_class_names[mined->pattern.class],
                  trend ? tm_arena_printf(arena, " Trend: %s.", trend) : "");
    tm_result_say(result, TM_PART_SENTENCE, "It is in %s of %s; %s failed, and %s went to waste.",
                  tm_format_count(arena, mined->runs, "run"),
                  tm_format_count(arena, mined->cases, "case"),
                  tm_format(arena, TM_STYLE_NUMBER, mined->outcomes[TM_OUTCOME_FAIL]),
                  tm_format_count(arena, mined->wasted_calls, "call"));
    tm_result_say(result, TM_PART_SENTENCE, "%s", link_in_words(arena, mined));
}

typedef struct {
    const TmCase *eval_case;
    guint runs[2], failed[2]; /* without the pattern, and with it */
} CaseTally;

static int by_failures_with_it(const void *left, const void *right) {
    const CaseTally *a = left, *b = right;
    if (a->failed[TRUE] != b->failed[TRUE]) return a->failed[TRUE] > b->failed[TRUE] ? -1 : 1;
    if (a->runs[TRUE] != b->runs[TRUE]) return a->runs[TRUE] > b->runs[TRUE] ? -1 : 1;
    return tm_compare_cases(a->eval_case, b->eval_case);
}

static void tally_cases(CaseTally *tallies, const TmRunSet *set, const TmMined *mined) {
    for (guint i = 0, next = 0; i < set->runs->len; i++) {
        const TmRun *run = tm_run_at(set, i);
        gboolean met = next < mined->meetings->len && tm_meeting_at(mined, next)->run == i;
        next += met;
        CaseTally *tally = &tallies[run->eval_case->number];
        tally->eval_case = run->eval_case;
        tally->runs[met]++;
        tally->failed[met] += run->outcome == TM_OUTCOME_FAIL;
    }
}

static void add_cases(TmResult *result, const CaseTally *tallies, guint count) {
    static const TmColumn columns[] = {{"suite", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
                                       {"case_id", "case", TM_STYLE_TEXT, 0},
                                       {"runs", "runs with it", TM_STYLE_NUMBER, 0},
                                       {"failed_runs", "failed with it", TM_STYLE_NUMBER, 0},
                                       {"other_runs", "runs without", TM_STYLE_NUMBER, 0},
                                       {"other_failed_runs", "failed without", TM_STYLE_NUMBER, 0},
                                       {0}};
    TmTable *table = tm_result_add_table(result, "cases", NULL, columns);
    for (const CaseTally *tally = tallies; tally < tallies + count; tally++) {
        tm_table_add_row(table);
        tm_table_put_text(table, "suite", tally->eval_case->suite);
        tm_table_put_text(table, "case_id", tally->eval_case->case_id);
        tm_table_put_integer(table, "runs", tally->runs[TRUE]);
        tm_table_put_integer(table, "failed_runs", tally->failed[TRUE]);
        tm_table_put_integer(table, "other_runs", tally->runs[FALSE]);
        tm_table_put_integer(table, "other_failed_runs", tally->failed[FALSE]);
    }
}

/* `history` has a count for each of the batches. */
static void tally_history(TmPeriodCount *history, TmPeriods *batches, const TmMined *mined,
                          TmArena *arena) {
    const TmPeriodCount *counts = tm_periods_tally(batches, mined, arena);
    for (guint i = 0; i < tm_periods_count(batches); i++) {
        if (counts[i].first &&
            (!history[i].first || counts[i].first->date_ms < history[i].first->date_ms))
            history[i].first = tm_copy_run(arena, counts[i].first);
        history[i].runs += counts[i].runs;
        history[i].met += counts[i].met;
    }
}

static void add_history(TmResult *result, const TmPeriodCount *counts, guint count, guint limit) {
    static const TmColumn columns[] = {{"batch", NULL, TM_STYLE_TEXT, 0},
                                       {"date_ms", "date", TM_STYLE_TIME, 0},
                                       {"runs", "runs with it", TM_STYLE_NUMBER, 0},
                                       {"all_runs", "of", TM_STYLE_NUMBER, 0},
                                       {"rate", NULL, TM_STYLE_RATE, 0},
                                       {0}};
    TmTable *table = tm_result_add_table(result, "history", NULL, columns);
    if (count == 1) table->flags = TM_FOR_SCRIPTS;
    for (guint i = count - MIN(count, limit); i < count; i++) {
        if (!counts[i].first) continue;
        tm_table_add_row(table);
        tm_table_put_text(table, "batch", counts[i].first->cohort->batch);
        tm_table_put_integer(table, "date_ms", counts[i].first->date_ms);
        tm_table_put_integer(table, "runs", counts[i].met);
        tm_table_put_integer(table, "all_runs", counts[i].runs);
        tm_table_put_real(table, "rate", tm_period_rate(&counts[i]));
    }
}

static void add_examples(TmResult *result, const GArray *examples) {
    static const TmColumn columns[] = {{"run_id", "run", TM_STYLE_TEXT, TM_NEVER_CUT},
                                       {"sequence", "#", TM_STYLE_PLAIN_NUMBER, 0},
                                       {"case_id", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
                                       {"outcome", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
                                       {"call", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
                                       {"quote", NULL, TM_STYLE_TEXT, TM_WRAPPED},
                                       {0}};
    TmTable *table = tm_result_add_table(result, "examples", NULL, columns);
    for (guint i = 0; i < examples->len; i++) {
        const TmExample *example = &g_array_index(examples, TmExample, i);
        tm_table_add_row(table);
        tm_table_put_text(table, "run_id", example->run_id);
        tm_table_put_integer(table, "sequence", example->sequence);
        tm_table_put_text(table, "case_id", example->run->eval_case->case_id);
        tm_table_put_text(table, "outcome", tm_outcome_names[example->run->outcome]);
        tm_table_put_text(table, "call", example->call);
        tm_table_put_text(table, "quote", example->quote);
    }
}

static gboolean tally_past(TmPeriodCount *history, TmRanking *past, const TmMined *mined,
                           TmArena *arena, GError **error) {
    for (guint part = 0; part < past->catalog->parts.count; part++) {
        if (!tm_ranking_turn(past, part, error)) return FALSE;
        tally_history(history, past->batches, mined, arena);
    }
    return TRUE;
}

gboolean tm_add_pattern_detail(TmResult *result, TmStore *store, TmRanking *ranking,
                               const TmMined *mined, guint limit, GError **error) {
    const TmRunSet *set = ranking->catalog->set;
    const TmMined *past =
        ranking->past ? tm_catalog_find_same(ranking->past->catalog, mined) : NULL;
    guint batches = tm_periods_count((past ? ranking->past : ranking)->batches);
    g_autofree TmPeriodCount *history = g_new0(TmPeriodCount, batches);
    g_autofree CaseTally *cases = g_new0(CaseTally, set->case_count);
    g_autoptr(TmShortlist) shortlist = tm_shortlist_new(mined, MIN(limit, MOST_EXAMPLES));
    if (past && !tally_past(history, ranking->past, past, result->arena, error)) return FALSE;
    for (guint part = 0; part < ranking->catalog->parts.count; part++) {
        if (!tm_ranking_turn(ranking, part, error)) return FALSE;
        tally_cases(cases, set, mined);
        if (!past) tally_history(history, ranking->batches, mined, result->arena);
        tm_shortlist_offer(shortlist, set, result->arena);
    }
    g_autoptr(GArray) examples = tm_shortlist_examples(shortlist, store, result->arena, error);
    if (!examples) return FALSE;
    say_standing(result, mined);
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, (void *)mined);
    TmTable *patterns =
        tm_add_pattern_table(result, "patterns", mined->members ? mined->members : alone, limit);
    if (!mined->members) patterns->flags = TM_FOR_SCRIPTS;
    qsort(cases, set->case_count, sizeof *cases, by_failures_with_it);
    add_cases(result, cases, MIN(mined->cases, limit));
    add_history(result, history, batches, limit);
    add_examples(result, examples);
    tm_result_say(result, TM_PART_HINT, "Among %s. Next: `tracemine show RUN --step N`.",
                  tm_coverage_in_words(result->arena, ranking));
    return TRUE;
}
