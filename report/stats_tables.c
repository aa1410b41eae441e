/* Scripts get one wide table, `groups`. People get its rates, and the rest in narrow tables. */
#include "report/stats_tables.h"

#include "report/coverage.h"

/* Past these, the narrow tables would push the rates off the screen. */
enum { MOST_REPEAT_ROWS = 5, MOST_GROUPS_IN_DETAIL = 4 };

#define SCRIPT_COLUMN(name)                                                                        \
    { name, NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS }
#define INTERVAL_COLUMN(name)                                                                      \
    { name, "95% interval", TM_STYLE_NUMBER, TM_FOR_PEOPLE }

static const TmColumn group_columns[] = {{"cases", NULL, TM_STYLE_NUMBER, TM_IF_ROOM},
                                         {"runs", NULL, TM_STYLE_NUMBER, TM_IF_ROOM},
                                         SCRIPT_COLUMN("passed"),
                                         SCRIPT_COLUMN("failed"),
                                         {"invalid", NULL, TM_STYLE_NUMBER, 0},
                                         {"unjudged", NULL, TM_STYLE_NUMBER, 0},
                                         SCRIPT_COLUMN("pass_rate"),
                                         SCRIPT_COLUMN("wilson_low"),
                                         SCRIPT_COLUMN("wilson_high"),
                                         {"pass_at_1", "pass@1", TM_STYLE_RATE, 0},
                                         SCRIPT_COLUMN("low"),
                                         SCRIPT_COLUMN("high"),
                                         INTERVAL_COLUMN("interval"),
                                         {"change", NULL, TM_STYLE_POINTS, TM_IF_GIVEN},
                                         SCRIPT_COLUMN("change_p_value"),
                                         SCRIPT_COLUMN("first_date_ms"),
                                         SCRIPT_COLUMN("last_date_ms"),
                                         SCRIPT_COLUMN("solved_cases"),
                                         {0}};

static const TmColumn effort_columns[] = {
    {"attempts_to_success", "attempts", TM_STYLE_NUMBER, TM_IF_GIVEN | TM_IF_ROOM},
    {"steps_per_run", "steps", TM_STYLE_NUMBER, TM_IF_GIVEN},
    {"tokens_per_run", "tokens", TM_STYLE_NUMBER, TM_IF_GIVEN | TM_IF_ROOM},
    {"cost_per_run", "cost/run", TM_STYLE_DOLLARS, TM_IF_GIVEN},
    {"cost_per_solved_case", "cost/solved", TM_STYLE_DOLLARS, TM_IF_GIVEN},
    SCRIPT_COLUMN("cost_per_pass"),
    SCRIPT_COLUMN("cost_estimated"),
    {"median_duration_ms", "median time", TM_STYLE_DURATION, TM_IF_GIVEN},
    {"p95_duration_ms", "p95", TM_STYLE_DURATION, TM_IF_GIVEN},
    SCRIPT_COLUMN("mean_score"),
    {0}};

static const TmColumn people_columns[] = {
    {"human_help_rate", "runs with help", TM_STYLE_RATE, 0},
    {"human_minutes", "minutes", TM_STYLE_NUMBER, TM_IF_GIVEN},
    {"labelled_runs", "labelled", TM_STYLE_NUMBER, 0},
    {"false_passes", "false passes", TM_STYLE_NUMBER, TM_IF_GIVEN},
    {"false_pass_rate", "of passes", TM_STYLE_RATE, TM_IF_GIVEN},
    {0}};

static const TmColumn repeat_columns[] = {{"k", NULL, TM_STYLE_NUMBER, 0},
                                          {"pass_at_k", "pass@k", TM_STYLE_RATE, 0},
                                          INTERVAL_COLUMN("any_interval"),
                                          {"pass_hat_k", "pass^k", TM_STYLE_RATE, 0},
                                          INTERVAL_COLUMN("all_interval"),
                                          {"left_out", "left out", TM_STYLE_NUMBER, TM_IF_GIVEN},
                                          {0}};

static const TmColumn score_columns[] = {{"score", NULL, TM_STYLE_TEXT, 0},
                                         {"cases", NULL, TM_STYLE_NUMBER, 0},
                                         {"mean", NULL, TM_STYLE_NUMBER, 0},
                                         SCRIPT_COLUMN("low"),
                                         SCRIPT_COLUMN("high"),
                                         INTERVAL_COLUMN("interval"),
                                         {0}};

