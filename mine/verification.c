#include "mine/verification.h"

#include "base/time.h"
#include "mine/impact.h"
#include "stats/contingency.h"
#include "stats/distributions.h"
#include "stats/policy.h"
#include "stats/validity.h"

/* A change that has surely left more than this of its pattern has not worked. */
static const double MOST_LEFT = 0.5;

/* The lower end of Katz's interval for B's rate over A's. */
static double least_left(const TmPeriodCount *a, const TmPeriodCount *b) {
    if (!a->met || !b->met) return 0;
    double variance = 1.0 / a->met - 1.0 / (a->runs + 1) + 1.0 / b->met - 1.0 / (b->runs + 1);
    return tm_period_rate(b) / tm_period_rate(a) * exp(-TM_Z_95 * sqrt(variance));
}

static TmClaim check_pattern(const TmPeriodCount *counts, TmShift shift) {
    TmClaim check = {.answer = TM_OPEN,
                     .rates = {tm_period_rate(&counts[TM_A]), tm_period_rate(&counts[TM_B])},
                     .difference = tm_difference(NULL, 0)};
    check.difference.delta = check.rates[TM_B] - check.rates[TM_A];
    check.difference.p_value = shift.p_value;
    if (shift.p_value < TM_ALPHA)
        check.answer = shift.rose ? TM_FAILS : TM_HOLDS;
    else if (!isnan(shift.p_value) && counts[TM_B].met >= TM_LEAST_RUNS &&
             least_left(&counts[TM_A], &counts[TM_B]) > MOST_LEFT)
        check.answer = TM_FAILS;
    return check;
}

/* The ids that the proposal lists; without any, those of the cases that show its pattern in A. */
static GHashTable *affected_ids(const TmProposal *proposal, const TmCatalog *catalog,
                                const TmMined *mined, guint a_count) {
    GHashTable *ids = g_hash_table_new(g_str_hash, g_str_equal);
    const TmJson *listed = tm_config_get(proposal->body, "affectedCases");
    TM_JSON_EACH (id, listed)
        if (id->type) g_hash_table_add(ids, (char *)tm_json_as_string(catalog->arena, id, NULL));
    if (tm_json_is(listed, TM_JSON_STRING)) {
        g_auto(GStrv) words = g_strsplit_set(listed->as.string.data, ",; ", -1);
        for (char **word = words; *word; word++)
            g_hash_table_add(ids, tm_arena_strdup(catalog->arena, *word));
    }
    for (guint i = 0; mined && !tm_json_first(listed) && i < mined->runs; i++) {
        guint run = tm_meeting_at(mined, i)->run;
        const char *id = tm_run_at(catalog->set, run)->eval_case->case_id;
        if (run < a_count && id) g_hash_table_add(ids, (char *)id);
    }
    return ids;
}

/* So few cases can never differ significantly as cases. They are the very ones that the prediction
 * is about, so their trials are compared instead. */
static void compare_trials(TmDifference *difference, const TmMantelHaenszel *trials) {
    if (!isnan(difference->detectable) || trials->variance <= 0) return;
    difference->p_value = tm_corrected_p_value(trials);
    difference->low = difference->high = NAN;
    if (difference->p_value < TM_ALPHA)
        difference->conclusion = trials->excess > 0 ? TM_BETTER : TM_WORSE;
}

static TmClaim check_cases(const TmPairing *pairing, GHashTable *ids, const char *suite,
                           gboolean affected) {
    g_autofree double *deltas = g_new0(double, pairing->paired + 1);
    TmMantelHaenszel trials = {0};
    double sums[TM_SIDES] = {0};
    guint count = 0;
    for (const TmPair *pair = pairing->pairs; pair < pairing->pairs + pairing->paired; pair++) {
        const TmCase *eval_case = pair->eval_case;
        gboolean listed = eval_case->case_id && g_hash_table_contains(ids, eval_case->case_id) &&
                          (!suite || g_strcmp0(suite, eval_case->suite) == 0);
        if ((listed || !g_hash_table_size(ids)) != affected) continue;
        const TmTrials *a = &pair->sides[TM_A], *b = &pair->sides[TM_B];
        deltas[count++] = pair->delta;
        sums[TM_A] += tm_trials_rate(a);
        sums[TM_B] += tm_trials_rate(b);
        tm_mantel_haenszel_add(&trials, b->outcomes[TM_OUTCOME_PASS], tm_trials_judged(b),
                               a->outcomes[TM_OUTCOME_PASS], tm_trials_judged(a));
    }
    TmClaim check = {.rates = {count ? sums[TM_A] / count : NAN, count ? sums[TM_B] / count : NAN},
                     .difference = tm_difference(deltas, count)};
    compare_trials(&check.difference, &trials);
    return check;
}

