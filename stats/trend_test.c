#include "stats/trend_test.h"

#include "stats/distributions.h"

#include <math.h>

const char *tm_trend_name(TmTrend trend) {
    static const char *const names[] = {NULL, "new", "growing", "steady", "gone", "back"};
    return names[trend];
}

double tm_corrected_p_value(const TmMantelHaenszel *test) {
    if (test->variance <= 0) return 1;
    return tm_normal_two_sided(fmax(fabs(test->excess) - 0.5, 0) / sqrt(test->variance));
}

static void add_gathered(TmShiftSums *sums, const TmStrata *periods, const TmSighting *sightings,
                         guint count, guint from, guint split, guint to) {
    for (guint i = 0; i < count;) {
        guint stratum = tm_strata_unit(periods, sightings[i].unit).stratum, met[2] = {0};
        for (; i < count; i++) {
            TmUnit unit = tm_strata_unit(periods, sightings[i].unit);
            if (unit.stratum != stratum) break;
            if (unit.value >= from && unit.value < to)
                met[unit.value >= split] += sightings[i].weight;
        }
        guint from_split = tm_strata_count_from(periods, stratum, split);
        guint before = tm_strata_count_from(periods, stratum, from) - from_split;
        guint after = from_split - tm_strata_count_from(periods, stratum, to);
        if (!before || !after) continue;
        sums->comparable = TRUE;
        tm_mantel_haenszel_add(&sums->test, met[1], after, met[0], before);
    }
}

static TmShift shift_from(const TmShiftSums *sums) {
    return (TmShift){sums->comparable ? tm_corrected_p_value(&sums->test) : NAN,
                     sums->test.excess > 0};
}

TmShift tm_shift(TmStrata *periods, TmSighting *sightings, guint count, guint from, guint split,
                 guint to) {
    count = tm_strata_gather(periods, 1, sightings, count);
    TmShiftSums sums = {0};
    add_gathered(&sums, periods, sightings, count, from, split, to);
    return shift_from(&sums);
}

void tm_trend_look(TmTrendSums *sums, const TmStrata *periods, const TmSighting *sightings,
                   guint count) {
    guint *until = sums->seen_until;
    for (guint i = 0; i < count; i++) {
        TmUnit unit = tm_strata_unit(periods, sightings[i].unit);
        if (unit.stratum == TM_NO_STRATUM) continue;
        sums->latest = MAX(sums->latest, tm_strata_greatest(periods, unit.stratum));
        if (unit.value + 1 == until[0]) continue;
        until[1] = MAX(until[1], MIN(until[0], unit.value + 1));
        until[0] = MAX(until[0], unit.value + 1);
    }
}

static gboolean is_present(const TmTrendSums *sums) {
    return sums->seen_until[0] == sums->latest + 1;
}

/* The period after the last sighting before the latest period, or 0. */
static guint missing_from(const TmTrendSums *sums) {
    return sums->seen_until[is_present(sums)];
}

void tm_trend_add(TmTrendSums *sums, TmStrata *periods, TmSighting *sightings, guint count) {
    count = tm_strata_gather(periods, 1, sightings, count);
    guint missing = missing_from(sums), latest = sums->latest, end = latest + 1;
    gboolean present = is_present(sums);
    if (present && missing && missing < latest) {
        add_gathered(&sums->away, periods, sightings, count, 0, missing, latest);
        add_gathered(&sums->back, periods, sightings, count, missing, latest, end);
    }
    add_gathered(&sums->overall, periods, sightings, count, 0, present ? latest : missing, end);
}

TmTrendTest tm_trend_from(const TmTrendSums *sums) {
    TmShift back = shift_from(&sums->back), shift = shift_from(&sums->overall);
    if (shift_from(&sums->away).p_value < TM_ALPHA && back.p_value < TM_ALPHA)
        return (TmTrendTest){TM_TREND_BACK, back.p_value};
    TmTrend trend = isnan(shift.p_value)  ? TM_TREND_UNKNOWN
                    : !is_present(sums)   ? TM_TREND_GONE
                    : !missing_from(sums) ? TM_TREND_NEW
                    : shift.rose          ? TM_TREND_GROWING
                                          : TM_TREND_STEADY;
    return (TmTrendTest){trend, shift.p_value};
}
