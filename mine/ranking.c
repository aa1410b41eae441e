#include "mine/ranking.h"

#include "mine/behaviour.h"
#include "stats/association.h"
#include "stats/correction.h"
#include "stats/distributions.h"

typedef enum { WITHIN_CASES, ACROSS_CASES } Comparison;

/* Trials within cases have had their say if they rule out meeting it this many times as readily. */
static const double LEAST_TELLING_RATIO = 2;

static guint64 hash_of(const char *text, guint64 seed) {
    return tm_hash(tm_text(text ? text : ""), seed);
}

/* A case whose difficulty was changed is another case, even if nobody gave it a new version. */
static guint64 hash_of_case(const TmCase *eval_case, guint64 seed) {
    return hash_of(eval_case->case_version,
                   hash_of(eval_case->difficulty, seed + eval_case->number));
}

/* Trials are alike if they share suite, harness and model, and within cases also the case. */
static guint *group_runs(const TmRunSet *set, Comparison comparison) {
    g_autofree guint64 *setups = g_new0(guint64, set->cohorts->len + 1);
    for (guint i = 0; i < set->cohorts->len; i++) {
        const TmCohort *cohort = set->cohorts->pdata[i];
        guint64 harness = hash_of(cohort->harness, hash_of(cohort->harness_version, 0));
        setups[i] = hash_of(cohort->suite, hash_of(cohort->model, harness));
    }
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    guint *groups = g_new0(guint, set->runs->len + 1);
    for (guint i = 0; i < set->runs->len; i++) {
        const TmRun *run = tm_run_at(set, i);
        guint64 hash = setups[run->cohort->number];
        if (comparison == WITHIN_CASES) hash = hash_of_case(run->eval_case, hash);
        groups[i] = tm_number_of(numbers, hash);
    }
    return groups;
}

guint *tm_group_trials(const TmRunSet *set) {
    return group_runs(set, WITHIN_CASES);
}

static TmStrata *trials_for(TmRanking *ranking, Comparison comparison, TmPopulation population) {
    TmStrata **trials = &ranking->trials[comparison][population];
    if (*trials) return *trials;
    const TmRunSet *set = ranking->catalog->set;
    g_autofree guint *groups = group_runs(set, comparison);
    g_autofree TmUnit *units = g_new0(TmUnit, set->runs->len + 1);
    for (guint i = 0; i < set->runs->len; i++) {
        const TmRun *run = tm_run_at(set, i);
        units[i] = tm_trial(groups[i], run->outcome == TM_OUTCOME_FAIL, MAX(run->tool_calls, 0));
        if (!tm_run_judged(run) || !tm_population_has(population, run))
            units[i].stratum = TM_NO_STRATUM;
    }
    return *trials = tm_strata_new(units, set->runs->len);
}

static void count_cases(TmRanking *ranking) {
    enum { JUDGED = 1, MIXED };
    const TmRunSet *set = ranking->catalog->set;
    const TmStrata *trials = trials_for(ranking, WITHIN_CASES, TM_RUNS_VALID);
    g_autofree guint8 *state = g_new0(guint8, set->case_count + 1);
    for (guint i = 0; i < set->runs->len; i++) {
        guint stratum = tm_strata_unit(trials, i).stratum;
        guint8 *seen = &state[tm_run_at(set, i)->eval_case->number];
        if (stratum == TM_NO_STRATUM || *seen == MIXED) continue;
        ranking->judged_cases += !*seen;
        *seen = tm_strata_count_from(trials, stratum ^ 1, 0) ? MIXED : JUDGED;
        ranking->mixed_cases += *seen == MIXED;
    }
}

static TmAssociation associate(TmRanking *ranking, Comparison comparison, const TmMined *mined) {
    TmStrata *trials = trials_for(ranking, comparison, tm_population_of(&mined->pattern));
    g_autofree TmSighting *sightings = tm_sightings_of(mined);
    return tm_associate(trials, sightings, mined->runs,
                        tm_pattern_shown_by(&mined->pattern) == TM_SHOWN_AT_A_CALL);
}

/* Rarer ones could never be significant, and would only blunt the tests of the others. */
static gboolean is_testable(const TmMined *mined) {
    return tm_pattern_shown_by(&mined->pattern) != TM_SHOWN_BY_VERDICT &&
           mined->outcomes[TM_OUTCOME_PASS] + mined->outcomes[TM_OUTCOME_FAIL] >= TM_LEAST_RUNS;
}

static void set_link(TmMined *mined, TmLink link, const TmAssociation *association) {
    mined->link = link;
    mined->excess_failures = link == TM_LINK_NONE ? NAN : association->excess;
    mined->excess_interval = association->excess_interval;
}

static void judge_link(TmRanking *ranking, TmMined *mined, const TmAssociation *within) {
    set_link(mined, mined->q_value <= TM_ALPHA ? TM_LINK_STRONG : TM_LINK_NONE, within);
    if (mined->link == TM_LINK_STRONG || within->ratio_interval.high < LEAST_TELLING_RATIO ||
        mined->outcomes[TM_OUTCOME_FAIL] < TM_LEAST_RUNS)
        return;
    TmAssociation across = associate(ranking, ACROSS_CASES, mined);
    if (across.p_value <= TM_ALPHA && !(within->ratio_interval.high < across.ratio))
        set_link(mined, TM_LINK_WEAK, &across);
}

/* A family of one is its pattern, and is not tested again. */
static const TmMined *only_member(const TmMined *mined) {
    return mined->members && mined->members->len == 1 ? mined->members->pdata[0] : NULL;
}

