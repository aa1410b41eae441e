#include "mine/topics.h"

#include "mine/behaviour.h"
#include "mine/impact.h"
#include "mine/naming.h"
#include "mine/remedy.h"
#include "mine/similar.h"

/* An error of the agent's own that is not linked to failure is just work, unless it is this much.
 */
static const double LEAST_SHARE_OF_CALLS = 0.01;

/* Every suite has a long tail of rejections. Past the first few, one must explain this much. */
static const double LEAST_SHARE_OF_FAILURES = 0.05;
enum { VERDICTS_ALWAYS_PROPOSED = 3 };

typedef enum {
    BROKEN_ENVIRONMENT,
    COSTS_PASSES,
    MAY_COST_PASSES,
    REJECTED,
    COSTS_RUNS,
    SAYS_LITTLE,
    COSTS_WORK
} Tier;

typedef struct {
    TmMined *mined;
    Tier tier;
    double size; /* in failures, runs or calls, as its tier has it */
} Topic;

typedef struct {
    TmRanking *ranking;
    TmDraftLimits limits;
    GArray *topics;
    double calls, failures;
} Picker;

/* With its particulars masked, a verdict says little more than that some test failed. */
static gboolean is_vague(const TmPattern *pattern) {
    return g_str_equal(pattern->rule, "tests-failed") ||
           g_str_equal(pattern->rule, "silent-check") ||
           (g_str_has_prefix(pattern->rule, "assert") &&
            (strchr(pattern->title, '*') || !strchr(pattern->title, ':')));
}

static Topic weigh(const Picker *picker, TmMined *mined) {
    const TmPattern *pattern = &mined->pattern;
    guint failed = mined->outcomes[TM_OUTCOME_FAIL];
    if (mined->link == TM_LINK_STRONG) return (Topic){mined, COSTS_PASSES, mined->excess_failures};
    if (tm_mined_is_environment(mined) && tm_is_widespread(picker->ranking, mined))
        return (Topic){mined, BROKEN_ENVIRONMENT, mined->runs};
    if (pattern->kind == TM_PATTERN_OUTAGE) return (Topic){mined, COSTS_RUNS, mined->runs};
    if (mined->link == TM_LINK_WEAK) return (Topic){mined, MAY_COST_PASSES, failed};
    if (tm_mined_is_environment(mined) && failed == mined->runs)
        return (Topic){mined, MAY_COST_PASSES, failed};
    if (tm_pattern_shown_by(pattern) != TM_SHOWN_BY_VERDICT)
        return (Topic){mined, COSTS_WORK, (double)mined->wasted_calls};
    gboolean pointed = pattern->kind == TM_PATTERN_VERDICT && failed && !is_vague(pattern);

    return (Topic){mined, pointed ? REJECTED : SAYS_LITTLE, failed};
}

static gboolean is_just_work(const Picker *picker, const TmMined *mined) {
    TmClass class = mined->pattern.class;
    if (mined->pattern.kind != TM_PATTERN_ERROR || mined->link != TM_LINK_NONE ||
        (class != TM_CLASS_UNCLASSIFIED && class != TM_CLASS_IMPLEMENTATION_FAILURE))
        return FALSE;
    return (double)mined->wasted_calls < LEAST_SHARE_OF_CALLS * picker->calls;
}

/* What is missing from runs that were all stopped at a limit is that limit's doing. */
static gboolean is_work_cut_short(const Picker *picker, const TmMined *mined) {
    if (mined->pattern.kind != TM_PATTERN_VERDICT) return FALSE;
    guint shared = 0;
    const TmMined *companion = tm_companion_of(picker->ranking->catalog, mined, &shared);
    return companion && shared == mined->runs &&
           tm_pattern_shown_by(&companion->pattern) == TM_SHOWN_BY_ENDING;
}

static gboolean offer(Picker *picker, TmMined *mined) {
    if (mined->runs < picker->limits.least_runs || mined->cases < picker->limits.least_cases ||
        mined->trend == TM_TREND_GONE || is_just_work(picker, mined) ||
        is_work_cut_short(picker, mined))
        return FALSE;
    Topic topic = weigh(picker, mined);
    g_array_append_val(picker->topics, topic);
    return TRUE;
}

