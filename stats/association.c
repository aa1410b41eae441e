#include "stats/association.h"

#include "stats/distributions.h"

#include <math.h>
#include <stdlib.h>

enum { PASSED, FAILED };

/* A run's last calls wrap up and meet little, and they are a larger part of a short run. So even
 * call for call, failing runs meet harmless things a little more, which enough runs would make
 * significant. The log-rank test therefore asks for a ratio above this, not above 1. */
static const double HARMLESS_RATIO = 1.25;

static void add_table(TmTableSums *sums, const guint met[2], const guint all[2]) {
    double total = all[PASSED] + all[FAILED], meeting = met[PASSED] + met[FAILED];
    /* A group with one outcome adds nothing to a test, but it is a difference of risks of 0. */
    sums->weight += meeting * (total - meeting) / total;
    if (!all[PASSED] || !all[FAILED]) return;
    tm_mantel_haenszel_add(&sums->test, met[FAILED], all[FAILED], met[PASSED], all[PASSED]);
    sums->in_failed += met[FAILED] * (all[PASSED] / total);
    sums->in_passed += met[PASSED] * (all[FAILED] / total);
}

/* A time packs a call's number, whether a run meets it or has ended there, and the outcome. */
enum { MEETS = 0, ENDS = 2, CALL_SHIFT = 2 };

typedef struct {
    guint64 time;
    guint runs;
} Moment;

static int by_time(const void *left, const void *right) {
    guint64 a = ((const Moment *)left)->time, b = ((const Moment *)right)->time;
    return (a > b) - (a < b);
}

static void add_risk_sets(TmTableSums *sums, const TmStrata *trials, guint group,
                          const TmSighting *sightings, guint count, Moment *moments) {
    for (guint i = 0; i < count; i++) {
        TmUnit unit = tm_strata_unit(trials, sightings[i].unit);
        guint64 first = MIN(sightings[i].first, unit.value), outcome = unit.stratum % 2;
        moments[i] = (Moment){first << CALL_SHIFT | MEETS | outcome, sightings[i].weight};
        moments[count + i] =
            (Moment){(guint64)unit.value << CALL_SHIFT | ENDS | outcome, sightings[i].weight};
    }
    qsort(moments, 2 * (gsize)count, sizeof *moments, by_time);
    guint past[2] = {0}; /* runs that have met it and are still going */
    for (const Moment *at = moments, *end = at + 2 * (gsize)count; at < end;) {
        if (at->time & ENDS) {
            past[at->time % 2] -= at->runs;
            at++;
            continue;
        }
        guint64 time = at->time;
        guint call = time >> CALL_SHIFT, met[2] = {0}, at_risk[2];
        for (; at < end && at->time / 2 == time / 2; at++) met[at->time % 2] += at->runs;
        for (guint outcome = PASSED; outcome <= FAILED; outcome++) {
            at_risk[outcome] =
                tm_strata_count_from(trials, 2 * group + outcome, call) - past[outcome];
            past[outcome] += met[outcome];
        }
        add_table(sums, met, at_risk);
    }
}

/* A little is added to each sum, so that a pattern of failing runs alone has a finite ratio. */
static void estimate_ratio(const TmTableSums *sums, TmAssociation *found) {
    const double prior = 0.25;
    double in_failed = sums->in_failed + prior, in_passed = sums->in_passed + prior;
    double spread = exp(TM_Z_95 * sqrt((sums->test.variance + prior) / (in_failed * in_passed)));
    found->ratio = in_failed / in_passed;
    found->ratio_interval = (TmInterval){found->ratio / spread, found->ratio * spread};
}

/* The difference of risks within groups is right for a cause, and too high for what long runs
 * merely meet more of. So it is capped by the share of failures that the ratio of rates puts down
 * to the pattern, which is near 0 for those. */
static void estimate_excess(const TmTableSums *whole, const TmTableSums *timed, const guint met[2],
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

void tm_association_add(TmAssociationSums *sums, TmStrata *trials, TmSighting *sightings,
                        guint count) {
    count = tm_strata_gather(trials, 2, sightings, count);
    g_autofree Moment *moments = g_new(Moment, 2 * (gsize)count + 1);
    for (guint start = 0, end = 0; start < count; start = end) {
        guint group = tm_strata_unit(trials, sightings[start].unit).stratum / 2, met[2] = {0};
        for (; end < count; end++) {
            guint stratum = tm_strata_unit(trials, sightings[end].unit).stratum;
            if (stratum / 2 != group) break;
            met[stratum % 2] += sightings[end].weight;
            sums->met[stratum % 2] += sightings[end].weight;
        }
        const guint all[2] = {tm_strata_count_from(trials, 2 * group + PASSED, 0),
                              tm_strata_count_from(trials, 2 * group + FAILED, 0)};
        add_table(&sums->whole, met, all);
        if (sums->timed && all[PASSED] && all[FAILED])
            add_risk_sets(&sums->by_call, trials, group, sightings + start, end - start, moments);
    }
}

TmAssociation tm_association_from(const TmAssociationSums *sums) {
    gboolean timed = sums->timed;
    TmAssociation found = {NAN, NAN, {NAN, NAN}, NAN, {NAN, NAN}};
    const TmTableSums *tested = timed ? &sums->by_call : &sums->whole;
    if (tested->test.variance <= 0) return found;
    double by_chance = 0.5 + (timed ? log(HARMLESS_RATIO) * tested->test.variance : 0);
    found.p_value = tm_normal_cdf((by_chance - tested->test.excess) / sqrt(tested->test.variance));
    estimate_ratio(tested, &found);
    estimate_excess(&sums->whole, timed ? tested : NULL, sums->met, &found);
    return found;
}
