#include "report/judge_tables.h"

#include "stats/agreement.h"
#include "stats/cases.h"
#include "store/dossier.h"

enum { SHOWN_ROWS = 8 };

static const TmRegraded *row_at(const GArray *rows, guint index) {
    return &g_array_index(rows, TmRegraded, index);
}

static TmOutcome outcome_after(const TmRegraded *row) {
    gboolean stands = row->status == TM_REGRADED && !tm_json_true(row->run->detail, "by_person");
    return stands ? row->verdict : row->run->outcome;
}

static void add_run(TmTable *table, const TmRegraded *row) {
    tm_table_add_row(table);
    tm_table_put_text(table, "run_id", row->run_id);
    tm_table_put_text(table, "case_id", row->run->eval_case->case_id);
    tm_table_put_integer(table, "trial", row->run->trial);
    tm_table_put_text(table, "before", tm_outcome_names[row->run->outcome]);
    if (row->status == TM_REGRADED)
        tm_table_put_text(table, "verdict", tm_outcome_names[row->verdict]);
    tm_table_put_text(table, "outcome", tm_outcome_names[outcome_after(row)]);
    tm_table_put_real(table, "score", row->score);
    tm_table_put_integer(table, "judge_input_tokens", row->input_tokens);
    tm_table_put_integer(table, "judge_output_tokens", row->output_tokens);
    tm_table_put_text(table, "note", row->note);
}

/* One sentence for each reason, in the order of first appearance. */
static void say_why_not(TmResult *result, const GArray *rows, const char *consequence) {
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) reasons = g_ptr_array_new();
    for (guint i = 0; i < rows->len; i++) {
        char *note = (char *)row_at(rows, i)->note;
        if (row_at(rows, i)->status == TM_REGRADED) continue;
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, note)) + 1;
        if (g_hash_table_insert(counts, note, GUINT_TO_POINTER(count)))
            g_ptr_array_add(reasons, note);
    }
    for (guint i = 0; i < MIN(reasons->len, SHOWN_ROWS); i++) {
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, reasons->pdata[i]));
        tm_result_say(result, TM_PART_SENTENCE, "%s %s: %s.",
                      tm_format_count(result->arena, count, "run"), consequence,
                      (const char *)reasons->pdata[i]);
    }
}

static void say_tokens(TmResult *result, const GArray *rows) {
    double tokens = 0;
    for (guint i = 0; i < rows->len; i++)
        tokens += fmax((double)row_at(rows, i)->input_tokens, 0) +
                  fmax((double)row_at(rows, i)->output_tokens, 0);
    if (tokens)
        tm_result_say(result, TM_PART_HINT, "Judging took %s tokens.",
                      tm_format(result->arena, TM_STYLE_NUMBER, tokens));
}