typedef struct {
    TmResult *result;
    TmArena *arena;
    const TmSurvey *survey;
    const TmGrouping *grouping;
    gboolean all_ks;
    TmColumn *key_columns;
    TmTable *groups, *repeats, *effort, *people, *scores;
    gboolean every_k, cost_estimated;
} Tables;

static gboolean is_figure(const char *name) {
    const TmColumn *const lists[] = {group_columns, effort_columns, people_columns, repeat_columns,
                                     score_columns};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        for (const TmColumn *column = lists[i]; column->name; column++)
            if (g_str_equal(column->name, name)) return TRUE;
    return g_str_has_prefix(name, "pass_") || g_str_has_prefix(name, "left_out_");
}

static gboolean key_varies(const TmGrouping *grouping, guint key) {
    for (guint i = 1; i < grouping->count; i++)
        if (g_strcmp0(grouping->groups[i].values[key], grouping->groups->values[key]) != 0)
            return TRUE;
    return FALSE;
}

/* People are shown the keys that tell the groups apart. */
static TmColumn *key_columns(TmArena *arena, const TmGrouping *grouping) {
    TmColumn *columns = tm_arena_new0(arena, TmColumn, grouping->key_count + 1);
    for (guint i = 0; i < grouping->key_count; i++) {
        const char *key = grouping->keys[i];
        columns[i] =
            (TmColumn){is_figure(key) ? tm_arena_printf(arena, "label_%s", key) : key, key,
                       TM_STYLE_TEXT, key_varies(grouping, i) ? TM_WRAPPED : TM_FOR_SCRIPTS};
    }
    return columns;
}

static void add_columns(TmTable *table, const TmColumn *columns, guint flags) {
    for (; columns->name; columns++)
        tm_table_add_column(table, (TmColumn){columns->name, columns->heading, columns->style,
                                              columns->flags | flags});
}

static TmTable *add_table(Tables *tables, const char *name, const TmColumn *columns, guint flags) {
    TmTable *table = tm_result_add_table(tables->result, name, NULL, tables->key_columns);
    add_columns(table, columns, 0);
    table->flags = flags;
    return table;
}

static void add_row(const Tables *tables, TmTable *table, const TmGroup *group) {
    tm_table_add_row(table);
    for (guint i = 0; i < tables->grouping->key_count; i++)
        tm_table_put_text(table, tables->key_columns[i].name, group->values[i]);
}

static const char *rate_interval(TmArena *arena, TmEstimate rate) {
    return tm_format_interval(arena, TM_STYLE_RATE, rate.low, rate.high);
}

static void put_rates(TmTable *table, const TmGroup *group, const TmRates *rates) {
    static const char *const counts[TM_OUTCOMES] = {"passed", "failed", "invalid", "unjudged"};
    tm_table_put_integer(table, "cases", rates->cases);
    tm_table_put_integer(table, "runs", rates->runs);
    for (int i = 0; i < TM_OUTCOMES; i++)
        tm_table_put_integer(table, counts[i], rates->outcomes[i]);
    tm_table_put_real(table, "pass_rate", rates->pooled_rate);
    tm_table_put_real(table, "wilson_low", rates->pooled.low);
    tm_table_put_real(table, "wilson_high", rates->pooled.high);
    tm_table_put_real(table, "pass_at_1", rates->pass_at_1.value);
    tm_table_put_real(table, "low", rates->pass_at_1.low);
    tm_table_put_real(table, "high", rates->pass_at_1.high);
    tm_table_put_text(table, "interval", rate_interval(table->arena, rates->pass_at_1));
    tm_table_put_real(table, "change", group->change);
    tm_table_put_real(table, "change_p_value", group->change_p_value);
    tm_table_put_integer(table, "first_date_ms", group->first_ms);
    tm_table_put_integer(table, "last_date_ms", group->last_ms);
    tm_table_put_integer(table, "solved_cases", rates->solved_cases);
}

