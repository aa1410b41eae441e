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

static TmShift shift_of_gathered(const TmStrata *periods, const TmSighting *sightings, guint count,
                                 guint from, guint split, guint to) {
    TmMantelHaenszel test = {0};
    gboolean comparable = FALSE;
    for (guint i = 0; i < count;) {
        guint stratum = tm_strata_unit(periods, sightings[i].unit).stratum, met[2] = {0};
        for (; i < count; i++) {
            TmUnit unit = tm_strata_unit(periods, sightings[i].unit);
            if (unit.stratum != stratum) break;
            if (unit.value >= from && unit.value < to) met[unit.value >= split]++;
        }
        guint from_split = tm_strata_count_from(periods, stratum, split);
        guint before = tm_strata_count_from(periods, stratum, from) - from_split;
        guint after = from_split - tm_strata_count_from(periods, stratum, to);
        if (!before || !after) continue;
        comparable = TRUE;
        tm_mantel_haenszel_add(&test, met[1], after, met[0], before);
    }
    return (TmShift){comparable ? tm_corrected_p_value(&test) : NAN, test.excess > 0};
}

TmShift tm_shift(TmStrata *periods, TmSighting *sightings, guint count, guint from, guint split,
                 guint to) {
    count = tm_strata_gather(periods, 1, sightings, count);
    return shift_of_gathered(periods, sightings, count, from, split, to);
}

TmTrendTest tm_trend_test(TmStrata *periods, TmSighting *sightings, guint count) {
    count = tm_strata_gather(periods, 1, sightings, count);
    guint latest = 0;
    for (guint i = 0; i < count; i++) {
        guint stratum = tm_strata_unit(periods, sightings[i].unit).stratum;
        latest = MAX(latest, tm_strata_greatest(periods, stratum));
    }
    guint missing_from = 0, end = latest + 1; /* the period after the last earlier sighting */
    gboolean present = FALSE;
    for (guint i = 0; i < count; i++) {
        guint period = tm_strata_unit(periods, sightings[i].unit).value;
        if (period == latest)
            present = TRUE;
        else
            missing_from = MAX(missing_from, period + 1);
    }
    if (present && missing_from && missing_from < latest &&
        shift_of_gathered(periods, sightings, count, 0, missing_from, latest).p_value < TM_ALPHA) {
        TmShift back = shift_of_gathered(periods, sightings, count, missing_from, latest, end);
        if (back.p_value < TM_ALPHA) return (TmTrendTest){TM_TREND_BACK, back.p_value};
    }
    TmShift shift =
        shift_of_gathered(periods, sightings, count, 0, present ? latest : missing_from, end);
    TmTrend trend = isnan(shift.p_value) ? TM_TREND_UNKNOWN
                    : !present           ? TM_TREND_GONE
                    : !missing_from      ? TM_TREND_NEW
                    : shift.rose         ? TM_TREND_GROWING
                                         : TM_TREND_STEADY;
    return (TmTrendTest){trend, shift.p_value};
}