static gboolean offer_together(Picker *picker, GPtrArray *members, const char *title) {
    if (!members->len) return FALSE;
    TmMined *leader = members->pdata[0];
    if (members->len == 1) return offer(picker, leader);
    if (leader->link == TM_LINK_STRONG)
        return offer(picker, tm_ranking_join_strong(picker->ranking, members, title));
    return offer(picker, tm_catalog_join(picker->ranking->catalog, members, title));
}

/* Members that are proved to cost passes get a proposal of their own, so that the harmless ones do
 * not water down its prediction. */
static void offer_family(Picker *picker, TmMined *family) {
    g_autoptr(GPtrArray) strong = g_ptr_array_new();
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    for (guint i = 0; i < family->members->len; i++) {
        TmMined *member = family->members->pdata[i];
        if (member->trend != TM_TREND_GONE)
            g_ptr_array_add(member->link == TM_LINK_STRONG ? strong : rest, member);
    }
    if (family->trend == TM_TREND_GONE) return;
    gboolean undivided = rest->len > 1 && rest->len == family->members->len;
    if (undivided || (strong->len && !offer_together(picker, strong, family->pattern.title)))
        offer(picker, family);
    else
        offer_together(picker, rest, family->pattern.title);
}

/* Judges never say a thing twice in the same words. */
static void offer_remarks(Picker *picker, TmMined *family) {
    g_auto(TmLikeness) likeness =
        tm_likeness_by_words(tm_pattern_texts(family->members, picker->ranking->catalog->arena));
    g_autoptr(GArray) groups = tm_group_similar(family->members, &likeness);
    for (guint i = 0; family->trend != TM_TREND_GONE && i < groups->len; i++) {
        GPtrArray *members = g_array_index(groups, TmSimilar, i).members;
        offer_together(picker, members, ((const TmMined *)members->pdata[0])->pattern.title);
    }
}

static int by_worth(const void *left, const void *right) {
    const Topic *a = left, *b = right;
    if (a->tier != b->tier) return a->tier < b->tier ? -1 : 1;
    return (a->size < b->size) - (a->size > b->size);
}

static GPtrArray *best_of(const Picker *picker) {
    g_array_sort(picker->topics, by_worth);
    GPtrArray *best = g_ptr_array_new();
    for (guint i = 0, verdicts = 0; i < picker->topics->len && best->len < picker->limits.most;
         i++) {
        TmMined *mined = g_array_index(picker->topics, Topic, i).mined;
        gboolean in_tail = mined->pattern.kind == TM_PATTERN_VERDICT &&
                           !tm_pattern_is_remark(&mined->pattern) &&
                           ++verdicts > VERDICTS_ALWAYS_PROPOSED &&
                           mined->runs < LEAST_SHARE_OF_FAILURES * picker->failures;
        if (!in_tail) g_ptr_array_add(best, mined);
    }
    return best;
}

GPtrArray *tm_topics(TmRanking *ranking, const TmConfig *remedies, TmDraftLimits limits) {
    const TmCatalog *catalog = ranking->catalog;
    g_autoptr(GArray) topics = g_array_new(FALSE, FALSE, sizeof(Topic));
    Picker picker = {.ranking = ranking, .limits = limits, .topics = topics};
    for (guint i = 0; i < catalog->set->runs->len; i++) {
        picker.calls += (double)MAX(tm_run_at(catalog->set, i)->tool_calls, 0);
        picker.failures += tm_run_at(catalog->set, i)->outcome == TM_OUTCOME_FAIL;
    }
    for (guint i = 0; i < catalog->families->len; i++) {
        TmMined *family = catalog->families->pdata[i];
        if (family->runs < limits.least_runs) continue;
        if (family->family_by_person ||
            tm_json_true(tm_remedy_for(remedies, &family->pattern, NULL), "family"))
            offer_family(&picker, family);
        else if (tm_pattern_is_remark(&family->pattern))
            offer_remarks(&picker, family);
        else
            for (guint j = 0; j < family->members->len; j++)
                offer(&picker, family->members->pdata[j]);
    }
    return best_of(&picker);
}
