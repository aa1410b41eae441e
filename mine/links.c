#include "mine/links.h"

#include "mine/behaviour.h"
#include "stats/association.h"
#include "stats/correction.h"
#include "stats/distributions.h"

/* Trials within cases have had their say if they rule out meeting it this many times as readily. */
static const double LEAST_TELLING_RATIO = 2;

static guint64 hash_of(const char *text, guint64 seed) {
    return tm_hash(tm_text(text ? text : ""), seed);
}

/* A number for each cohort, the same for those that share suite, harness and model. */
static guint *number_setups(const TmRunSet *set) {
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    guint *setups = g_new0(guint, set->cohorts->len + 1);
    for (guint i = 0; i < set->cohorts->len; i++) {
        const TmCohort *cohort = set->cohorts->pdata[i];
        guint64 harness = hash_of(cohort->harness, hash_of(cohort->harness_version, 0));
        setups[i] = tm_number_of(numbers, hash_of(cohort->suite, hash_of(cohort->model, harness)));
    }
    return setups;
}

guint *tm_group_trials(const TmRunSet *set) {
    g_autofree guint *setups = number_setups(set);
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    guint *groups = g_new0(guint, set->runs->len + 1);
    for (guint i = 0; i < set->runs->len; i++) {
        const TmRun *run = tm_run_at(set, i);
        const TmCase *eval_case = run->eval_case;
        guint64 seed = (guint64)setups[run->cohort->number] << 32 | eval_case->number;
        /* A case whose difficulty was changed is another, even if nobody gave it a new version. */
        groups[i] = tm_number_of(
            numbers, hash_of(eval_case->case_version, hash_of(eval_case->difficulty, seed)));
    }
    return groups;
}

static TmUnit unit_of(const TmRun *run, guint group, TmPopulation population) {
    if (!tm_run_judged(run) || !tm_population_has(population, run))
        return (TmUnit){TM_NO_STRATUM, 0};
    return tm_trial(group, run->outcome == TM_OUTCOME_FAIL, MAX(run->tool_calls, 0));
}

struct TmTrialsOfPart {
    const TmRunSet *set;
    guint *groups;
    TmStrata *strata[TM_POPULATIONS]; /* each is made on first use */
};

TmTrialsOfPart *tm_trials_of_part_new(const TmRunSet *set) {
    TmTrialsOfPart trials = {.set = set, .groups = tm_group_trials(set)};
    return g_memdup2(&trials, sizeof trials);
}

void tm_trials_of_part_free(TmTrialsOfPart *trials) {
    if (!trials) return;
    for (int i = 0; i < TM_POPULATIONS; i++) tm_strata_free(trials->strata[i]);
    g_free(trials->groups);
    g_free(trials);
}

static TmStrata *strata_of(TmTrialsOfPart *trials, TmPopulation population) {
    if (trials->strata[population]) return trials->strata[population];
    guint count = trials->set->runs->len;
    g_autofree TmUnit *units = g_new0(TmUnit, count + 1);
    for (guint i = 0; i < count; i++)
        units[i] = unit_of(tm_run_at(trials->set, i), trials->groups[i], population);
    return trials->strata[population] = tm_strata_new(units, NULL, count);
}

void tm_count_judged_cases(TmTrialsOfPart *trials, guint *judged, guint *mixed) {
    enum { PASSED = 1 << TM_OUTCOME_PASS, FAILED = 1 << TM_OUTCOME_FAIL };
    enum { JUDGED = 1, MIXED };
    const TmRunSet *set = trials->set;
    g_autofree guint8 *of_groups = g_new0(guint8, set->runs->len + 1);
    g_autofree guint8 *of_cases = g_new0(guint8, set->case_count + 1);
    for (guint i = 0; i < set->runs->len; i++) {
        const TmRun *run = tm_run_at(set, i);
        guint8 *seen = &of_cases[run->eval_case->number];
        if (!tm_run_judged(run) || *seen == MIXED) continue;
        *judged += !*seen;
        guint outcomes = of_groups[trials->groups[i]] |= 1 << run->outcome;
        *seen = outcomes == (PASSED | FAILED) ? MIXED : JUDGED;
        *mixed += *seen == MIXED;
    }
}