/* A division by zero gives no finite number, and so a null. */
static void put_effort(TmTable *table, const TmRates *rates, const TmGroupFigures *figures) {
    const TmEffort *effort = &figures->effort;
    double cost = tm_moments_mean(&effort->measures[TM_MEASURE_COST]), spent = cost * rates->runs;
    double tokens = tm_moments_mean(&effort->measures[TM_MEASURE_TOKENS]);
    tm_table_put_real(table, "attempts_to_success", rates->attempts_to_success);
    tm_table_put_real(table, "steps_per_run", tm_moments_mean(&effort->measures[TM_MEASURE_STEPS]));
    tm_table_put_real(table, "tokens_per_run",
                      table->flags & TM_FOR_PEOPLE ? round(tokens) : tokens);
    tm_table_put_real(table, "cost_per_run", cost);
    tm_table_put_real(table, "cost_per_solved_case", spent / rates->solved_cases);
    tm_table_put_real(table, "cost_per_pass", spent / rates->outcomes[TM_OUTCOME_PASS]);
    if (!isnan(spent)) tm_table_put_boolean(table, "cost_estimated", effort->cost_estimated);
    tm_table_put_real(table, "median_duration_ms", figures->duration_ms[TM_MEDIAN]);
    tm_table_put_real(table, "p95_duration_ms", figures->duration_ms[TM_P95]);
    tm_table_put_real(table, "mean_score", tm_moments_mean(&effort->scores));
}

static void put_people(TmTable *table, const TmRates *rates, const TmEffort *effort) {
    tm_table_put_real(table, "human_help_rate", (double)effort->helped / rates->runs);
    if (effort->help_minutes.count)
        tm_table_put_real(table, "human_minutes", effort->help_minutes.sum);
    tm_table_put_integer(table, "labelled_runs", effort->labelled);
    if (effort->labelled) tm_table_put_integer(table, "false_passes", effort->false_passes);
    tm_table_put_real(table, "false_pass_rate",
                      (double)effort->false_passes / effort->labelled_passes);
}

/* The columns of `groups` for one k. Those of pass@1 are there already. */
static const char *const k_columns[][2] = {
    {"pass_at_", ""},      {"pass_at_", "_low"},   {"pass_at_", "_high"}, {"pass_hat_", ""},
    {"pass_hat_", "_low"}, {"pass_hat_", "_high"}, {"left_out_", ""}};

static gsize first_k_column(guint k) {
    return k == 1 ? 3 : 0;
}

static const char *k_column(TmArena *arena, gsize column, guint k) {
    return tm_arena_printf(arena, "%s%u%s", k_columns[column][0], k, k_columns[column][1]);
}

static void add_repeat_row(Tables *tables, const TmGroup *group, guint cases, guint k,
                           const TmRepeats *repeats) {
    TmTable *table = tables->repeats;
    add_row(tables, table, group);
    tm_table_put_integer(table, "k", k);
    tm_table_put_real(table, "pass_at_k", repeats->pass_at_k.value);
    tm_table_put_text(table, "any_interval", rate_interval(tables->arena, repeats->pass_at_k));
    tm_table_put_real(table, "pass_hat_k", repeats->pass_hat_k.value);
    tm_table_put_text(table, "all_interval", rate_interval(tables->arena, repeats->pass_hat_k));
    if (cases > repeats->pass_at_k.cases)
        tm_table_put_integer(table, "left_out", cases - repeats->pass_at_k.cases);
}

static void put_repeats(Tables *tables, const TmGroup *group, guint cases, gboolean in_detail) {
    TmRepeats largest = {0};
    guint largest_k = 0;
    const TmRepeatSums *sums = tables->survey->figures[group->number]->repeats;
    for (const guint *k = tables->survey->asked.ks; *k; k++) {
        TmRepeats repeats = tm_repeats_from(sums++);
        TmEstimate any = repeats.pass_at_k, all = repeats.pass_hat_k;
        const double values[] = {any.value, any.low, any.high, all.value, all.low, all.high};
        gsize column = first_k_column(*k);
        for (; column < G_N_ELEMENTS(values); column++)
            tm_table_put_real(tables->groups, k_column(tables->arena, column, *k), values[column]);
        tm_table_put_integer(tables->groups, k_column(tables->arena, column, *k),
                             cases - any.cases);
        if (tables->all_ks || (tables->every_k && any.cases))
            add_repeat_row(tables, group, cases, *k, &repeats);
        else if (in_detail && 2 * any.cases > cases)
            largest = repeats, largest_k = *k;
    }
    if (largest_k) add_repeat_row(tables, group, cases, largest_k, &largest);
}

