#include "stats/association.h"

#include "stats/contingency.h"
#include "stats/distributions.h"

#include <math.h>
#include <stdlib.h>

enum { PASSED, FAILED };

/* A run's last calls wrap up and meet little, and they are a larger part of a short run. So even
 * call for call, failing runs meet harmless things a little more, which enough runs would make
 * significant. The log-rank test therefore asks for a ratio above this, not above 1. */
static const double HARMLESS_RATIO = 1.25;

/* Sums over two-by-two tables: one for each group, or for each call of a group with a sighting. */
typedef struct {
    TmMantelHaenszel test;
    double in_failed, in_passed; /* their quotient is Mantel and Haenszel's ratio of rates */
    double weight;               /* test.excess over this is their difference of risks */
} Sums;

static void add_table(Sums *sums, const guint met[2], const guint all[2]) {
    double total = all[PASSED] + all[FAILED], meeting = met[PASSED] + met[FAILED];
    /* A group with one outcome adds nothing to a test, but it is a difference of risks of 0. */
    sums->weight += meeting * (total - meeting) / total;
    if (!all[PASSED] || !all[FAILED]) return;
    tm_mantel_haenszel_add(&sums->test, met[FAILED], all[FAILED], met[PASSED], all[PASSED]);
    sums->in_failed += met[FAILED] * (all[PASSED] / total);
    sums->in_passed += met[PASSED] * (all[FAILED] / total);
}

/* A moment packs a call's number, whether a run meets it or has ended there, and the outcome. */
enum { MEETS = 0, ENDS = 2, CALL_SHIFT = 2 };

static int by_moment(const void *left, const void *right) {
    guint64 a = *(const guint64 *)left, b = *(const guint64 *)right;
    return (a > b) - (a < b);
}

static void add_risk_sets(Sums *sums, const TmStrata *trials, guint group,
                          const TmSighting *sightings, guint count, guint64 *moments) {
    for (guint i = 0; i < count; i++) {
        TmUnit unit = tm_strata_unit(trials, sightings[i].unit);
        guint64 first = MIN(sightings[i].first, unit.value), outcome = unit.stratum % 2;
        moments[i] = first << CALL_SHIFT | MEETS | outcome;
        moments[count + i] = (guint64)unit.value << CALL_SHIFT | ENDS | outcome;
    }
    qsort(moments, 2 * (gsize)count, sizeof *moments, by_moment);
    guint past[2] = {0}; /* runs that have met it and are still going */
    for (guint i = 0; i < 2 * count;) {
        if (moments[i] & ENDS) {
            past[moments[i++] % 2]--;
            continue;
        }
        guint64 moment = moments[i] / 2;
        guint call = moments[i] >> CALL_SHIFT, met[2] = {0}, at_risk[2];
        for (; i < 2 * count && moments[i] / 2 == moment; i++) met[moments[i] % 2]++;
        for (guint outcome = PASSED; outcome <= FAILED; outcome++) {
            at_risk[outcome] =
                tm_strata_count_from(trials, 2 * group + outcome, call) - past[outcome];
            past[outcome] += met[outcome];
        }
        add_table(sums, met, at_risk);
    }
}

/* A little is added to each sum, so that a pattern of failing runs alone has a finite ratio. */
static void estimate_ratio(const Sums *sums, TmAssociation *found) {
    const double prior = 0.25;
    double in_failed = sums->in_failed + prior, in_passed = sums->in_passed + prior;
    double spread = exp(TM_Z_95 * sqrt((sums->test.variance + prior) / (in_failed * in_passed)));
    found->ratio = in_failed / in_passed;
    found->ratio_interval = (TmInterval){found->ratio / spread, found->ratio * spread};
}

/* The difference of risks within groups is right for a cause, and too high for what long runs
 * merely meet more of. So it is capped by the share of failures that the ratio of rates puts down
 * to the pattern, which is near 0 for those. */
static void estimate_excess(const Sums *whole, const Sums *timed, const guint met[2],
                            TmAssociation *found) {
    if (whole->test.variance <= 0) return;
    double scale = (met[PASSED] + met[FAILED]) / whole->weight;
    double excess = scale * whole->test.excess;
    double margin = scale * TM_Z_95 * sqrt(whole->test.variance);
    double low = excess - margin, high = excess + margin;
    if (timed && timed->in_failed > 0) {
        excess = fmin(excess, met[FAILED] * (1 - timed->in_passed / timed->in_failed));
        low = fmin(low, met[FAILED] * (1 - 1 / found->ratio_interval.low));
        high = fmin(high, met[FAILED] * (1 - 1 / found->ratio_interval.high));
    }
    double least = -(double)met[PASSED], most = met[FAILED];
    found->excess = CLAMP(excess, least, most);
    found->excess_interval = (TmInterval){fmin(CLAMP(low, least, most), found->excess),
                                          fmax(CLAMP(high, least, most), found->excess)};
}

TmAssociation tm_associate(TmStrata *trials, TmSighting *sightings, guint count, gboolean timed) {
    count = tm_strata_gather(trials, 2, sightings, count);
    g_autofree guint64 *moments = g_new(guint64, 2 * (gsize)count + 1);
    Sums whole = {0}, by_call = {0};
    guint met_in_all[2] = {0};
    for (guint start = 0, end = 0; start < count; start = end) {
        guint group = tm_strata_unit(trials, sightings[start].unit).stratum / 2, met[2] = {0};
        for (; end < count; end++) {
            guint stratum = tm_strata_unit(trials, sightings[end].unit).stratum;
            if (stratum / 2 != group) break;
            met[stratum % 2]++;
            met_in_all[stratum % 2]++;
        }
        const guint all[2] = {tm_strata_count_from(trials, 2 * group + PASSED, 0),
                              tm_strata_count_from(trials, 2 * group + FAILED, 0)};
        add_table(&whole, met, all);
        if (timed && all[PASSED] && all[FAILED])
            add_risk_sets(&by_call, trials, group, sightings + start, end - start, moments);
    }
    TmAssociation found = {NAN, NAN, {NAN, NAN}, NAN, {NAN, NAN}};
    const Sums *tested = timed ? &by_call : &whole;
    if (tested->test.variance <= 0) return found;
    double by_chance = 0.5 + (timed ? log(HARMLESS_RATIO) * tested->test.variance : 0);
    found.p_value = tm_normal_cdf((by_chance - tested->test.excess) / sqrt(tested->test.variance));
    estimate_ratio(tested, &found);
    estimate_excess(&whole, timed ? &by_call : NULL, met_in_all, &found);
    return found;
}
