#include "report/night.h"

#include "base/run.h"

enum { RUN, CASE, TRIAL, HARNESS, OUTCOME, SCORE, ATTEMPT, DURATION, COST, BATCH, REASON, COLUMNS };
enum { SHOWN_FAILURES = 8, REASON_CHARACTERS = 300 };

static const TmColumn run_columns[COLUMNS + 1] = {
    {.name = "run_id"},   {.name = "case_id"}, {.name = "trial"},   {.name = "harness"},
    {.name = "outcome"},  {.name = "score"},   {.name = "attempt"}, {.name = "duration_ms"},
    {.name = "cost_usd"}, {.name = "batch"},   {.name = "reason"}};

static const TmColumn harness_columns[] = {
    {"harness", NULL, TM_STYLE_TEXT, TM_NEVER_CUT},
    {"runs", NULL, TM_STYLE_NUMBER, 0},
    {"passed", NULL, TM_STYLE_NUMBER, 0},
    {"failed", NULL, TM_STYLE_NUMBER, 0},
    {"invalid", NULL, TM_STYLE_NUMBER, 0},
    {"unjudged", NULL, TM_STYLE_NUMBER, 0},
    {"pass_rate", "pass rate", TM_STYLE_RATE, 0},
    {"cost_usd", "cost", TM_STYLE_DOLLARS, TM_IF_GIVEN | TM_IF_ROOM},
    {0}};

static const TmColumn failure_columns[] = {{"run_id", "run", TM_STYLE_TEXT, TM_NEVER_CUT},
                                           {"case_id", "case", TM_STYLE_TEXT, 0},
                                           {"harness", NULL, TM_STYLE_TEXT, TM_IF_GIVEN},
                                           {"reason", "why", TM_STYLE_TEXT, 0},
                                           {0}};

static const char *text_at(const TmTable *runs, guint row, guint column) {
    return tm_json_string(tm_table_cell(runs, row, column), NULL);
}

static gboolean read_runs(TmTable *runs, TmQuery *query, GError **error) {
    while (tm_query_next(query)) {
        tm_table_add_row(runs);
        for (int column = 0; column < COLUMNS; column++) {
            const char *name = run_columns[column].name;
            if (column == TRIAL || column == ATTEMPT || column == DURATION)
                tm_table_put_integer(runs, name, tm_column_integer(query, column));
            else if (column == SCORE || column == COST)
                tm_table_put_real(runs, name, tm_column_real(query, column));
            else
                tm_table_put_text(runs, name, tm_column_string(query, column));
        }
    }
    return tm_query_finish(query, error);
}

typedef struct {
    gint64 runs, outcomes[TM_OUTCOMES];
    double cost_usd;
} Tally;

/* Of all harnesses, for NULL. */
static Tally tally_of(const TmTable *runs, const char *harness) {
    Tally tally = {.cost_usd = NAN};
    for (guint row = 0; row < runs->rows->len; row++) {
        if (harness && g_strcmp0(text_at(runs, row, HARNESS), harness) != 0) continue;
        TmOutcome outcome = TM_OUTCOME_UNJUDGED;
        tm_outcome_parse(text_at(runs, row, OUTCOME), &outcome);
        tally.runs++;
        tally.outcomes[outcome]++;
        double cost_usd = tm_json_real(tm_table_cell(runs, row, COST), NULL);
        if (!isnan(cost_usd)) tally.cost_usd = fmax(tally.cost_usd, 0) + cost_usd;
    }
    return tally;
}

static void add_harness(TmTable *table, const char *name, Tally tally) {
    static const char *const counts[TM_OUTCOMES] = {"passed", "failed", "invalid", "unjudged"};
    tm_table_add_row(table);
    tm_table_put_text(table, "harness", name);
    tm_table_put_integer(table, "runs", tally.runs);
    for (TmOutcome outcome = 0; outcome < TM_OUTCOMES; outcome++)
        tm_table_put_integer(table, counts[outcome], tally.outcomes[outcome]);
    gint64 passed = tally.outcomes[TM_OUTCOME_PASS],
           judged = passed + tally.outcomes[TM_OUTCOME_FAIL];
    tm_table_put_real(table, "pass_rate", judged ? (double)passed / (double)judged : NAN);
    tm_table_put_real(table, "cost_usd", tally.cost_usd);
}

