#include "report/compare_details.h"

#include "stats/confounds.h"
#include "stats/distributions.h"
#include "stats/efficiency.h"
#include "stats/regressions.h"
#include "stats/scores.h"
#include "stats/slices.h"

/* Among more, the unproven ones at the top of the list are just the unluckiest. */
enum { FEW_REGRESSIONS = 10 };

void tm_put_difference(TmTable *table, const double rates[TM_SIDES],
                       const TmDifference *difference) {
    tm_table_put_integer(table, "cases", difference->cases);
    tm_table_put_real(table, "a_rate", rates[TM_A]);
    tm_table_put_real(table, "b_rate", rates[TM_B]);
    tm_table_put_real(table, "delta", difference->delta);
    tm_table_put_real(table, "low", difference->low);
    tm_table_put_real(table, "high", difference->high);
    tm_table_put_real(table, "p_value", difference->p_value);
}

static const TmColumn slice_columns[] = {
    {"key", "slice", TM_STYLE_TEXT, TM_FOR_SCRIPTS},
    {"value", "slice", TM_STYLE_TEXT, 0},
    {"cases", NULL, TM_STYLE_NUMBER, 0},
    {"a_rate", "A", TM_STYLE_RATE, 0},
    {"b_rate", "B", TM_STYLE_RATE, 0},
    {"delta", "difference", TM_STYLE_POINTS, 0},
    {"low", NULL, TM_STYLE_POINTS, TM_FOR_SCRIPTS},
    {"high", NULL, TM_STYLE_POINTS, TM_FOR_SCRIPTS},
    {"p_value", NULL, TM_STYLE_P_VALUE, TM_FOR_SCRIPTS},
    {"q_value", "q", TM_STYLE_P_VALUE, 0},
    {"verdict", NULL, TM_STYLE_TEXT, TM_NEVER_CUT},
    {"interval", "95% interval", TM_STYLE_TEXT, TM_FOR_PEOPLE | TM_IF_ROOM | TM_NEVER_CUT},
    {0}};

/* What fell for certain comes first, since a better total can hide it. */
static int most_notable_slice(const void *left, const void *right, G_GNUC_UNUSED void *data) {
    const TmSlice *a = left, *b = right;
    if (a->conclusion != b->conclusion) return (int)b->conclusion - (int)a->conclusion;
    return (a->difference.p_value > b->difference.p_value) -
           (a->difference.p_value < b->difference.p_value);
}

void tm_add_slices(TmResult *result, const TmPairing *pairing, gint64 limit, gboolean brief) {
    TmSlices all = tm_slices(result->arena, pairing);
    g_qsort_with_data(all.slices, (int)all.count, sizeof(TmSlice), most_notable_slice, NULL);
    guint shown = 0;
    while (shown < all.count && (!brief || all.slices[shown].conclusion != TM_CANNOT_TELL)) shown++;
    if (brief && all.count)
        tm_result_say(result, TM_PART_SENTENCE,
                      "Slices by category and difficulty that differ beyond chance: %u of %u.",
                      shown, all.count);
    TmTable *table = tm_result_add_table(result, "slices", NULL, slice_columns);
    for (const TmSlice *slice = all.slices; slice < all.slices + MIN(shown, limit); slice++) {
        const TmDifference *difference = &slice->difference;
        tm_table_add_row(table);
        tm_table_put_text(table, "key", slice->key);
        tm_table_put_text(table, "value", slice->value);
        tm_put_difference(table, slice->rates, difference);
        tm_table_put_real(table, "q_value", slice->q_value);
        tm_table_put_text(table, "verdict", tm_conclusion_names[slice->conclusion]);
        tm_table_put_text(
            table, "interval",
            tm_format_interval(result->arena, TM_STYLE_POINTS, difference->low, difference->high));
    }
}