static void add_scores(Tables *tables, const TmGroup *group) {
    TmTable *table = tables->scores;
    const TmScoreSums *score = tables->survey->figures[group->number]->scores;
    for (; score; score = score->next) {
        TmEstimate mean = tm_mean(&score->cases);
        add_row(tables, table, group);
        tm_table_put_text(table, "score", score->name);
        tm_table_put_integer(table, "cases", mean.cases);
        tm_table_put_real(table, "mean", mean.value);
        tm_table_put_real(table, "low", mean.low);
        tm_table_put_real(table, "high", mean.high);
        tm_table_put_text(table, "interval",
                          tm_format_interval(tables->arena, TM_STYLE_NUMBER, mean.low, mean.high));
    }
}

static void add_group(Tables *tables, const TmGroup *group, const TmRates *rates) {
    gboolean in_detail = tables->grouping->count <= MOST_GROUPS_IN_DETAIL;
    const TmGroupFigures *figures = tables->survey->figures[group->number];
    const TmEffort *effort = &figures->effort;
    add_row(tables, tables->groups, group);
    put_rates(tables->groups, group, rates);
    put_repeats(tables, group, rates->cases, in_detail);
    put_effort(tables->groups, rates, figures);
    put_people(tables->groups, rates, effort);
    add_scores(tables, group);
    tables->cost_estimated |= effort->cost_estimated;
    add_row(tables, tables->effort, group);
    put_effort(tables->effort, rates, figures);
    if (!effort->helped && !effort->labelled) return;
    add_row(tables, tables->people, group);
    put_people(tables->people, rates, effort);
}

static const char *group_name(const Tables *tables, const TmGroup *group) {
    g_autoptr(GString) name = g_string_new(NULL);
    for (guint i = 0; i < tables->grouping->key_count; i++)
        if (!(tables->key_columns[i].flags & TM_FOR_SCRIPTS))
            g_string_append_printf(name, "%s%s", name->len ? " " : "",
                                   group->values[i] ? group->values[i] : "-");
    return tm_arena_strdup(tables->arena, name->str);
}

static void say_headline(const Tables *tables, const TmRates *rates) {
    TmArena *arena = tables->arena;
    const TmRates *lowest = NULL, *highest = NULL;
    for (const TmRates *each = rates; each < rates + tables->grouping->count; each++) {
        if (!each->pass_at_1.cases) continue;
        if (!lowest || each->pass_at_1.value < lowest->pass_at_1.value) lowest = each;
        if (!highest || each->pass_at_1.value >= highest->pass_at_1.value) highest = each;
    }
    const TmGroup *groups = tables->grouping->groups;
    if (!lowest || !highest)
        tm_result_say(tables->result, TM_PART_HEADLINE,
                      "No run has a verdict yet. Add verdicts with `tracemine ingest REPORT`, "
                      "`tracemine judge` or `tracemine label`.");
    else if (lowest == highest)
        tm_result_say(tables->result, TM_PART_HEADLINE, "pass@1 is %s (95%% interval %s) over %s.",
                      tm_format(arena, TM_STYLE_RATE, lowest->pass_at_1.value),
                      rate_interval(arena, lowest->pass_at_1),
                      tm_format_count(arena, lowest->pass_at_1.cases, "case"));
    else
        tm_result_say(tables->result, TM_PART_HEADLINE, "pass@1 ranges from %s (%s) to %s (%s).",
                      tm_format(arena, TM_STYLE_RATE, lowest->pass_at_1.value),
                      group_name(tables, groups + (lowest - rates)),
                      tm_format(arena, TM_STYLE_RATE, highest->pass_at_1.value),
                      group_name(tables, groups + (highest - rates)));
}

static void say_changes(const Tables *tables) {
    const TmGrouping *grouping = tables->grouping;
    const char **changes = tm_arena_new0(tables->arena, const char *, grouping->count + 1);
    guint count = 0;
    for (const TmGroup *group = grouping->groups + grouping->count; group-- > grouping->groups;)
        if (!isnan(group->change))
            changes[count++] =
                tm_arena_printf(tables->arena, "%s (%s)", group_name(tables, group),
                                tm_format(tables->arena, TM_STYLE_POINTS, group->change));
    if (count)
        tm_result_say(tables->result, TM_PART_SENTENCE, "A real change began with %s.",
                      tm_format_names(tables->arena, changes));
    else if (grouping->groups[grouping->count - 1].series + 1 < grouping->count)
        tm_result_say(tables->result, TM_PART_SENTENCE,
                      "In time order, no %s began a change that is more than chance.",
                      grouping->keys[grouping->trend_key]);
}