static void judge_cases(const TmProposal *proposal, TmVerification *found) {
    const TmJson *impact = tm_config_get(proposal->body, "expectedImpact");
    const TmDifference *gain = &found->gained.difference;
    gboolean promised = tm_config_get(impact, "successRateDelta") ||
                        tm_config_get(impact, "atMost") || found->shrank.answer == TM_NOT_ASKED;
    found->predicted = tm_json_real(impact, "onAffectedCases.successRateDelta");
    found->gained.answer =
        gain->conclusion == TM_BETTER ? TM_HOLDS
        : gain->conclusion == TM_WORSE || gain->high < tm_json_real(impact, "onAffectedCases.low")
            ? TM_FAILS
        : promised ? TM_OPEN
                   : TM_NOT_ASKED;
    const TmDifference *others = &found->unharmed.difference;
    found->unharmed.answer = !others->cases                   ? TM_NOT_ASKED
                             : others->conclusion == TM_WORSE ? TM_FAILS
                                                              : TM_HOLDS;
}

/* Runs that break meet few patterns and lose no case, which must not pass for a cure. */
static gboolean b_had_outage(const TmPairing *pairing) {
    TmValidity a = tm_validity(pairing, TM_A), b = tm_validity(pairing, TM_B);
    double rise = (double)b.without_verdict / b.runs - (double)a.without_verdict / a.runs;
    return rise > tm_policy_default().limits[TM_RULE_VALIDITY];
}

static gboolean predates(const TmRunSet *set, gint64 time_ms) {
    for (guint i = 0; i < set->runs->len; i++)
        if (tm_run_at(set, i)->date_ms < time_ms) return TRUE;
    return FALSE;
}

static TmStatus status_of(const TmVerification *found) {
    const TmAnswer answers[] = {found->shrank.answer, found->gained.answer, found->unharmed.answer};
    TmStatus status = TM_CONFIRMED;
    for (gsize i = 0; i < G_N_ELEMENTS(answers); i++) {
        if (answers[i] == TM_FAILS) return TM_REFUTED;
        if (answers[i] == TM_OPEN) status = TM_UNDECIDED;
    }
    return status;
}

static gboolean lists(const TmJson *list, const char *value) {
    TM_JSON_EACH (element, list)
        if (tm_json_equals(element, NULL, value ? value : "")) return TRUE;
    return FALSE;
}

static void add_once(TmArena *arena, TmJson *list, const char *value) {
    if (!lists(list, value))
        tm_json_add_string(arena, list, NULL, tm_arena_strdup(arena, value ? value : ""));
}

static const char *harness_of(const TmCohort *cohort, TmArena *arena) {
    return tm_arena_printf(arena, "%s %s", cohort->harness ? cohort->harness : "",
                           cohort->harness_version ? cohort->harness_version : "");
}

/* What it takes to tell later runs from these, and from later runs of the unchanged harness. */
static TmJson *record_of(const TmRunSet *set, guint a_count, TmArena *arena) {
    TmJson *record = tm_json_new(arena, TM_JSON_OBJECT);
    TmJson *batches = tm_json_add(arena, record, "batches", TM_JSON_ARRAY);
    TmJson *harnesses[] = {tm_json_add(arena, record, "a_harnesses", TM_JSON_ARRAY),
                           tm_json_add(arena, record, "b_harnesses", TM_JSON_ARRAY)};
    gint64 b_from_ms = G_MAXINT64;
    for (guint i = 0; i < set->runs->len; i++) {
        const TmRun *run = tm_run_at(set, i);
        if (i >= a_count) b_from_ms = MIN(b_from_ms, run->date_ms);
        if (i && i != a_count && run->cohort == tm_run_at(set, i - 1)->cohort) continue;
        add_once(arena, batches, run->cohort->batch);
        add_once(arena, harnesses[i >= a_count], harness_of(run->cohort, arena));
    }
    tm_json_add_integer(arena, record, "b_from_ms", b_from_ms);
    return record;
}