static void find_links(TmRanking *ranking, GPtrArray *list) {
    g_autofree TmAssociation *within = g_new0(TmAssociation, list->len + 1);
    g_autofree double *p_values = g_new0(double, list->len + 1);
    for (guint i = 0; i < list->len; i++) {
        p_values[i] = NAN;
        if (only_member(list->pdata[i]) || !is_testable(list->pdata[i])) continue;
        within[i] = associate(ranking, WITHIN_CASES, list->pdata[i]);
        p_values[i] = within[i].p_value;
    }
    tm_benjamini_hochberg(p_values, list->len, p_values);
    for (guint i = 0; i < list->len; i++) {
        TmMined *mined = list->pdata[i];
        const TmMined *member = only_member(mined);
        mined->q_value = member ? member->q_value : p_values[i];
        if (member)
            set_link(mined, member->link,
                     &(TmAssociation){.excess = member->excess_failures,
                                      .excess_interval = member->excess_interval});
        else if (is_testable(mined))
            judge_link(ranking, mined, &within[i]);
    }
}

/* What is seen in one case alone, or once or twice, comes and goes by the hundred. It is tested at
 * the same rate of false discoveries, but apart, so that it does not drown the rest. */
static void find_trends(TmRanking *ranking, GPtrArray *list, gboolean recurring) {
    g_autofree double *p_values = g_new0(double, list->len + 1);
    for (guint i = 0; i < list->len; i++) {
        TmMined *mined = list->pdata[i];
        p_values[i] = NAN;
        if (tm_mined_recurs(mined) != recurring) continue;
        if (only_member(mined)) {
            mined->trend = only_member(mined)->trend;
            continue;
        }
        TmTrendTest test = tm_periods_trend(ranking->batches, mined);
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

static void rank_list(TmRanking *ranking, GPtrArray *list) {
    find_links(ranking, list);
    if (tm_periods_count(ranking->batches) > 1) {
        find_trends(ranking, list, TRUE);
        find_trends(ranking, list, FALSE);
    }
    put_in_order(list);
}

static void roll_up(TmCatalog *catalog) {
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) families =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < catalog->patterns->len; i++) {
        TmMined *mined = catalog->patterns->pdata[i];
        guint number = tm_number_of(numbers, hash_of(mined->pattern.family, list_of(mined)));
        if (number == families->len) g_ptr_array_add(families, g_ptr_array_new());
        g_ptr_array_add(families->pdata[number], mined);
    }
    for (guint i = 0; i < families->len; i++) {
        GPtrArray *members = families->pdata[i];
        const char *title = ((const TmMined *)members->pdata[0])->pattern.family;
        g_ptr_array_add(catalog->families, tm_catalog_join(catalog, members, title));
    }
}

TmRanking *tm_rank(TmStore *store, const TmRunSet *set, GError **error) {
    g_autoptr(TmRanking) ranking = g_new0(TmRanking, 1);
    if (!(ranking->catalog = tm_catalog_load(store, set, error))) return NULL;
    ranking->batches = tm_periods_of_batches(set);
    count_cases(ranking);
    rank_list(ranking, ranking->catalog->patterns);
    roll_up(ranking->catalog);
    rank_list(ranking, ranking->catalog->families);
    return g_steal_pointer(&ranking);
}

static void *identity_of(const TmMined *mined) {
    return GSIZE_TO_POINTER(mined->members ? hash_of(mined->pattern.family, list_of(mined))
                                           : (guint64)mined->pattern.key);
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

gboolean tm_ranking_look_back(TmRanking *ranking, TmStore *store, const TmRunSet *history,
                              GError **error) {
    if (history->runs->len == ranking->catalog->set->runs->len) return TRUE;
    if (!(ranking->past = tm_rank(store, history, error))) return FALSE;
    take_trends(ranking->catalog->patterns, ranking->past->catalog->patterns);
    take_trends(ranking->catalog->families, ranking->past->catalog->families);
    return TRUE;
}

void tm_ranking_free(TmRanking *ranking) {
    if (!ranking) return;
    tm_ranking_free(ranking->past);
    for (TmPopulation population = 0; population < TM_POPULATIONS; population++) {
        tm_strata_free(ranking->trials[WITHIN_CASES][population]);
        tm_strata_free(ranking->trials[ACROSS_CASES][population]);
    }
    tm_periods_free(ranking->batches);
    tm_catalog_free(ranking->catalog);
    g_free(ranking);
}

TmMined *tm_ranking_join_strong(TmRanking *ranking, GPtrArray *members, const char *title) {
    TmMined *joined = tm_catalog_join(ranking->catalog, members, title);
    TmAssociation within = associate(ranking, WITHIN_CASES, joined);
    set_link(joined, TM_LINK_STRONG, &within);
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
    return 3 * mined->runs >= ranking->catalog->set->runs->len;
}

const TmMined *tm_ranking_broken_environment(const TmRanking *ranking) {
    const TmCatalog *catalog = ranking->catalog;
    const TmMined *worst = NULL;
    for (guint i = 0; i < catalog->families->len; i++) {
        const TmMined *family = catalog->families->pdata[i];
        if (tm_mined_is_environment(family) && tm_mined_recurs(family) &&
            family->trend != TM_TREND_GONE && (!worst || family->runs > worst->runs))
            worst = family;
    }
    return worst && tm_is_widespread(ranking, worst) ? worst : NULL;
}