static void add_within(TmAssociationSums *sums, TmTrialsOfPart *trials, const TmMined *mined) {
    g_autofree TmSighting *sightings = tm_sightings_of(mined);
    sums->timed = tm_pattern_shown_by(&mined->pattern) == TM_SHOWN_AT_A_CALL;
    tm_association_add(sums, strata_of(trials, tm_population_of(&mined->pattern)), sightings,
                       mined->meetings->len);
}

static void set_link(TmMined *mined, TmLink link, const TmAssociation *association) {
    mined->link = link;
    mined->excess_failures = link == TM_LINK_NONE ? NAN : association->excess;
    mined->excess_interval = association->excess_interval;
}

void tm_link_strongly(TmMined *mined, TmTrialsOfPart *trials) {
    TmAssociationSums sums = {0};
    add_within(&sums, trials, mined);
    TmAssociation within = tm_association_from(&sums);
    set_link(mined, TM_LINK_STRONG, &within);
}

/* A group across cases lies in many parts, so its trials must be kept. But all that counts of one
 * is a pair of numbers, and each different pair is kept once, with how often it came. */
typedef struct {
    GHashTable *numbers;
    GArray *pairs;   /* of TmUnit */
    GArray *weights; /* of guint */
} Pairs;

static Pairs new_pairs(void) {
    return (Pairs){g_hash_table_new(NULL, NULL), g_array_new(FALSE, FALSE, sizeof(TmUnit)),
                   g_array_new(FALSE, TRUE, sizeof(guint))};
}

static void clear_pairs(Pairs *pairs) {
    if (!pairs->numbers) return;
    g_hash_table_unref(pairs->numbers);
    g_array_unref(pairs->pairs);
    g_array_unref(pairs->weights);
}

/* Returns the pair's place. */
static guint add_pair(Pairs *pairs, TmUnit pair) {
    const guint64 scatter = 0x9E3779B97F4A7C15; /* the table looks at a key's low half alone */
    guint64 key = ((guint64)pair.stratum << 32 | pair.value) * scatter;
    guint place = tm_number_of(pairs->numbers, key ^ key >> 32);
    if (place == pairs->pairs->len) {
        g_array_append_val(pairs->pairs, pair);
        g_array_set_size(pairs->weights, place + 1);
    }
    g_array_index(pairs->weights, guint, place)++;
    return place;
}

typedef struct {
    TmAssociationSums within;
    Pairs
        sightings; /* of a trial's place and the first call; only if it is compared across cases */
} Evidence;

struct TmLinker {
    GPtrArray *list;
    GArray *evidence;             /* of Evidence, one for each of the list */
    Pairs trials[TM_POPULATIONS]; /* across cases; only those that are needed */
};

static Evidence *evidence_at(const TmLinker *linker, guint index) {
    return &g_array_index(linker->evidence, Evidence, index);
}

TmLinker *tm_linker_new(GPtrArray *list) {
    TmLinker linker = {.list = list, .evidence = g_array_new(FALSE, TRUE, sizeof(Evidence))};
    return g_memdup2(&linker, sizeof linker);
}

void tm_linker_free(TmLinker *linker) {
    if (!linker) return;
    for (guint i = 0; i < linker->evidence->len; i++)
        clear_pairs(&evidence_at(linker, i)->sightings);
    for (int i = 0; i < TM_POPULATIONS; i++) clear_pairs(&linker->trials[i]);
    g_array_unref(linker->evidence);
    g_free(linker);
}

static gboolean can_have_link(const TmMined *mined) {
    return !tm_only_member(mined) && tm_pattern_shown_by(&mined->pattern) != TM_SHOWN_BY_VERDICT;
}

/* Rarer ones could never be significant, and would only blunt the tests of the others. */
static gboolean is_testable(const TmMined *mined) {
    return can_have_link(mined) &&
           mined->outcomes[TM_OUTCOME_PASS] + mined->outcomes[TM_OUTCOME_FAIL] >= TM_LEAST_RUNS;
}

void tm_linker_add_within(TmLinker *linker, TmTrialsOfPart *trials) {
    g_array_set_size(linker->evidence, linker->list->len);
    for (guint i = 0; i < linker->list->len; i++) {
        const TmMined *mined = linker->list->pdata[i];
        if (mined->meetings->len && can_have_link(mined))
            add_within(&evidence_at(linker, i)->within, trials, mined);
    }
}