gboolean tm_verify(TmStore *store, const TmProposal *proposal, const TmRunSet *set, guint a_count,
                   const TmPairing *pairing, TmArena *arena, TmVerification *verification,
                   GError **error) {
    g_autoptr(TmCatalog) catalog = tm_catalog_load(store, set, error);
    if (!catalog) return FALSE;
    g_autoptr(GPtrArray) patterns = tm_proposal_patterns(store, proposal, catalog, error);
    if (!patterns) return FALSE;
    TmJson *record = record_of(set, a_count, arena);
    TmVerification found = {.shrank = {.rates = {NAN, NAN}, .difference = tm_difference(NULL, 0)},
                            .record = record};
    const TmMined *mined = patterns->len ? tm_catalog_join(catalog, patterns, "") : NULL;
    if (mined) {
        g_autoptr(TmPeriods) sides = tm_periods_of_sides(set, a_count);
        const TmPeriodCount *counts = tm_periods_tally(sides, mined, arena);
        found.shrank = check_pattern(counts, tm_periods_shift(sides, mined));
        tm_json_add_real(arena, record, "a_rate", found.shrank.rates[TM_A]);
        tm_json_add_integer(arena, record, "b_met", counts[TM_B].met);
        tm_json_add_integer(arena, record, "b_runs", counts[TM_B].runs);
    } else if (tm_proposal_names_patterns(proposal)) {
        found.shrank.answer = TM_OPEN;
        found.shrank.rates[TM_A] = found.shrank.rates[TM_B] = 0;
    }
    g_autoptr(GHashTable) ids = affected_ids(proposal, catalog, mined, a_count);
    const char *suite = tm_json_string(tm_config_get(proposal->body, "suite"), NULL);
    found.gained = check_cases(pairing, ids, suite, TRUE);
    found.unharmed = check_cases(pairing, ids, suite, FALSE);
    judge_cases(proposal, &found);
    if (found.unharmed.answer != TM_FAILS && b_had_outage(pairing)) found.unharmed.answer = TM_OPEN;
    found.status = status_of(&found);
    found.stale = predates(set, tm_json_time(proposal->body, "lastSeen"));
    tm_json_add_estimate(arena, record, "affected_delta", found.gained.difference.delta);
    tm_json_add_estimate(arena, record, "others_delta", found.unharmed.difference.delta);
    *verification = found;
    return TRUE;
}

static gboolean is_later_cohort(const TmJson *record, const TmCohort *cohort, TmArena *arena) {
    const char *harness = harness_of(cohort, arena);
    return !lists(tm_json_member(record, "batches"), cohort->batch) &&
           (lists(tm_json_member(record, "b_harnesses"), harness) ||
            !lists(tm_json_member(record, "a_harnesses"), harness));
}

/* 1 for the runs that came after the verification, else 0. */
static guint *mark_later_runs(const TmJson *record, const TmCatalog *catalog) {
    const TmRunSet *set = catalog->set;
    g_autofree gboolean *later_cohorts = g_new0(gboolean, set->cohorts->len + 1);
    for (guint i = 0; i < set->cohorts->len; i++)
        later_cohorts[i] = is_later_cohort(record, set->cohorts->pdata[i], catalog->arena);
    gint64 from_ms = tm_json_integer(record, "b_from_ms");
    guint *later = g_new0(guint, set->runs->len + 1);
    for (guint i = 0; i < set->runs->len; i++)
        later[i] = later_cohorts[tm_run_at(set, i)->cohort->number] &&
                   tm_run_at(set, i)->date_ms >= from_ms;
    return later;
}

gboolean tm_pattern_is_back(const TmProposal *proposal, TmCatalog *catalog, GPtrArray *patterns) {
    const TmJson *record = proposal->verification;
    if (!patterns->len || !tm_json_member(record, "b_runs")) return FALSE;
    g_autofree guint *later = mark_later_runs(record, catalog);
    g_autoptr(TmPeriods) periods = tm_periods_new(catalog->set, later);
    const TmMined *mined = tm_catalog_join(catalog, patterns, "");
    if (tm_periods_count(periods) < 2 || mined->ignored) return FALSE;
    const TmPeriodCount *now = &tm_periods_tally(periods, mined, catalog->arena)[1];
    if (now->met < TM_LEAST_RUNS) return FALSE;
    double met = tm_json_real(record, "b_met"), runs = tm_json_real(record, "b_runs");
    TmMantelHaenszel test = {0};
    tm_mantel_haenszel_add(&test, now->met, now->runs, met, runs);
    return tm_mantel_haenszel_z(&test) > TM_Z_95 ||
           tm_period_rate(now) >= (tm_json_real(record, "a_rate") + met / runs) / 2;
}
