#include "base/yaml.h"
#include "report/coverage.h"
#include "report/folder_parts.h"
#include "stats/figures.h"
#include "stats/groups.h"
#include "stats/scores.h"

static const TmColumn columns[] = {
    {"question", NULL, TM_STYLE_TEXT, 0},
    {"suite", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
    {"harness", NULL, TM_STYLE_TEXT, TM_IF_GIVEN},
    {"model", NULL, TM_STYLE_TEXT, TM_IF_GIVEN},
    {"runs", NULL, TM_STYLE_NUMBER, 0},
    {"passed", NULL, TM_STYLE_NUMBER, 0},
    {"failed", NULL, TM_STYLE_NUMBER, 0},
    {"invalid", NULL, TM_STYLE_NUMBER, 0},
    {"unjudged", NULL, TM_STYLE_NUMBER, 0},
    {"pass_rate", "pass rate", TM_STYLE_RATE, 0},
    {"mean_compliance", "compliance", TM_STYLE_NUMBER, TM_IF_GIVEN},
    {"mean_execution_quality", "execution quality", TM_STYLE_NUMBER, TM_IF_GIVEN},
    {"mean_overall", "overall", TM_STYLE_NUMBER, TM_IF_GIVEN},
    {"mean_tokens", "tokens", TM_STYLE_NUMBER, TM_IF_GIVEN},
    {"mean_duration_ms", "duration", TM_STYLE_DURATION, TM_IF_GIVEN},
    {0}};

static void add_question(TmTable *table, TmRunList runs) {
    static const char *const counts[TM_OUTCOMES] = {"passed", "failed", "invalid", "unjudged"};
    const TmRun *first = runs.runs[0];
    TmRates rates = tm_rates(runs);
    TmEffort effort = {0};
    tm_effort_add(&effort, runs);
    tm_table_add_row(table);
    tm_table_put_text(table, "question", first->eval_case->case_id);
    tm_table_put_text(table, "suite", first->cohort->suite);
    tm_table_put_text(table, "harness", first->cohort->harness);
    tm_table_put_text(table, "model", first->cohort->model);
    tm_table_put_integer(table, "runs", rates.runs);
    for (TmOutcome outcome = 0; outcome < TM_OUTCOMES; outcome++)
        tm_table_put_integer(table, counts[outcome], rates.outcomes[outcome]);
    tm_table_put_real(table, "pass_rate", rates.pooled_rate);
    for (const char *const *name = tm_exam_scores; *name; name++)
        tm_table_put_real(table, tm_arena_printf(table->arena, "mean_%s", *name),
                          tm_score_mean(runs, *name).value);
    tm_table_put_real(table, "mean_tokens", tm_moments_mean(&effort.measures[TM_MEASURE_TOKENS]));
    tm_table_put_real(table, "mean_duration_ms",
                      tm_moments_mean(&effort.measures[TM_MEASURE_DURATION]));
}

static void write_figures(GString *out, const TmTable *table, TmRunList runs) {
    TmArena *arena = table->arena;
    TmJson *root = tm_json_new(arena, TM_JSON_OBJECT);
    tm_json_add_string(arena, root, "batch", runs.runs[0]->cohort->batch);
    tm_json_add_integer(arena, root, "runs", runs.count);
    tm_json_add_real(arena, root, "pass_rate", tm_rates(runs).pooled_rate);
    TmJson *questions = tm_json_add(arena, root, "questions", TM_JSON_ARRAY);
    for (guint row = 0; row < table->rows->len; row++) {
        TmJson *question = tm_json_add(arena, questions, NULL, TM_JSON_OBJECT);
        for (guint i = 0; columns[i].name; i++)
            tm_add_or_null(arena, question, columns[i].name, tm_table_cell(table, row, i));
    }
    tm_yaml_write(out, root);
}

/* Within a batch, the order in time is only that of scheduling. */
static int by_names(const void *left, const void *right) {
    const TmRun *a = ((const TmGroup *)left)->runs.runs[0],
                *b = ((const TmGroup *)right)->runs.runs[0];
    int order = tm_compare_cases(a->eval_case, b->eval_case);
    if (!order) order = tm_compare_names(a->cohort->harness, b->cohort->harness);
    return order ? order : tm_compare_names(a->cohort->model, b->cohort->model);
}

gboolean tm_write_latest(GString *markdown, GString *yaml, const TmRunSet *set, TmRunList runs,
                         GError **error) {
    g_autoptr(TmResult) page = tm_result_new();
    TmArena *arena = page->arena;
    const TmGrouping *grouping = tm_group(
        arena, set, runs, (const char *[]){"case", "harness", "model", NULL}, FALSE, error);
    if (!grouping) return FALSE;
    TmRates rates = tm_rates(runs);
    tm_result_say(page, TM_PART_HEADLINE, "%u passed, %u failed, %u invalid, %u unjudged.",
                  rates.outcomes[TM_OUTCOME_PASS], rates.outcomes[TM_OUTCOME_FAIL],
                  rates.outcomes[TM_OUTCOME_INVALID], rates.outcomes[TM_OUTCOME_UNJUDGED]);
    tm_result_say(page, TM_PART_SENTENCE, "Of %s.", tm_describe_runs(arena, runs));
    TmTable *table = tm_result_add_table(page, "questions", NULL, columns);
    qsort(grouping->groups, grouping->count, sizeof(TmGroup), by_names);
    for (guint i = 0; i < grouping->count; i++) add_question(table, grouping->groups[i].runs);
    tm_result_say(page, TM_PART_HINT,
                  "Rates and mean scores (0 to 5) count the runs that passed or failed. Tokens and "
                  "duration are the agent's, and are means over all runs.");
    tm_write_page(markdown, "Latest batch", page);
    write_figures(yaml, table, runs);
    return TRUE;
}
