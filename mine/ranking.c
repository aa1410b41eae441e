#include "mine/ranking.h"

#include "stats/correction.h"
#include "stats/distributions.h"

gboolean tm_ranking_turn(TmRanking *ranking, guint part, GError **error) {
    TmCatalog *catalog = ranking->catalog;
    if (catalog->part != part) {
        g_clear_pointer(&ranking->trials, tm_trials_of_part_free);
        g_clear_pointer(&ranking->batches, tm_periods_free);
    }
    if (!tm_catalog_turn(catalog, part, error)) return FALSE;
    if (!ranking->batches)
        ranking->batches = tm_periods_of_cohorts(catalog->set, ranking->period_of_cohort);
    return TRUE;
}

static TmTrialsOfPart *trials_of(TmRanking *ranking) {
    if (!ranking->trials) ranking->trials = tm_trials_of_part_new(ranking->catalog->set);
    return ranking->trials;
}

static gboolean has_trends(const TmRanking *ranking) {
    return tm_periods_count(ranking->batches) > 1;
}

/* Shows the part at hand to `trends`, which has TmTrendSums for each of the list. */
static void show_to_trends(TmRanking *ranking, GPtrArray *list, GArray *trends, gboolean again) {
    if (!has_trends(ranking)) return;
    g_array_set_size(trends, list->len);
    for (guint i = 0; i < list->len; i++) {
        const TmMined *mined = list->pdata[i];
        if (!mined->meetings->len || tm_only_member(mined)) continue;
        TmTrendSums *sums = &g_array_index(trends, TmTrendSums, i);
        TmStrata *periods = tm_periods_strata(ranking->batches, mined);
        g_autofree TmSighting *sightings = tm_sightings_of(mined);
        if (again)
            tm_trend_add(sums, periods, sightings, mined->meetings->len);
        else
            tm_trend_look(sums, periods, sightings, mined->meetings->len);
    }
}

/* What is seen in one case alone, or once or twice, comes and goes by the hundred. It is tested at
 * the same rate of false discoveries, but apart, so that it does not drown the rest. */
static void judge_trends(GPtrArray *list, const GArray *trends, gboolean recurring) {
    g_autofree double *p_values = g_new0(double, list->len + 1);
    for (guint i = 0; i < list->len; i++) {
        TmMined *mined = list->pdata[i];
        p_values[i] = NAN;
        if (tm_mined_recurs(mined) != recurring) continue;
        if (tm_only_member(mined)) {
            mined->trend = tm_only_member(mined)->trend;
            continue;
        }
        TmTrendTest test = tm_trend_from(&g_array_index(trends, TmTrendSums, i));
        mined->trend = test.trend;
        p_values[i] = test.p_value;
    }
    tm_benjamini_hochberg(p_values, list->len, p_values);
    for (guint i = 0; i < list->len; i++)
        if (p_values[i] > TM_ALPHA) ((TmMined *)list->pdata[i])->trend = TM_TREND_STEADY;
}

/* Each list has an order of its own. Errors and behaviours share the first. */
static guint list_of(const TmMined *mined) {
    return MAX(mined->pattern.kind, TM_PATTERN_BEHAVIOUR) - TM_PATTERN_BEHAVIOUR;
}

enum { LISTS = TM_PATTERN_KINDS - TM_PATTERN_BEHAVIOUR };

static int by_rank(const void *left, const void *right) {
    const TmMined *pair[] = {*(TmMined *const *)left, *(TmMined *const *)right};
    double keys[2][7];
    for (int side = 0; side < 2; side++) {
        const TmMined *mined = pair[side];
        gboolean by_link = list_of(mined) == 0;
        TmOutcome costs =
            mined->pattern.kind == TM_PATTERN_OUTAGE ? TM_OUTCOME_INVALID : TM_OUTCOME_FAIL;
        const double key[] = {mined->trend != TM_TREND_GONE,
                              mined->link,
                              isnan(mined->excess_failures) ? 0 : mined->excess_failures,
                              by_link ? (double)mined->wasted_calls : mined->outcomes[costs],
                              by_link ? mined->outcomes[costs] : mined->cases,
                              mined->runs,
                              -(double)mined->pattern.key};
        memcpy(keys[side], key, sizeof key);
    }
    for (gsize i = 0; i < G_N_ELEMENTS(keys[0]); i++)
        if (keys[0][i] != keys[1][i]) return keys[0][i] > keys[1][i] ? -1 : 1;
    return 0;
}

