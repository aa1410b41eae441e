#include "report/proposal_tables.h"

#include "report/pattern_tables.h"

static void add_filed_row(TmTable *table, const TmFiled *filed) {
    const TmMined *mined = filed->draft->mined;
    tm_table_add_row(table);
    tm_table_put_text(table, "proposal_id", filed->proposal->id);
    tm_table_put_text(table, "pattern_id", mined->id);
    tm_table_put_text(table, "file", filed->file);
    tm_table_put_text(table, "title", mined->pattern.title);
    tm_table_put_text(table, "status", tm_status_names[filed->proposal->status]);
    tm_table_put_integer(table, "runs", mined->runs);
    tm_table_put_text(table, "expected", filed->draft->gain);
    tm_table_put_text(table, "change", filed->draft->change);
    tm_table_put_text(table, "filing", tm_filing_names[filed->filing]);
}

static void say_what_was_filed(TmResult *result, const TmProposed *proposed, TmDraftLimits limits) {
    TmArena *arena = result->arena;
    guint counts[TM_FILED_EDITED + 1] = {0};
    for (guint i = 0; i < proposed->filed->len; i++)
        counts[g_array_index(proposed->filed, TmFiled, i).filing]++;
    g_autoptr(GString) words = g_string_new(NULL);
    for (TmFiling filing = 0; filing <= TM_FILED_EDITED; filing++)
        if (counts[filing])
            g_string_append_printf(words, "%s%u %s", words->len ? ", " : "", counts[filing],
                                   filing == TM_FILED_EDITED ? "left as a person has them"
                                                             : tm_filing_names[filing]);
    if (words->len)
        tm_result_say(result, TM_PART_HEADLINE, "%s, best first: %s.",
                      tm_format_count(arena, proposed->filed->len, "proposal"), words->str);
    else
        tm_result_say(result, TM_PART_HEADLINE,
                      "Nothing to propose: no open pattern worth fixing is in %s and %s.",
                      tm_format_count(arena, limits.least_runs, "run"),
                      tm_format_count(arena, limits.least_cases, "case"));
    for (guint i = 0; i < proposed->reopened->len; i++)
        tm_result_say(result, TM_PART_SENTENCE, "%s is reopened: its pattern has come back.",
                      ((const TmProposal *)proposed->reopened->pdata[i])->id);
    if (proposed->settled)
        tm_result_say(result, TM_PART_SENTENCE, "Left out, as rejected or confirmed: %u.",
                      proposed->settled);
}