static const TmColumn case_columns[] = {{"suite", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
                                        {"case_id", "case", TM_STYLE_TEXT, TM_NEVER_CUT},
                                        {"category", NULL, TM_STYLE_TEXT, TM_IF_GIVEN | TM_IF_ROOM},
                                        {"change", NULL, TM_STYLE_TEXT, TM_NEVER_CUT},
                                        {"a", "A", TM_STYLE_TEXT, TM_FOR_PEOPLE},
                                        {"b", "B", TM_STYLE_TEXT, TM_FOR_PEOPLE},
                                        {"a_passed", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
                                        {"a_trials", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
                                        {"b_passed", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
                                        {"b_trials", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
                                        {"delta", NULL, TM_STYLE_POINTS, TM_FOR_SCRIPTS},
                                        {"p_value", NULL, TM_STYLE_P_VALUE, TM_FOR_SCRIPTS},
                                        {"q_value", "q", TM_STYLE_P_VALUE, TM_IF_GIVEN},
                                        {0}};

static void put_case(TmTable *table, const TmPair *pair) {
    static const char *const columns[TM_SIDES][3] = {{"a", "a_passed", "a_trials"},
                                                     {"b", "b_passed", "b_trials"}};
    tm_table_add_row(table);
    tm_table_put_text(table, "suite", pair->eval_case->suite);
    tm_table_put_text(table, "case_id", pair->eval_case->case_id);
    tm_table_put_text(table, "category", pair->eval_case->category);
    tm_table_put_text(table, "change", tm_pair_kind_names[pair->kind]);
    tm_table_put_real(table, "delta", pair->delta);
    for (int side = 0; side < TM_SIDES; side++) {
        guint passed = pair->sides[side].outcomes[TM_OUTCOME_PASS];
        guint judged = tm_trials_judged(&pair->sides[side]);
        char words[32];
        g_snprintf(words, sizeof words, "%u/%u", passed, judged);
        tm_table_put_text(table, columns[side][0], words);
        tm_table_put_integer(table, columns[side][1], passed);
        tm_table_put_integer(table, columns[side][2], judged);
    }
}

static int most_notable_case(const void *left, const void *right) {
    const TmPair *a = *(const TmPair *const *)left, *b = *(const TmPair *const *)right;
    if (a->kind != b->kind) return (int)a->kind - (int)b->kind;
    /* 3/5 less 1/5 and 2/5 less 0 differ in their last digit. */
    float size_a = fabsf((float)a->delta), size_b = fabsf((float)b->delta);
    return (size_a < size_b) - (size_a > size_b);
}

void tm_add_cases(TmResult *result, const TmPairing *pairing, gint64 limit, gboolean brief) {
    TmRegressions tests = tm_regressions(result->arena, pairing);
    guint worse = pairing->kinds[TM_PAIR_REGRESSION];
    if (worse)
        tm_result_say(result, TM_PART_SENTENCE,
                      "B did worse in %s (chance gives about %.0f); proven on their own: %u.",
                      tm_format_count(result->arena, worse, "case"), tests.by_chance,
                      tests.confirmed);
    g_autoptr(GPtrArray) pairs = g_ptr_array_new();
    for (guint i = 0; i < pairing->paired; i++) {
        gboolean notable = worse > FEW_REGRESSIONS ? tests.q_values[i] < TM_ALPHA
                                                   : pairing->pairs[i].kind <= TM_PAIR_WIN;
        if (notable || !brief) g_ptr_array_add(pairs, &pairing->pairs[i]);
    }
    g_ptr_array_sort(pairs, most_notable_case);
    TmTable *table = tm_result_add_table(result, "cases", NULL, case_columns);
    for (guint i = 0; i < MIN(pairs->len, limit); i++) {
        const TmPair *pair = pairs->pdata[i];
        put_case(table, pair);
        if (pair->kind != TM_PAIR_REGRESSION) continue;
        tm_table_put_real(table, "p_value", tests.p_values[pair - pairing->pairs]);
        tm_table_put_real(table, "q_value", tests.q_values[pair - pairing->pairs]);
    }
}

void tm_add_left_out(TmResult *result, const TmPairing *pairing, gint64 limit, gboolean brief) {
    static const TmColumn columns[] = {{"suite", NULL, TM_STYLE_TEXT, TM_IF_GIVEN},
                                       {"case_id", "case", TM_STYLE_TEXT, TM_NEVER_CUT},
                                       {"reason", "left out as", TM_STYLE_TEXT, 0},
                                       {0}};
    TmTable *table = tm_result_add_table(result, "left_out", NULL, columns);
    for (guint i = pairing->paired; !brief && i < pairing->count && table->rows->len < limit; i++) {
        const TmPair *pair = &pairing->pairs[i];
        tm_table_add_row(table);
        tm_table_put_text(table, "suite", pair->eval_case->suite);
        tm_table_put_text(table, "case_id", pair->eval_case->case_id);
        tm_table_put_text(table, "reason", tm_pair_kind_names[pair->kind]);
    }
}

static const TmColumn change_columns[] = {{"measure", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
                                          {"name", "median", TM_STYLE_TEXT, TM_FOR_PEOPLE},
                                          {"cases", NULL, TM_STYLE_NUMBER, 0},
                                          {"a_median", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
                                          {"b_median", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
                                          {"a", "A", TM_STYLE_NUMBER, TM_FOR_PEOPLE},
                                          {"b", "B", TM_STYLE_NUMBER, TM_FOR_PEOPLE},
                                          {"change", NULL, TM_STYLE_CHANGE, 0},
                                          {"p_value", "p", TM_STYLE_P_VALUE, 0},
                                          {"a_p95", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
                                          {"b_p95", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
                                          {"p95_change", "change of p95", TM_STYLE_CHANGE, 0},
                                          {"estimated", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
                                          {0}};

static void put_change(TmTable *table, const TmChange *change) {
    static const char *const names[TM_MEASURES] = {"cost_usd", "tokens", "steps", "duration_ms"};
    static const TmStyle styles[TM_MEASURES] = {TM_STYLE_DOLLARS, TM_STYLE_NUMBER, TM_STYLE_NUMBER,
                                                TM_STYLE_DURATION};
    TmStyle style = styles[change->measure];
    tm_table_add_row(table);
    tm_table_put_text(table, "measure", names[change->measure]);
    tm_table_put_text(table, "name", tm_change_name(change));
    tm_table_put_text(table, "a", tm_format(table->arena, style, change->median[TM_A]));
    tm_table_put_text(table, "b", tm_format(table->arena, style, change->median[TM_B]));
    tm_table_put_integer(table, "cases", change->cases);
    tm_table_put_real(table, "a_median", change->median[TM_A]);
    tm_table_put_real(table, "b_median", change->median[TM_B]);
    tm_table_put_real(table, "change", tm_relative_rise(change->median));
    tm_table_put_real(table, "p_value", change->p_value);
    tm_table_put_real(table, "a_p95", change->p95[TM_A]);
    tm_table_put_real(table, "b_p95", change->p95[TM_B]);
    tm_table_put_real(table, "p95_change", tm_relative_rise(change->p95));
    tm_table_put_boolean(table, "estimated", change->estimated);
}

void tm_add_changes(TmResult *result, const TmPairing *pairing, gboolean brief) {
    TmTable *table = tm_result_add_table(result, "changes", NULL, change_columns);
    if (brief) table->flags = TM_FOR_SCRIPTS;
    g_autoptr(GString) words = g_string_new(NULL);
    for (TmMeasure measure = 0; measure < TM_MEASURES; measure++) {
        TmChange change = tm_change(pairing, measure);
        put_change(table, &change);
        double rise = tm_relative_rise(change.median);
        if (isfinite(rise))
            g_string_append_printf(words, ", %s %s", tm_change_name(&change),
                                   tm_format(result->arena, TM_STYLE_CHANGE, rise));
    }
    if (words->len) tm_result_say(result, TM_PART_SENTENCE, "Median run:%s.", words->str + 1);
}

void tm_add_score_changes(TmResult *result, const TmPairing *pairing) {
    static const TmColumn columns[] = {{"score", NULL, TM_STYLE_TEXT, 0},
                                       {"cases", NULL, TM_STYLE_NUMBER, 0},
                                       {"a_mean", "A", TM_STYLE_NUMBER, 0},
                                       {"b_mean", "B", TM_STYLE_NUMBER, 0},
                                       {"delta", "difference", TM_STYLE_NUMBER, 0},
                                       {"low", NULL, TM_STYLE_NUMBER, 0},
                                       {"high", NULL, TM_STYLE_NUMBER, 0},
                                       {"p_value", NULL, TM_STYLE_P_VALUE, TM_FOR_SCRIPTS},
                                       {"q_value", "q", TM_STYLE_P_VALUE, 0},
                                       {0}};
    TmTable *table = tm_result_add_table(result, "scores", NULL, columns);
    for (const TmScoreChange *each = tm_score_changes(result->arena, pairing); each->name; each++) {
        tm_table_add_row(table);
        tm_table_put_text(table, "score", each->name);
        tm_table_put_integer(table, "cases", each->delta.cases);
        tm_table_put_real(table, "a_mean", each->means[TM_A]);
        tm_table_put_real(table, "b_mean", each->means[TM_B]);
        tm_table_put_real(table, "delta", each->delta.value);
        tm_table_put_real(table, "low", each->delta.low);
        tm_table_put_real(table, "high", each->delta.high);
        tm_table_put_real(table, "p_value", each->p_value);
        tm_table_put_real(table, "q_value", each->q_value);
    }
}

void tm_add_differences(TmResult *result, const TmComparison *comparison, gboolean brief) {
    static const TmColumn columns[] = {{"aspect", "the sides differ in", TM_STYLE_TEXT, 0},
                                       {"a", "A", TM_STYLE_TEXT, 0},
                                       {"b", "B", TM_STYLE_TEXT, 0},
                                       {"meant", NULL, TM_STYLE_TEXT, 0},
                                       {0}};
    TmArena *arena = result->arena;
    TmTable *table = tm_result_add_table(result, "differences", NULL, columns);
    if (brief) return;
    for (const TmConfound *each = tm_confounds(arena, comparison->pairing, comparison->keys);
         each->aspect; each++) {
        tm_table_add_row(table);
        tm_table_put_text(table, "aspect", each->aspect);
        tm_table_put_text(table, "a", tm_format_names(arena, each->values[TM_A]));
        tm_table_put_text(table, "b", tm_format_names(arena, each->values[TM_B]));
        tm_table_put_boolean(table, "meant", each->meant);
    }
}
