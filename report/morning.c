#include "report/morning.h"

#include "report/compare_tables.h"
#include "report/morning_answers.h"
#include "report/pattern_tables.h"
#include "report/soundness_tables.h"
#include "report/stats_tables.h"

enum { MOST_DRAFTS = 12, MOST_PATTERNS = 300 };

int tm_compare_run_keys(const void *left, const void *right) {
    const TmRun *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

static void find_sides(TmMorning *morning) {
    const TmRunSet *set = morning->input.set;
    morning->sides = tm_arena_new0(morning->arena, const char *, set->runs->len);
    for (int side = 0; morning->input.comparison && side < TM_SIDES; side++) {
        TmRunList runs = morning->input.comparison->pairing->runs[side];
        for (guint i = 0, place = 0; i < runs.count; i++)
            if (g_array_binary_search(set->runs, runs.runs[i], tm_compare_run_keys, &place))
                morning->sides[place] = side == TM_A ? "A" : "B";
    }
}

/* The runs of B's batches: an earlier night that serves as A is not the one being judged. */
static TmRunList runs_of_the_night(const TmMorning *morning, TmRunList all) {
    TmArena *arena = morning->arena;
    if (!morning->input.comparison) return all;
    TmRunList of_b = tm_cohort_samples(arena, morning->input.comparison->pairing->runs[TM_B]);
    const char **batches = tm_distinct_values(arena, of_b, "batch");
    TmRunList night = {tm_arena_new0(arena, const TmRun *, all.count), 0};
    for (guint i = 0; i < all.count; i++)
        if (all.runs[i]->cohort->batch && g_strv_contains(batches, all.runs[i]->cohort->batch))
            night.runs[night.count++] = all.runs[i];
    return night.count ? night : all;
}

static gboolean add_rates(TmMorning *morning, GError **error) {
    static const guint ks[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0};
    static const char *const keys[] = {"suite", "harness", "model", "batch", NULL};
    TmParts all = tm_one_part(morning->input.set);
    const TmSurvey *survey =
        tm_survey(morning->arena, &all, (TmQuestions){.keys = keys, .ks = ks}, error);
    if (!survey) return FALSE;
    tm_add_stats(morning->sections[TM_SECTION_STATS], survey, (TmStatsView){.limit = G_MAXINT});
    return TRUE;
}

guint tm_morning_runs_of_b(const TmMorning *morning, const TmMined *mined) {
    guint count = 0;
    for (guint i = 0; i < mined->meetings->len; i++)
        count += g_strcmp0(morning->sides[tm_meeting_at(mined, i)->run], "A") != 0;
    return count;
}

static double cost_to_b(const TmMorning *morning, const TmDraft *draft) {
    const TmMined *mined = draft->mined;
    return mined->excess_failures * tm_morning_runs_of_b(morning, mined) / mined->runs;
}

static int costliest_to_b_first(const void *left, const void *right, void *morning) {
    double a = cost_to_b(morning, *(const TmDraft *const *)left);
    double b = cost_to_b(morning, *(const TmDraft *const *)right);
    return (a < b) - (a > b);
}

/* The drafts are ranked over both sides, but it is B that will be mended. So what B has cured goes,
 * and the strong links change places among themselves by the failures that they cost B. */
static void choose_fixes(TmMorning *morning) {
    g_autoptr(GPtrArray) open = g_ptr_array_new(), strong = g_ptr_array_new();
    for (guint i = 0; i < morning->drafts->len; i++) {
        TmDraft *draft = &g_array_index(morning->drafts, TmDraft, i);
        if (!tm_morning_runs_of_b(morning, draft->mined)) continue;
        g_ptr_array_add(open, draft);
        if (draft->mined->link == TM_LINK_STRONG) g_ptr_array_add(strong, draft);
    }
    if (morning->input.comparison)
        g_ptr_array_sort_with_data(strong, costliest_to_b_first, morning);
    morning->fix_count = MIN(open->len, TM_FIXES);
    for (guint i = 0, taken = 0; i < morning->fix_count; i++) {
        const TmDraft *draft = open->pdata[i];
        morning->fixes[i] = draft->mined->link == TM_LINK_STRONG ? strong->pdata[taken++] : draft;
    }
}

static gboolean add_mining(TmMorning *morning, GError **error) {
    TmStore *store = morning->input.store;
    TmDraftLimits limits = TM_DRAFT_DEFAULTS;
    limits.most = MOST_DRAFTS;
    if (!(morning->ranking = tm_rank(store, morning->input.set, error)) ||
        !tm_add_mining(morning->sections[TM_SECTION_MINE], store, morning->ranking, MOST_PATTERNS,
                       error) ||
        !(morning->drafts = tm_draft_proposals(store, morning->ranking, limits, error)))
        return FALSE;
    choose_fixes(morning);
    return TRUE;
}

TmMorning *tm_morning_new(const TmMorningInput *input, GError **error) {
    g_autoptr(TmMorning) morning = g_new0(TmMorning, 1);
    TmArena *arena = morning->arena = tm_arena_new();
    TmResult **sections = morning->sections;
    morning->input = *input;
    for (int i = 0; i < TM_SECTIONS; i++) sections[i] = tm_result_new();
    find_sides(morning);

    TmRunList all = tm_run_list(arena, input->set, 0, input->set->runs->len);
    TmRunList night = runs_of_the_night(morning, all);
    const char **batches = tm_distinct_values(arena, tm_cohort_samples(arena, night), "batch");
    guint batch_count = g_strv_length((char **)batches);
    morning->title = batch_count == 1 ? *batches : tm_format_count(arena, batch_count, "batch");
    morning->coverage = tm_arena_printf(arena, "%s: %s", tm_format_count(arena, all.count, "run"),
                                        tm_describe_runs(arena, all));
    const TmSoundness *soundness = tm_soundness(arena, input->set, night);
    tm_add_soundness(sections[TM_SECTION_SOUNDNESS], soundness);

    if (!add_rates(morning, error) || !add_mining(morning, error)) return NULL;
    if (input->comparison)
        tm_add_comparison(sections[TM_SECTION_COMPARE], input->comparison, G_MAXINT, FALSE);
    if (input->comparison && input->sides &&
        !tm_add_pattern_differences(sections[TM_SECTION_COMPARE], input->store, input->sides,
                                    input->comparison->pairing->runs[TM_A].count, MOST_PATTERNS,
                                    error))
        return NULL;
    tm_answer_soundness(morning, soundness);
    tm_answer_rates(morning);
    if (input->gate) {
        tm_add_gate(sections[TM_SECTION_GATE],
                    input->comparison ? input->comparison
                                      : &(TmComparison){.pairing = input->gate->pairing},
                    input->gate);
        tm_answer_gate(morning);
    }
    return g_steal_pointer(&morning);
}

void tm_morning_free(TmMorning *morning) {
    if (!morning) return;
    for (int i = 0; i < TM_SECTIONS; i++) tm_result_free(morning->sections[i]);
    for (gsize i = 0; i < G_N_ELEMENTS(morning->answers); i++)
        g_clear_pointer(&morning->answers[i].sentences, g_ptr_array_unref);
    g_clear_pointer(&morning->drafts, g_array_unref);
    tm_ranking_free(morning->ranking);
    tm_arena_free(morning->arena);
    g_free(morning);
}

static void add_answers(TmResult *result, const TmMorning *morning) {
    static const TmColumn columns[] = {
        {.name = "question"}, {.name = "verdict"}, {.name = "answer"}, {0}};
    TmTable *table = tm_result_add_table(result, "answers", NULL, columns);
    table->flags = TM_FOR_SCRIPTS;
    for (gsize i = 0; i < G_N_ELEMENTS(morning->answers); i++) {
        const TmAnswer *answer = &morning->answers[i];
        if (!answer->question) continue;
        g_autoptr(GString) whole = g_string_new(NULL);
        for (guint j = 0; j < answer->sentences->len; j++) {
            const char *sentence = answer->sentences->pdata[j];
            tm_result_say(result, j ? TM_PART_SENTENCE : TM_PART_HEADLINE, "%s", sentence);
            g_string_append_printf(whole, "%s%s", j ? " " : "", sentence);
        }
        tm_table_add_row(table);
        tm_table_put_text(table, "question", answer->question);
        tm_table_put_text(table, "verdict", answer->verdict);
        tm_table_put_text(table, "answer", whole->str);
    }
}

/* People get sentences, as few chat programs draw a table. */
static void add_fixes(TmResult *result, const TmMorning *morning) {
    static const TmColumn columns[] = {{.name = "pattern_id"},
                                       {.name = "title"},
                                       {.name = "runs"},
                                       {.name = "link"},
                                       {.name = "change"},
                                       {.name = "gain"},
                                       {0}};
    TmArena *arena = result->arena;
    TmTable *table = tm_result_add_table(result, "fixes", NULL, columns);
    table->flags = TM_FOR_SCRIPTS;
    for (guint i = 0; i < morning->fix_count; i++) {
        const TmDraft *fix = morning->fixes[i];
        const TmMined *mined = fix->mined;
        const char *link = tm_link_names[mined->link];
        tm_result_say(result, TM_PART_HEADLINE, "Fix %u: %s", i + 1, mined->pattern.title);
        tm_result_say(result, TM_PART_SENTENCE, "%s", fix->change);
        tm_result_say(result, TM_PART_HINT, "%s%s%s [%s]. Gain: %s.",
                      tm_format_count(arena, mined->runs, "run"),
                      morning->input.comparison
                          ? tm_arena_printf(arena, " (B: %u)", tm_morning_runs_of_b(morning, mined))
                          : "",
                      mined->link ? tm_arena_printf(arena, ", %s link", link) : "",
                      tm_short_pattern_id(arena, mined->id), fix->gain);
        tm_table_add_row(table);
        tm_table_put_text(table, "pattern_id", mined->id);
        tm_table_put_text(table, "title", mined->pattern.title);
        tm_table_put_integer(table, "runs", mined->runs);
        tm_table_put_text(table, "link", link);
        tm_table_put_text(table, "change", fix->change);
        tm_table_put_text(table, "gain", fix->gain);
    }
    if (!morning->fix_count)
        tm_result_say(result, TM_PART_HEADLINE, "Nothing recurs enough to propose a fix.");
}

void tm_add_first_screen(TmResult *result, const TmMorning *morning) {
    static const char *const tables[TM_SECTIONS] = {[TM_SECTION_SOUNDNESS] = "soundness",
                                                    [TM_SECTION_STATS] = "groups",
                                                    [TM_SECTION_COMPARE] = "summary",
                                                    [TM_SECTION_GATE] = "rules"};
    const TmComparison *comparison = morning->input.comparison;
    tm_result_say(result, TM_PART_HINT, "Covers %s.", morning->coverage);
    if (morning->input.choice)
        tm_result_say(result, TM_PART_HINT, "%s", morning->input.choice);
    else if (comparison)
        tm_result_say(result, TM_PART_HINT, "A is %s and B is %s.", comparison->names[TM_A],
                      comparison->names[TM_B]);
    add_answers(result, morning);
    add_fixes(result, morning);
    for (int i = 0; i < TM_SECTIONS; i++) {
        const TmTable *table = tables[i] ? tm_result_table(morning->sections[i], tables[i]) : NULL;
        if (table) tm_result_copy_table(result, table)->flags = TM_FOR_SCRIPTS;
    }
}