static void add_tables(Tables *tables) {
    tables->groups = add_table(tables, "groups", group_columns, 0);
    guint ks = 0;
    for (const guint *k = tables->survey->asked.ks; *k; k++, ks++)
        for (gsize i = first_k_column(*k); i < G_N_ELEMENTS(k_columns); i++)
            tm_table_add_column(tables->groups,
                                (TmColumn)SCRIPT_COLUMN(k_column(tables->arena, i, *k)));
    add_columns(tables->groups, effort_columns, TM_FOR_SCRIPTS);
    add_columns(tables->groups, people_columns, TM_FOR_SCRIPTS);
    tables->every_k = ks * tables->grouping->count <= MOST_REPEAT_ROWS;
    /* With both flags, a table is seen only when it is asked for by name. */
    guint aside = tables->grouping->count > MOST_GROUPS_IN_DETAIL ? TM_FOR_SCRIPTS : 0;
    tables->repeats = add_table(tables, "repeats", repeat_columns, TM_FOR_PEOPLE);
    tables->effort = add_table(tables, "effort", effort_columns, TM_FOR_PEOPLE | aside);
    tables->people = add_table(tables, "people", people_columns, TM_FOR_PEOPLE | aside);
    tables->scores = add_table(tables, "scores", score_columns, aside);
}

/* By case, the question is that case's own rate, for which its trials are independent. */
static TmRates rates_of(const TmSurvey *survey, const TmGroup *group) {
    TmRates rates = tm_rates_from(&survey->figures[group->number]->rates);
    if (rates.cases == 1 && g_strv_contains(survey->grouping->keys, "case_id")) {
        rates.pass_at_1.low = rates.pooled.low;
        rates.pass_at_1.high = rates.pooled.high;
    }
    return rates;
}

/* In a narrow terminal, a column of zeros gives way to the names of the groups. */
static void let_zeros_yield(TmTable *table, const char *name) {
    guint at = 0;
    while (!g_str_equal(g_array_index(table->columns, TmColumn, at).name, name)) at++;
    for (guint row = 0; row < table->rows->len; row++)
        if (tm_json_integer(tm_table_cell(table, row, at), NULL)) return;
    g_array_index(table->columns, TmColumn, at).flags |= TM_IF_ROOM;
}

void tm_add_stats(TmResult *result, const TmSurvey *survey, TmStatsView view) {
    TmArena *arena = result->arena;
    const TmGrouping *grouping = survey->grouping;
    Tables tables = {result,   arena,       survey,
                     grouping, view.all_ks, .key_columns = key_columns(arena, grouping)};
    TmRates *rates = tm_arena_new0(arena, TmRates, grouping->count);
    for (guint i = 0; i < grouping->count; i++) rates[i] = rates_of(survey, &grouping->groups[i]);
    if (grouping->count) say_headline(&tables, rates);
    if (grouping->count && survey->asked.trend) say_changes(&tables);
    add_tables(&tables);
    if (!grouping->count) return;
    guint shown = (guint)MIN(grouping->count, view.limit);
    gboolean one_trend = survey->asked.trend && grouping->groups[grouping->count - 1].series == 0;
    guint first = one_trend ? grouping->count - shown : 0;
    for (guint i = first; i < first + shown; i++)
        add_group(&tables, &grouping->groups[i], &rates[i]);
    let_zeros_yield(tables.groups, "invalid");
    let_zeros_yield(tables.groups, "unjudged");

    if (tables.cost_estimated)
        tm_result_say(result, TM_PART_SENTENCE, "Costs are estimated from tokens and your prices.");
    if (shown < grouping->count)
        tm_result_say(result, TM_PART_HINT, "These are the %s %u of %s; --limit 0 shows all.",
                      one_trend ? "last" : "first", shown,
                      tm_format_count(arena, grouping->count, "group"));
    if (grouping->count > MOST_GROUPS_IN_DETAIL)
        tm_result_say(result, TM_PART_HINT, "More: --k 5, --table effort, --table scores.");
    tm_result_say(result, TM_PART_HINT, "Covers %s: %s.",
                  tm_format_count(arena, survey->run_count, "run"),
                  tm_describe_runs(arena, grouping->samples));
}