void tm_add_regrading(TmResult *result, const GArray *rows, const char *judges, gboolean stored) {
    static const TmColumn columns[] = {
        {"run_id", "run", TM_STYLE_TEXT, TM_NEVER_CUT},
        {"case_id", "case", TM_STYLE_TEXT, 0},
        {"trial", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
        {"before", NULL, TM_STYLE_TEXT, TM_NEVER_CUT},
        {"verdict", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
        {"outcome", "after", TM_STYLE_TEXT, TM_NEVER_CUT},
        {"score", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
        {"judge_input_tokens", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
        {"judge_output_tokens", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
        {"note", NULL, TM_STYLE_TEXT, TM_IF_GIVEN},
        {0}};
    guint graded = 0, changed = 0;
    for (guint i = 0; i < rows->len; i++) {
        graded += row_at(rows, i)->status == TM_REGRADED;
        changed += outcome_after(row_at(rows, i)) != row_at(rows, i)->run->outcome;
    }
    TmArena *arena = result->arena;
    tm_result_say(result, TM_PART_HEADLINE, "%s graded %s of %s; %s %s.", judges,
                  tm_format(arena, TM_STYLE_NUMBER, graded),
                  tm_format_count(arena, rows->len, "run"),
                  tm_format_count(arena, changed, "outcome"), stored ? "changed" : "would change");
    TmTable *all = tm_result_add_table(result, "runs", NULL, columns);
    TmTable *changes = tm_result_add_table(result, "changes", NULL, columns);
    all->flags = TM_FOR_SCRIPTS;
    changes->flags = TM_FOR_PEOPLE;
    for (guint i = 0; i < rows->len; i++) {
        const TmRegraded *row = row_at(rows, i);
        add_run(all, row);
        if (outcome_after(row) != row->run->outcome && changes->rows->len < SHOWN_ROWS)
            add_run(changes, row);
    }
    if (changed > SHOWN_ROWS)
        tm_result_say(result, TM_PART_HINT, "And %u more; --format csv lists every run.",
                      changed - SHOWN_ROWS);
    say_why_not(result, rows, "left unchanged");
    say_tokens(result, rows);
    if (graded)
        tm_result_say(result, TM_PART_HINT, "%s",
                      stored ? "Earlier verdicts are kept: `tracemine show RUN`."
                             : "Nothing was stored.");
}

GArray *tm_stored_opinions(TmStore *store, const GPtrArray *runs, TmArena *arena, GError **error) {
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(TmRegraded));
    for (guint i = 0; i < runs->len; i++) {
        const TmRun *run = runs->pdata[i];
        g_autoptr(TmDossier) dossier = tm_dossier_load(store, run->key, error);
        if (!dossier) return NULL;
        TmJson *opinions = tm_opinions_of(dossier->reviews, dossier->arena);
        const char *before = tm_json_string(run->detail, "judge_outcome");
        if (!opinions->count && before &&
            (g_str_equal(before, "pass") || g_str_equal(before, "fail")))
            tm_json_add_string(dossier->arena, opinions, "checks", before);
        TmRegraded row = {.run = run,
                          .run_id = tm_arena_strdup(arena, dossier->run_id),
                          .status = opinions->count ? TM_REGRADED : TM_REGRADE_LEFT,
                          .note = "no judge has given a verdict",
                          .opinions = tm_json_copy(arena, opinions)};
        g_array_append_val(rows, row);
    }
    return g_steal_pointer(&rows);
}

/* Of TmAgreement, by the judge's name. Each difference of opinion gets a row of `differences`. */
static GHashTable *count_agreement(const GArray *rows, TmTable *differences) {
    GHashTable *judges = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint i = 0; i < rows->len; i++) {
        const TmRegraded *row = row_at(rows, i);
        TM_JSON_EACH (opinion, row->opinions) {
            TmOutcome says = TM_OUTCOME_UNJUDGED;
            if (!tm_outcome_parse(opinion->as.string.data, &says) || says > TM_OUTCOME_FAIL)
                continue;
            TmAgreement *counts = g_hash_table_lookup(judges, opinion->key);
            if (!counts)
                g_hash_table_insert(judges, (char *)opinion->key, counts = g_new0(TmAgreement, 1));
            if (says == row->run->outcome) {
                ++*(says == TM_OUTCOME_PASS ? &counts->both_pass : &counts->both_fail);
                continue;
            }
            ++*(says == TM_OUTCOME_PASS ? &counts->false_passes : &counts->false_fails);
            tm_table_add_row(differences);
            tm_table_put_text(differences, "run_id", row->run_id);
            tm_table_put_text(differences, "case_id", row->run->eval_case->case_id);
            tm_table_put_text(differences, "judge", opinion->key);
            tm_table_put_text(differences, "verdict", tm_outcome_names[says]);
            tm_table_put_text(differences, "label", tm_outcome_names[row->run->outcome]);
        }
    }
    return judges;
}

static const struct {
    const char *name, *words;
    gsize offset;
    TmStyle style;
} measures[] = {
    {"precision", "precision: its passes that people passed", offsetof(TmCalibration, precision),
     TM_STYLE_RATE},
    {"recall", "recall: people's passes that it passed", offsetof(TmCalibration, recall),
     TM_STYLE_RATE},
    {"failures_passed", "people's failures that it passed",
     offsetof(TmCalibration, failures_passed), TM_STYLE_RATE},
    {"kappa", "kappa: agreement beyond chance", offsetof(TmCalibration, kappa), TM_STYLE_NUMBER}};

static TmTable *add_judges_table(TmResult *result) {
    static const TmColumn columns[] = {{.name = "judge"},
                                       {.name = "runs"},
                                       {.name = "both_pass"},
                                       {.name = "both_fail"},
                                       {.name = "false_passes"},
                                       {.name = "false_fails"},
                                       {0}};
    static const char *const endings[] = {"", "_low", "_high"};
    TmTable *table = tm_result_add_table(result, "calibration", NULL, columns);
    table->flags = TM_FOR_SCRIPTS;
    for (gsize i = 0; i < G_N_ELEMENTS(measures); i++)
        for (gsize end = 0; end < G_N_ELEMENTS(endings); end++)
            tm_table_add_column(
                table, (TmColumn){.name = tm_arena_printf(result->arena, "%s%s", measures[i].name,
                                                          endings[end])});
    return table;
}

static void add_judge(TmResult *result, TmTable *judges, const char *name, TmAgreement counts) {
    static const TmColumn columns[] = {{.name = "measure"},
                                       {.name = "value"},
                                       {.name = "interval", .heading = "95% interval"},
                                       {0}};
    TmArena *arena = result->arena;
    TmCalibration calibration = tm_calibration(counts);
    tm_result_say(result, TM_PART_HEADLINE, "%s: agrees with people on %u of %s; %s, %s.", name,
                  counts.both_pass + counts.both_fail,
                  tm_format_count(arena, calibration.kappa.cases, "run"),
                  tm_format_count(arena, counts.false_passes, "false pass"),
                  tm_format_count(arena, counts.false_fails, "false fail"));
    tm_table_add_row(judges);
    tm_table_put_text(judges, "judge", name);
    tm_table_put_integer(judges, "runs", calibration.kappa.cases);
    tm_table_put_integer(judges, "both_pass", counts.both_pass);
    tm_table_put_integer(judges, "both_fail", counts.both_fail);
    tm_table_put_integer(judges, "false_passes", counts.false_passes);
    tm_table_put_integer(judges, "false_fails", counts.false_fails);
    TmTable *shown = tm_result_add_table(result, "measures", NULL, columns);
    shown->flags = TM_FOR_PEOPLE;
    for (gsize i = 0; i < G_N_ELEMENTS(measures); i++) {
        TmEstimate estimate = G_STRUCT_MEMBER(TmEstimate, &calibration, measures[i].offset);
        tm_table_put_real(judges, measures[i].name, estimate.value);
        tm_table_put_real(judges, tm_arena_printf(arena, "%s_low", measures[i].name), estimate.low);
        tm_table_put_real(judges, tm_arena_printf(arena, "%s_high", measures[i].name),
                          estimate.high);
        tm_table_add_row(shown);
        tm_table_put_text(shown, "measure", measures[i].words);
        tm_table_put_text(shown, "value", tm_format(arena, measures[i].style, estimate.value));
        tm_table_put_text(
            shown, "interval",
            tm_format_interval(arena, measures[i].style, estimate.low, estimate.high));
    }
}

void tm_add_calibration(TmResult *result, const GArray *rows) {
    static const TmColumn columns[] = {{.name = "run_id"},  {.name = "case_id"}, {.name = "judge"},
                                       {.name = "verdict"}, {.name = "label"},   {0}};
    TmTable *table = add_judges_table(result);
    TmTable *differences = tm_result_add_table(result, "differences", NULL, columns);
    differences->flags = TM_FOR_SCRIPTS;
    g_autoptr(GHashTable) judges = count_agreement(rows, differences);
    for (const char **name = tm_sorted_names(result->arena, judges); *name; name++)
        add_judge(result, table, *name, *(TmAgreement *)g_hash_table_lookup(judges, *name));
    if (!rows->len) {
        tm_result_say(result, TM_PART_HEADLINE,
                      "No selected run has a person's verdict. Give some with `tracemine label RUN "
                      "pass|fail`.");
        return;
    }
    say_why_not(result, rows, "left out");
    say_tokens(result, rows);
    tm_result_say(result, TM_PART_HINT,
                  "From %s. The figures hold for other runs only if these were picked at random.%s",
                  tm_format_count(result->arena, rows->len, "labelled run"),
                  differences->rows->len ? " --table differences lists where they differ." : "");
}