/* Says whose turn it is when the lists are woven into one; the lowest goes first. */
static int urgency(const TmMined *mined, guint verdicts_so_far) {
    enum { PROVEN, SUSPECT, REJECTED, BROKEN, WASTEFUL, ALSO_REJECTED, RARE, GONE };
    enum { LEADING_VERDICTS = 3 };
    if (mined->trend == TM_TREND_GONE) return GONE;
    if (mined->link == TM_LINK_STRONG) return PROVEN;
    if (mined->link == TM_LINK_WEAK) return SUSPECT;
    if (mined->pattern.kind == TM_PATTERN_OUTAGE && mined->runs >= TM_LEAST_RUNS) return BROKEN;
    if (!tm_mined_recurs(mined)) return RARE;
    if (mined->pattern.kind != TM_PATTERN_VERDICT) return WASTEFUL;
    return verdicts_so_far < LEADING_VERDICTS ? REJECTED : ALSO_REJECTED;
}

static void put_in_order(GPtrArray *list) {
    g_ptr_array_sort(list, by_rank);
    GQueue lists[LISTS] = {G_QUEUE_INIT};
    for (guint i = 0; i < list->len; i++)
        g_queue_push_tail(&lists[list_of(list->pdata[i])], list->pdata[i]);
    for (guint i = 0, verdicts = 0; i < list->len; i++) {
        GQueue *next = NULL;
        for (GQueue *queue = lists; queue < lists + LISTS; queue++)
            if (queue->head && (!next || urgency(queue->head->data, verdicts) <
                                             urgency(next->head->data, verdicts)))
                next = queue;
        const TmMined *taken = list->pdata[i] = g_queue_pop_head(next);
        verdicts += taken->pattern.kind == TM_PATTERN_VERDICT;
    }
}

/* Links and trends both need two looks at every part, and so they look together. */
static gboolean rank_list(TmRanking *ranking, GPtrArray *list, GError **error) {
    guint parts = ranking->catalog->parts.count;
    g_autoptr(TmLinker) linker = tm_linker_new(list);
    g_autoptr(GArray) trends = g_array_new(FALSE, TRUE, sizeof(TmTrendSums));
    for (guint part = 0; part < parts; part++) {
        if (!tm_ranking_turn(ranking, part, error)) return FALSE;
        if (list == ranking->catalog->patterns)
            tm_count_judged_cases(trials_of(ranking), &ranking->judged_cases,
                                  &ranking->mixed_cases);
        tm_linker_add_within(linker, trials_of(ranking));
        show_to_trends(ranking, list, trends, FALSE);
    }
    gboolean again = tm_linker_end_within(linker) || has_trends(ranking);
    for (guint part = 0; again && part < parts; part++) {
        if (!tm_ranking_turn(ranking, part, error)) return FALSE;
        tm_linker_add_across(linker, ranking->catalog->set);
        show_to_trends(ranking, list, trends, TRUE);
    }
    tm_linker_end_across(linker);
    if (has_trends(ranking)) {
        judge_trends(list, trends, TRUE);
        judge_trends(list, trends, FALSE);
    }
    put_in_order(list);
    return TRUE;
}

static guint64 hash_of_family(const TmMined *mined) {
    const char *family = mined->pattern.family;
    return tm_hash(tm_text(family ? family : ""), list_of(mined));
}

static void roll_up(TmCatalog *catalog) {
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) families =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < catalog->patterns->len; i++) {
        TmMined *mined = catalog->patterns->pdata[i];
        guint number = tm_number_of(numbers, hash_of_family(mined));
        if (number == families->len) g_ptr_array_add(families, g_ptr_array_new());
        g_ptr_array_add(families->pdata[number], mined);
    }
    for (guint i = 0; i < families->len; i++) {
        GPtrArray *members = families->pdata[i];
        const char *title = ((const TmMined *)members->pdata[0])->pattern.family;
        g_ptr_array_add(catalog->families, tm_catalog_join(catalog, members, title));
    }
}

