#include "report/pattern_tables.h"

#include "stats/correction.h"
#include "stats/distributions.h"

/* People see this many families, as the patterns take most of the screen. */
enum { FAMILIES_SHOWN = 3 };

static const TmColumn pattern_columns[] = {
    {"pattern_id", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
    {"short_id", "pattern", TM_STYLE_TEXT, TM_FOR_PEOPLE | TM_NEVER_CUT},
    {"kind", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
    {"title", NULL, TM_STYLE_TEXT, 0},
    {"family", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
    {"patterns", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
    {"runs", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
    {"failed_runs", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
    {"invalid_runs", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
    {"failed_of_runs", "fail/runs", TM_STYLE_TEXT, TM_FOR_PEOPLE | TM_NEVER_CUT},
    {"link", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
    {"standing", "link", TM_STYLE_TEXT, TM_FOR_PEOPLE | TM_NEVER_CUT},
    {"trend", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
    {"change", "trend", TM_STYLE_TEXT, TM_FOR_PEOPLE | TM_IF_GIVEN | TM_NEVER_CUT},
    {"excess_failures", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
    {"excess_low", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
    {"excess_high", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
    {"excess", NULL, TM_STYLE_NUMBER, TM_FOR_PEOPLE | TM_IF_GIVEN},
    {"interval", NULL, TM_STYLE_TEXT, TM_FOR_PEOPLE | TM_IF_GIVEN | TM_IF_ROOM | TM_NEVER_CUT},
    {"q_value", NULL, TM_STYLE_P_VALUE, TM_FOR_SCRIPTS},
    {"wasted_calls", "wasted", TM_STYLE_NUMBER, TM_IF_ROOM},
    {"cases", NULL, TM_STYLE_NUMBER, TM_IF_ROOM},
    {"class", NULL, TM_STYLE_TEXT, TM_IF_ROOM | TM_NEVER_CUT},
    {0}};

const char *tm_short_pattern_id(TmArena *arena, const char *id) {
    enum { DIGITS = 7 };
    return tm_arena_copy(arena, id, MIN(strlen(id), DIGITS));
}

const char *tm_excess_interval_in_words(TmArena *arena, const TmMined *mined) {
    return tm_format_interval(arena, TM_STYLE_NUMBER, round(mined->excess_interval.low),
                              round(mined->excess_interval.high));
}

const char *tm_excess_in_words(TmArena *arena, const TmMined *mined) {
    if (isnan(mined->excess_failures)) return NULL;
    return tm_arena_printf(arena, "%s (%s)",
                           tm_format(arena, TM_STYLE_NUMBER, round(mined->excess_failures)),
                           tm_excess_interval_in_words(arena, mined));
}

static void add_pattern_row(TmTable *table, const TmMined *mined) {
    const TmPattern *pattern = &mined->pattern;
    const char *kind = tm_pattern_kind_names[pattern->kind], *link = tm_link_names[mined->link];
    tm_table_add_row(table);
    tm_table_put_text(table, "pattern_id", mined->id);
    tm_table_put_text(table, "short_id", tm_short_pattern_id(table->arena, mined->id));
    tm_table_put_text(table, "kind", kind);
    tm_table_put_text(table, "title", pattern->title);
    tm_table_put_text(table, "family", pattern->family);
    tm_table_put_integer(table, "patterns", mined->members ? mined->members->len : 1);
    tm_table_put_integer(table, "runs", mined->runs);
    tm_table_put_integer(table, "failed_runs", mined->outcomes[TM_OUTCOME_FAIL]);
    tm_table_put_integer(table, "invalid_runs", mined->outcomes[TM_OUTCOME_INVALID]);
    tm_table_put_text(
        table, "failed_of_runs",
        tm_arena_printf(table->arena, "%4u/%u", mined->outcomes[TM_OUTCOME_FAIL], mined->runs));
    tm_table_put_text(table, "link", link);
    tm_table_put_text(table, "standing", pattern->kind >= TM_PATTERN_VERDICT ? kind : link);
    tm_table_put_text(table, "trend", tm_trend_name(mined->trend));
    if (mined->trend != TM_TREND_STEADY)
        tm_table_put_text(table, "change", tm_trend_name(mined->trend));
    tm_table_put_real(table, "excess_failures", mined->excess_failures);
    tm_table_put_real(table, "excess_low", mined->excess_interval.low);
    tm_table_put_real(table, "excess_high", mined->excess_interval.high);
    if (mined->link == TM_LINK_STRONG && !isnan(mined->excess_failures)) {
        tm_table_put_real(table, "excess", round(mined->excess_failures));
        tm_table_put_text(table, "interval", tm_excess_interval_in_words(table->arena, mined));
    }
    tm_table_put_real(table, "q_value", mined->q_value);
    tm_table_put_integer(table, "wasted_calls", mined->wasted_calls);
    tm_table_put_integer(table, "cases", mined->cases);
    tm_table_put_text(table, "class", tm_class_names[pattern->class]);
}

TmTable *tm_add_pattern_table(TmResult *result, const char *name, const GPtrArray *list,
                              guint limit) {
    TmTable *table = tm_result_add_table(result, name, NULL, pattern_columns);
    for (guint i = 0; i < MIN(list->len, limit); i++) add_pattern_row(table, list->pdata[i]);
    return table;
}

/* A family of one says nothing that its pattern has not. */
static void add_families_for_people(TmResult *result, const GPtrArray *families, guint limit) {
    static const TmColumn columns[] = {
        {"family", NULL, TM_STYLE_TEXT, 0},     {"kind", NULL, TM_STYLE_TEXT, TM_NEVER_CUT},
        {"patterns", NULL, TM_STYLE_NUMBER, 0}, {"runs", NULL, TM_STYLE_NUMBER, 0},
        {"failed", NULL, TM_STYLE_NUMBER, 0},   {"cases", NULL, TM_STYLE_NUMBER, TM_IF_ROOM},
        {"wasted", NULL, TM_STYLE_NUMBER, 0},   {0}};
    TmTable *table = tm_result_add_table(result, "large_families", NULL, columns);
    table->flags = TM_FOR_PEOPLE;
    for (guint i = 0; i < families->len && table->rows->len < limit; i++) {
        const TmMined *family = families->pdata[i];
        if (family->members->len == 1) continue;
        tm_table_add_row(table);
        tm_table_put_text(table, "family", family->pattern.title);
        tm_table_put_text(table, "kind", tm_pattern_kind_names[family->pattern.kind]);
        tm_table_put_integer(table, "patterns", family->members->len);
        tm_table_put_integer(table, "runs", family->runs);
        tm_table_put_integer(table, "failed", family->outcomes[TM_OUTCOME_FAIL]);
        tm_table_put_integer(table, "cases", family->cases);
        tm_table_put_integer(table, "wasted", family->wasted_calls);
    }
}

typedef struct {
    TmClass class;
    guint outcomes[TM_OUTCOMES];
} ClassCount;

static guint not_passed(const ClassCount *count) {
    return count->outcomes[TM_OUTCOME_FAIL] + count->outcomes[TM_OUTCOME_INVALID];
}

static int by_failures(const void *left, const void *right) {
    const ClassCount *a = left, *b = right;
    guint a_failed = a->outcomes[TM_OUTCOME_FAIL], b_failed = b->outcomes[TM_OUTCOME_FAIL];
    if (a_failed != b_failed) return a_failed > b_failed ? -1 : 1;
    return (int)a->class - (int)b->class;
}

/* `counts` has a last one for the runs without a class. */
static gboolean count_classes(TmStore *store, const TmParts *parts, ClassCount *counts,
                              GError **error) {
    for (TmClass class = 0; class < TM_CLASSES; class ++) counts[class].class = class;
    for (guint part = 0; part < parts->count; part++) {
        g_autofree TmClass *classes =
            tm_parts_load(parts, part, error) ? tm_load_classes(store, parts->set, error) : NULL;
        if (!classes) return FALSE;
        for (guint i = 0; i < parts->set->runs->len; i++)
            counts[classes[i]].outcomes[tm_run_at(parts->set, i)->outcome]++;
    }
    return TRUE;
}

static void add_classes(TmResult *result, ClassCount *counts) {
    static const TmColumn columns[] = {{"class", NULL, TM_STYLE_TEXT, 0},
                                       {"failed_runs", NULL, TM_STYLE_NUMBER, 0},
                                       {"invalid_runs", NULL, TM_STYLE_NUMBER, 0},
                                       {0}};
    qsort(counts, TM_CLASSES, sizeof *counts, by_failures);
    TmTable *table = tm_result_add_table(result, "classes", NULL, columns);
    table->flags = TM_FOR_SCRIPTS;
    g_autoptr(GString) words = g_string_new(NULL);
    for (const ClassCount *count = counts; count < counts + TM_CLASSES; count++) {
        if (!not_passed(count)) continue;
        tm_table_add_row(table);
        tm_table_put_text(table, "class", tm_class_names[count->class]);
        tm_table_put_integer(table, "failed_runs", count->outcomes[TM_OUTCOME_FAIL]);
        tm_table_put_integer(table, "invalid_runs", count->outcomes[TM_OUTCOME_INVALID]);
        g_string_append_printf(words, "%s%s %s", words->len ? ", " : "",
                               tm_class_names[count->class],
                               tm_format(result->arena, TM_STYLE_NUMBER, not_passed(count)));
    }
    if (words->len) tm_result_say(result, TM_PART_SENTENCE, "Suspected causes: %s.", words->str);
}

const char *tm_coverage_in_words(TmArena *arena, const TmRanking *ranking) {
    const TmRunSet *set = ranking->catalog->set;
    return tm_arena_printf(arena, "%s of %s and %s",
                           tm_format_count(arena, ranking->catalog->parts.run_count, "run"),
                           tm_format_count(arena, set->case_count, "case"),
                           tm_format_count(arena, tm_periods_count(ranking->batches), "batch"));
}

static const char *links_in_words(TmArena *arena, const TmRanking *ranking) {
    const GPtrArray *patterns = ranking->catalog->patterns;
    guint strong = 0, gone = 0;
    for (guint i = 0; i < patterns->len; i++) {
        const TmMined *mined = patterns->pdata[i];
        strong += mined->link == TM_LINK_STRONG && mined->trend != TM_TREND_GONE;
        gone += mined->link == TM_LINK_STRONG && mined->trend == TM_TREND_GONE;
    }
    if (!patterns->len && ranking->catalog->ignored->len) return "Every pattern is ignored.";
    if (!patterns->len) return "No errors, behaviours or rejections were found.";
    if (strong)
        return tm_arena_printf(arena, "%s strongly linked to failure.",
                               tm_arena_printf(arena, "%s %s",
                                               tm_format_count(arena, strong, "pattern"),
                                               strong == 1 ? "is" : "are"));
    if (gone) return "What was strongly linked to failure is gone.";
    if (!ranking->judged_cases) return "No run has a verdict, so patterns rank by wasted calls.";
    if (!ranking->mixed_cases)
        return "No link can be strong: no case has both a pass and a failure. Run more trials.";
    return tm_arena_printf(arena, "No link to failure is strong; %s of %s had both outcomes.",
                           tm_format(arena, TM_STYLE_NUMBER, ranking->mixed_cases),
                           tm_format_count(arena, ranking->judged_cases, "case"));
}

static void add_headline(TmResult *result, const TmRanking *ranking) {
    TmArena *arena = result->arena;
    const TmMined *broken = tm_ranking_broken_environment(ranking);
    if (broken)
        tm_result_say(result, TM_PART_HEADLINE, "Fix the environment first: %s of %s met \"%s\".",
                      tm_format(arena, TM_STYLE_NUMBER, broken->runs),
                      tm_format_count(arena, ranking->catalog->parts.run_count, "run"),
                      broken->pattern.title);
    tm_result_say(result, broken ? TM_PART_SENTENCE : TM_PART_HEADLINE, "%s",
                  links_in_words(arena, ranking));
}

gboolean tm_add_mining(TmResult *result, TmStore *store, const TmRanking *ranking, guint limit,
                       GError **error) {
    const TmCatalog *catalog = ranking->catalog;
    TmArena *arena = result->arena;
    ClassCount classes[TM_CLASSES + 1] = {0};
    if (!count_classes(store, &catalog->parts, classes, error)) return FALSE;
    if (catalog->parts.run_count) add_headline(result, ranking);
    guint shown = tm_add_pattern_table(result, "patterns", catalog->patterns, limit)->rows->len;
    tm_add_pattern_table(result, "families", catalog->families, limit)->flags = TM_FOR_SCRIPTS;
    add_families_for_people(result, catalog->families, limit >= G_MAXINT ? limit : FAMILIES_SHOWN);
    add_classes(result, classes);
    if (!catalog->parts.run_count) return TRUE;
    guint ignored = catalog->ignored->len;
    tm_result_say(result, TM_PART_HINT, "%u of %s%s, in %s.", shown,
                  tm_format_count(arena, catalog->patterns->len, "pattern"),
                  ignored ? tm_arena_printf(arena, " (%u more ignored)", ignored) : "",
                  tm_coverage_in_words(arena, ranking));
    tm_result_say(result, TM_PART_HINT, "%s",
                  shown ? "Next: `tracemine mine PATTERN`, or `tracemine propose`."
                        : "`tracemine runs` shows whether their steps were recorded.");
    return TRUE;
}

typedef struct {
    const TmMined *mined;
    const TmPeriodCount *sides;
    double delta, q_value;
} Difference;

static int by_size(const void *left, const void *right) {
    double a = fabs(((const Difference *)left)->delta),
           b = fabs(((const Difference *)right)->delta);
    return (a < b) - (a > b);
}

static GArray *find_differences(const TmCatalog *catalog, guint a_count) {
    const GPtrArray *patterns = catalog->patterns;
    g_autoptr(TmPeriods) sides = tm_periods_of_sides(catalog->set, a_count);
    g_autofree double *q_values = g_new0(double, patterns->len + 1);
    for (guint i = 0; i < patterns->len; i++) {
        const TmMined *mined = patterns->pdata[i];
        q_values[i] = mined->runs < TM_LEAST_RUNS ? NAN : tm_periods_shift(sides, mined).p_value;
    }
    tm_benjamini_hochberg(q_values, patterns->len, q_values);
    GArray *differences = g_array_new(FALSE, FALSE, sizeof(Difference));
    for (guint i = 0; i < patterns->len; i++) {
        if (!(q_values[i] <= TM_ALPHA)) continue;
        const TmPeriodCount *counts = tm_periods_tally(sides, patterns->pdata[i], catalog->arena);
        Difference difference = {patterns->pdata[i], counts,
                                 tm_period_rate(&counts[1]) - tm_period_rate(&counts[0]),
                                 q_values[i]};
        g_array_append_val(differences, difference);
    }
    g_array_sort(differences, by_size);
    return differences;
}

gboolean tm_add_pattern_differences(TmResult *result, TmStore *store, const TmRunSet *set,
                                    guint a_count, guint limit, GError **error) {
    static const TmColumn columns[] = {
        {"pattern_id", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
        {"short_id", "pattern", TM_STYLE_TEXT, TM_FOR_PEOPLE | TM_NEVER_CUT},
        {"kind", NULL, TM_STYLE_TEXT, TM_IF_ROOM},
        {"title", NULL, TM_STYLE_TEXT, 0},
        {"class", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS},
        {"a_runs", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
        {"b_runs", NULL, TM_STYLE_NUMBER, TM_FOR_SCRIPTS},
        {"a_rate", "in A", TM_STYLE_RATE, 0},
        {"b_rate", "in B", TM_STYLE_RATE, 0},
        {"delta", NULL, TM_STYLE_POINTS, TM_FOR_SCRIPTS},
        {"q_value", "q", TM_STYLE_P_VALUE, TM_IF_ROOM},
        {0}};
    g_autoptr(TmCatalog) catalog = tm_catalog_load(store, set, error);
    if (!catalog) return FALSE;
    g_autoptr(GArray) differences = find_differences(catalog, a_count);
    TmTable *table = tm_result_add_table(result, "patterns", "Patterns that differ", columns);
    for (guint i = 0; i < MIN(differences->len, limit); i++) {
        const Difference *difference = &g_array_index(differences, Difference, i);
        const TmMined *mined = difference->mined;
        tm_table_add_row(table);
        tm_table_put_text(table, "pattern_id", mined->id);
        tm_table_put_text(table, "short_id", tm_short_pattern_id(table->arena, mined->id));
        tm_table_put_text(table, "kind", tm_pattern_kind_names[mined->pattern.kind]);
        tm_table_put_text(table, "title", mined->pattern.title);
        tm_table_put_text(table, "class", tm_class_names[mined->pattern.class]);
        tm_table_put_integer(table, "a_runs", difference->sides[0].met);
        tm_table_put_integer(table, "b_runs", difference->sides[1].met);
        tm_table_put_real(table, "a_rate", tm_period_rate(&difference->sides[0]));
        tm_table_put_real(table, "b_rate", tm_period_rate(&difference->sides[1]));
        tm_table_put_real(table, "delta", difference->delta);
        tm_table_put_real(table, "q_value", difference->q_value);
    }
    return TRUE;
}