void tm_add_proposed(TmResult *result, const TmRanking *ranking, const TmProposed *proposed,
                     TmDraftLimits limits, guint most_shown) {
    static const TmColumn columns[] = {
        {"proposal_id", "id", TM_STYLE_TEXT, TM_NEVER_CUT},
        {"pattern_id", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
        {"file", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
        {"title", NULL, TM_STYLE_TEXT, 0},
        {"status", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
        {"runs", NULL, TM_STYLE_NUMBER, 0},
        {"expected", NULL, TM_STYLE_TEXT, TM_NEVER_CUT},
        {"change", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
        {"filing", "state", TM_STYLE_TEXT, TM_IF_ROOM | TM_NEVER_CUT},
        {0}};
    const GArray *filed = proposed->filed;
    gboolean has_runs = ranking->catalog->set->runs->len > 0;
    if (has_runs) say_what_was_filed(result, proposed, limits);
    TmTable *table = tm_result_add_table(result, "proposals", NULL, columns);
    for (guint i = 0; i < MIN(filed->len, most_shown); i++)
        add_filed_row(table, &g_array_index(filed, TmFiled, i));
    if (!has_runs) return;
    const char *coverage = tm_coverage_in_words(result->arena, ranking);
    if (!filed->len) {
        tm_result_say(result, TM_PART_HINT, "From %s. `tracemine mine` shows what there is.",
                      coverage);
        return;
    }
    const TmFiled *best = &g_array_index(filed, TmFiled, 0);
    tm_result_say(result, TM_PART_HINT,
                  "From %s.%s Next: read %s, then `tracemine proposals accept %s`.", coverage,
                  filed->len > most_shown ? " `tracemine proposals` lists them all." : "",
                  best->file ? best->file : "it", best->proposal->id);
}

gboolean tm_add_proposals(TmResult *result, TmStore *store, const GPtrArray *proposals,
                          GError **error) {
    static const TmColumn columns[] = {
        {"proposal_id", "id", TM_STYLE_TEXT, TM_NEVER_CUT},
        {"pattern_id", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
        {"status", NULL, TM_STYLE_TEXT, TM_NEVER_CUT},
        {"failure_pattern", "pattern", TM_STYLE_TEXT, 0},
        {"file", NULL, TM_STYLE_TEXT, TM_IF_ROOM},
        {"note", NULL, TM_STYLE_TEXT, TM_IF_GIVEN | TM_IF_ROOM},
        {"created_ms", NULL, TM_STYLE_TIME, TM_FOR_SCRIPTS},
        {"decided_ms", "decided", TM_STYLE_TIME, TM_IF_GIVEN | TM_IF_ROOM},
        {0}};
    TmTable *table = tm_result_add_table(result, "proposals", NULL, columns);
    for (guint i = 0; i < proposals->len; i++) {
        const TmProposal *proposal = proposals->pdata[i];
        const char *pattern_id = proposal->pattern_id;
        if (pattern_id && !tm_follow_pattern_id(store, &pattern_id, result->arena, error))
            return FALSE;
        tm_table_add_row(table);
        tm_table_put_text(table, "proposal_id", proposal->id);
        tm_table_put_text(table, "pattern_id", pattern_id);
        tm_table_put_text(table, "status", tm_status_names[proposal->status]);
        tm_table_put_text(table, "failure_pattern", proposal->slug);
        tm_table_put_text(table, "file", proposal->file);
        tm_table_put_text(table, "note", proposal->note);
        tm_table_put_integer(table, "created_ms", proposal->created_ms);
        tm_table_put_integer(table, "decided_ms", proposal->decided_ms);
    }
    return TRUE;
}

static void add_check_row(TmTable *table, const char *name, const TmClaim *check,
                          gboolean of_cases) {
    static const char *const answers[] = {"not needed", "yes", "no", "undecided"};
    const TmDifference *difference = &check->difference;
    tm_table_add_row(table);
    tm_table_put_text(table, "check", name);
    tm_table_put_text(table, "answer", answers[check->answer]);
    if (of_cases) tm_table_put_integer(table, "cases", difference->cases);
    tm_table_put_real(table, "a_rate", check->rates[TM_A]);
    tm_table_put_real(table, "b_rate", check->rates[TM_B]);
    tm_table_put_real(table, "delta", difference->delta);
    tm_table_put_real(table, "low", difference->low);
    tm_table_put_real(table, "high", difference->high);
    if (!isnan(difference->low))
        tm_table_put_text(
            table, "interval",
            tm_format_interval(table->arena, TM_STYLE_POINTS, difference->low, difference->high));
    tm_table_put_real(table, "p_value", difference->p_value);
}

static const char *reason_for(const TmVerification *found) {
    if (found->shrank.answer == TM_FAILS) return "its pattern did not shrink";
    if (found->gained.answer == TM_FAILS)
        return found->gained.difference.conclusion == TM_WORSE
                   ? "the affected cases lost"
                   : "the affected cases gained less than it predicted";
    if (found->unharmed.answer == TM_FAILS) return "other cases lost";
    if (found->unharmed.answer == TM_OPEN) return "too many runs of B have no verdict";
    if (found->shrank.answer == TM_OPEN)
        return found->shrank.rates[TM_A] > 0 ? "too few runs to tell whether its pattern shrank"
                                             : "A does not show its pattern";
    if (found->gained.answer == TM_OPEN)
        return found->gained.difference.cases ? "too few runs to tell whether its cases gained"
                                              : "no affected case was run by both sides";
    if (found->shrank.answer != TM_HOLDS) return "the affected cases gained";
    return found->gained.answer == TM_HOLDS ? "its pattern shrank, and the affected cases gained"
                                            : "its pattern shrank";
}

void tm_add_verification(TmResult *result, const TmProposal *proposal,
                         const TmVerification *verification) {
    static const TmColumn summary_columns[] = {{.name = "proposal_id"},
                                               {.name = "status"},
                                               {.name = "reason"},
                                               {.name = "predicted_delta"},
                                               {0}};
    static const TmColumn check_columns[] = {
        {"check", NULL, TM_STYLE_TEXT, TM_NEVER_CUT},
        {"answer", NULL, TM_STYLE_TEXT, TM_NEVER_CUT},
        {"cases", NULL, TM_STYLE_NUMBER, 0},
        {"a_rate", "A", TM_STYLE_RATE, 0},
        {"b_rate", "B", TM_STYLE_RATE, 0},
        {"delta", NULL, TM_STYLE_POINTS, TM_FOR_SCRIPTS},
        {"low", NULL, TM_STYLE_POINTS, TM_FOR_SCRIPTS},
        {"high", NULL, TM_STYLE_POINTS, TM_FOR_SCRIPTS},
        {"interval", "change", TM_STYLE_TEXT, TM_FOR_PEOPLE | TM_IF_GIVEN | TM_NEVER_CUT},
        {"p_value", "p", TM_STYLE_P_VALUE, TM_IF_ROOM},
        {0}};
    const char *status = tm_status_names[verification->status], *reason = reason_for(verification);
    tm_result_say(result, TM_PART_HEADLINE, "%s is %s: %s.", proposal->id, status, reason);
    TmTable *summary = tm_result_add_table(result, "verification", NULL, summary_columns);
    summary->flags = TM_FOR_SCRIPTS;
    tm_table_add_row(summary);
    tm_table_put_text(summary, "proposal_id", proposal->id);
    tm_table_put_text(summary, "status", status);
    tm_table_put_text(summary, "reason", reason);
    tm_table_put_real(summary, "predicted_delta", verification->predicted);
    TmTable *checks = tm_result_add_table(result, "checks", NULL, check_columns);
    add_check_row(checks, "pattern shrank", &verification->shrank, FALSE);
    add_check_row(checks, "affected cases gained", &verification->gained, TRUE);
    add_check_row(checks, "others did not lose", &verification->unharmed, TRUE);
    if (!isnan(verification->predicted))
        tm_result_say(result, TM_PART_SENTENCE, "It predicted %s on the affected cases.",
                      tm_format(result->arena, TM_STYLE_POINTS, verification->predicted));
    if (verification->stale)
        tm_result_say(result, TM_PART_SENTENCE,
                      "A side began before the last run that the proposal was drawn from. Only "
                      "fresh runs test a prediction.");
}

TmTable *tm_add_labels(TmResult *result, TmStore *store, const char *const *targets,
                       GError **error) {
    static const TmColumn columns[] = {
        {"kind", NULL, TM_STYLE_TEXT, TM_NEVER_CUT},
        {"target", NULL, TM_STYLE_TEXT, TM_NEVER_CUT},
        {"title", NULL, TM_STYLE_TEXT, TM_IF_GIVEN | TM_IF_ROOM},
        {"class", NULL, TM_STYLE_TEXT, TM_IF_GIVEN | TM_NEVER_CUT},
        {"second_class", "second class", TM_STYLE_TEXT, TM_IF_GIVEN | TM_IF_ROOM},
        {"family", NULL, TM_STYLE_TEXT, TM_IF_GIVEN},
        {"note", NULL, TM_STYLE_TEXT, TM_IF_GIVEN},
        {"ignored", NULL, TM_STYLE_TEXT, 0},
        {"decided_ms", "decided", TM_STYLE_TIME, TM_IF_ROOM},
        {0}};
    enum { IGNORED = 7, DECIDED_MS };
    TmTable *table = tm_result_add_table(result, "labels", NULL, columns);
    g_autoptr(TmQuery) query = tm_query(store, "label/all");
    while (tm_query_next(query)) {
        if (targets && !g_strv_contains(targets, tm_column_string(query, 1))) continue;
        tm_table_add_row(table);
        for (int i = 0; i < IGNORED; i++)
            tm_table_put_text(table, columns[i].name, tm_column_string(query, i));
        tm_table_put_boolean(table, "ignored", tm_column_integer(query, IGNORED) != 0);
        tm_table_put_integer(table, "decided_ms", tm_column_integer(query, DECIDED_MS));
    }
    return tm_query_finish(query, error) ? table : NULL;
}