/* Trials of one case and harness that ended for one reason are one row. */
static void add_failures(TmResult *result, const TmTable *runs, gboolean names_harness) {
    TmTable *table = tm_result_add_table(result, "failures", "Did not pass", failure_columns);
    table->flags = TM_FOR_PEOPLE;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint row = 0; row < runs->rows->len; row++) {
        const char *outcome = text_at(runs, row, OUTCOME), *cause = text_at(runs, row, REASON);
        if (g_str_equal(outcome, "pass")) continue;
        TmText start = tm_text_head(tm_text(cause ? cause : outcome), REASON_CHARACTERS);
        const char *reason = tm_arena_printf(
            result->arena, "%s%.*s", cause && g_str_equal(outcome, "invalid") ? "invalid: " : "",
            (int)start.length, start.data);
        char *key =
            g_strjoin("\n", text_at(runs, row, CASE), text_at(runs, row, HARNESS), reason, NULL);
        if (!g_hash_table_add(seen, key) || table->rows->len == SHOWN_FAILURES) continue;
        tm_table_add_row(table);
        tm_table_put_text(table, "run_id", text_at(runs, row, RUN));
        tm_table_put_text(table, "case_id", text_at(runs, row, CASE));
        if (names_harness) tm_table_put_text(table, "harness", text_at(runs, row, HARNESS));
        tm_table_put_text(table, "reason", reason);
    }
    if (g_hash_table_size(seen) > SHOWN_FAILURES)
        tm_result_say(result, TM_PART_HINT, "And %u more: `tracemine runs --batch latest`.",
                      g_hash_table_size(seen) - SHOWN_FAILURES);
}

/* An invalid run is the user's to mend, so one cause is given in full. */
static void explain_an_invalid_run(TmResult *result, const TmTable *runs) {
    for (guint row = 0; row < runs->rows->len; row++) {
        TmText cause = tm_text_head(tm_text(text_at(runs, row, REASON)), REASON_CHARACTERS);
        if (!cause.length || !g_str_equal(text_at(runs, row, OUTCOME), "invalid")) continue;
        tm_result_say(result, TM_PART_SENTENCE, "%s is invalid: %.*s", text_at(runs, row, CASE),
                      (int)cause.length, cause.data);
        return;
    }
}

gboolean tm_report_night(TmResult *result, TmStore *store, const char *suite, const char *batch,
                         const TmJson *harnesses, GError **error) {
    TmTable *runs = tm_result_add_table(result, "runs", NULL, run_columns);
    runs->flags = TM_FOR_SCRIPTS;
    g_autoptr(TmQuery) query = tm_query(store, "runner/results");
    tm_bind_string(query, ":suite", suite);
    tm_bind_string(query, ":batch", batch);
    tm_bind_json(query, ":harnesses", harnesses);
    if (!read_runs(runs, query, error)) return FALSE;
    Tally all = tally_of(runs, NULL);
    tm_result_say(result, TM_PART_HEADLINE, "%s of %s passed in %s, batch %s.",
                  tm_format(result->arena, TM_STYLE_NUMBER, (double)all.outcomes[TM_OUTCOME_PASS]),
                  tm_format_count(result->arena, all.runs, "run"), suite, batch);
    TmTable *table = tm_result_add_table(result, "harnesses", NULL, harness_columns);
    TM_JSON_EACH (name, harnesses)
        add_harness(table, name->as.string.data, tally_of(runs, name->as.string.data));
    add_failures(result, runs, harnesses->count > 1);
    explain_an_invalid_run(result, runs);
    return TRUE;
}