TmRanking *tm_rank_parts(TmStore *store, const TmParts *parts, GError **error) {
    g_autoptr(TmRanking) ranking = g_new0(TmRanking, 1);
    TmCatalog *catalog = ranking->catalog = tm_catalog_new(store, parts);
    if (!(ranking->period_of_cohort = tm_order_batches(parts, error)) ||
        !rank_list(ranking, catalog->patterns, error))
        return NULL;
    roll_up(catalog);
    return rank_list(ranking, catalog->families, error) ? g_steal_pointer(&ranking) : NULL;
}

TmRanking *tm_rank(TmStore *store, const TmRunSet *set, GError **error) {
    TmParts whole = tm_one_part(set);
    return tm_rank_parts(store, &whole, error);
}

static void *identity_of(const TmMined *mined) {
    return GSIZE_TO_POINTER(mined->members ? hash_of_family(mined) : (guint64)mined->pattern.key);
}

static void take_trends(GPtrArray *list, const GPtrArray *past) {
    g_autoptr(GHashTable) trends = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < past->len; i++)
        g_hash_table_insert(trends, identity_of(past->pdata[i]),
                            GINT_TO_POINTER(((const TmMined *)past->pdata[i])->trend));
    for (guint i = 0; i < list->len; i++)
        ((TmMined *)list->pdata[i])->trend =
            GPOINTER_TO_INT(g_hash_table_lookup(trends, identity_of(list->pdata[i])));
}

gboolean tm_ranking_look_back(TmRanking *ranking, TmStore *store, const TmParts *history,
                              GError **error) {
    if (history->run_count == ranking->catalog->parts.run_count) return TRUE;
    if (!(ranking->past = tm_rank_parts(store, history, error))) return FALSE;
    take_trends(ranking->catalog->patterns, ranking->past->catalog->patterns);
    take_trends(ranking->catalog->families, ranking->past->catalog->families);
    return TRUE;
}

void tm_ranking_free(TmRanking *ranking) {
    if (!ranking) return;
    tm_ranking_free(ranking->past);
    tm_trials_of_part_free(ranking->trials);
    g_free(ranking->period_of_cohort);
    tm_periods_free(ranking->batches);
    tm_catalog_free(ranking->catalog);
    g_free(ranking);
}

TmMined *tm_ranking_join_strong(TmRanking *ranking, GPtrArray *members, const char *title) {
    TmMined *joined = tm_catalog_join(ranking->catalog, members, title);
    tm_link_strongly(joined, trials_of(ranking));
    for (guint i = 0; i < members->len; i++)
        joined->q_value = fmax(joined->q_value, ((const TmMined *)members->pdata[i])->q_value);
    return joined;
}

gboolean tm_mined_is_environment(const TmMined *mined) {
    const TmPattern *pattern = &mined->pattern;
    return pattern->kind != TM_PATTERN_BEHAVIOUR &&
           (pattern->class == TM_CLASS_INFRASTRUCTURE_FAILURE ||
            (pattern->class == TM_CLASS_TOOL_GAP && g_str_has_prefix(pattern->rule, "missing-")));
}

gboolean tm_is_widespread(const TmRanking *ranking, const TmMined *mined) {
    return 3 * mined->runs >= ranking->catalog->parts.run_count;
}

gboolean tm_is_open_environment_fault(const TmMined *family) {
    return tm_mined_is_environment(family) && tm_mined_recurs(family) &&
           family->trend != TM_TREND_GONE;
}

const TmMined *tm_ranking_broken_environment(const TmRanking *ranking) {
    const TmCatalog *catalog = ranking->catalog;
    const TmMined *worst = NULL;
    for (guint i = 0; i < catalog->families->len; i++) {
        const TmMined *family = catalog->families->pdata[i];
        if (tm_is_open_environment_fault(family) && (!worst || family->runs > worst->runs))
            worst = family;
    }
    return worst && tm_is_widespread(ranking, worst) ? worst : NULL;
}