/* Returns whether it is to be compared across cases. */
static gboolean judge_within(TmMined *mined, const TmAssociationSums *sums) {
    const TmMined *member = tm_only_member(mined);
    if (member) {
        mined->q_value = member->q_value;
        set_link(mined, member->link,
                 &(TmAssociation){.excess = member->excess_failures,
                                  .excess_interval = member->excess_interval});
    }
    if (!is_testable(mined)) return FALSE;
    TmAssociation within = tm_association_from(sums);
    set_link(mined, mined->q_value <= TM_ALPHA ? TM_LINK_STRONG : TM_LINK_NONE, &within);
    return mined->link != TM_LINK_STRONG && !(within.ratio_interval.high < LEAST_TELLING_RATIO) &&
           mined->outcomes[TM_OUTCOME_FAIL] >= TM_LEAST_RUNS;
}

gboolean tm_linker_end_within(TmLinker *linker) {
    GPtrArray *list = linker->list;
    g_autofree double *p_values = g_new0(double, list->len + 1);
    for (guint i = 0; i < list->len; i++)
        p_values[i] = is_testable(list->pdata[i])
                          ? tm_association_from(&evidence_at(linker, i)->within).p_value
                          : NAN;
    tm_benjamini_hochberg(p_values, list->len, p_values);
    gboolean any_open = FALSE;
    for (guint i = 0; i < list->len; i++) {
        TmMined *mined = list->pdata[i];
        mined->q_value = p_values[i];
        if (!judge_within(mined, &evidence_at(linker, i)->within)) continue;
        Pairs *trials = &linker->trials[tm_population_of(&mined->pattern)];
        if (!trials->numbers) *trials = new_pairs();
        evidence_at(linker, i)->sightings = new_pairs();
        any_open = TRUE;
    }
    return any_open;
}

static void add_population(TmLinker *linker, const TmRunSet *set, TmPopulation population) {
    g_autofree guint *setups = number_setups(set);
    g_autofree guint *places = g_new0(guint, set->runs->len + 1);
    for (guint i = 0; i < set->runs->len; i++) {
        const TmRun *run = tm_run_at(set, i);
        places[i] = add_pair(&linker->trials[population],
                             unit_of(run, setups[run->cohort->number], population));
    }
    for (guint i = 0; i < linker->list->len; i++) {
        const TmMined *mined = linker->list->pdata[i];
        Pairs *sightings = &evidence_at(linker, i)->sightings;
        if (!sightings->numbers || tm_population_of(&mined->pattern) != population) continue;
        for (guint j = 0; j < mined->meetings->len; j++) {
            const TmMeeting *meeting = tm_meeting_at(mined, j);
            add_pair(sightings, (TmUnit){places[meeting->run], meeting->first_call});
        }
    }
}

void tm_linker_add_across(TmLinker *linker, const TmRunSet *set) {
    for (TmPopulation population = 0; population < TM_POPULATIONS; population++)
        if (linker->trials[population].numbers) add_population(linker, set, population);
}

static void judge_across(TmMined *mined, const Evidence *evidence, TmStrata *trials) {
    guint count = evidence->sightings.pairs->len;
    g_autofree TmSighting *sightings = g_new(TmSighting, count + 1);
    for (guint i = 0; i < count; i++) {
        TmUnit pair = g_array_index(evidence->sightings.pairs, TmUnit, i);
        sightings[i] = (TmSighting){pair.stratum, pair.value,
                                    g_array_index(evidence->sightings.weights, guint, i)};
    }
    TmAssociationSums sums = {.timed = evidence->within.timed};
    tm_association_add(&sums, trials, sightings, count);
    TmAssociation across = tm_association_from(&sums);
    if (across.p_value <= TM_ALPHA &&
        !(tm_association_from(&evidence->within).ratio_interval.high < across.ratio))
        set_link(mined, TM_LINK_WEAK, &across);
}

void tm_linker_end_across(TmLinker *linker) {
    for (TmPopulation population = 0; population < TM_POPULATIONS; population++) {
        const Pairs *kept = &linker->trials[population];
        if (!kept->numbers) continue;
        g_autoptr(TmStrata) trials =
            tm_strata_new((void *)kept->pairs->data, (void *)kept->weights->data, kept->pairs->len);
        for (guint i = 0; i < linker->list->len; i++) {
            TmMined *mined = linker->list->pdata[i];
            if (evidence_at(linker, i)->sightings.numbers &&
                tm_population_of(&mined->pattern) == population)
                judge_across(mined, evidence_at(linker, i), trials);
        }
    }
}
