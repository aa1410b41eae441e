#include "stats/agreement.h"

#include "stats/distributions.h"

#include <math.h>

static TmEstimate rate(unsigned some, unsigned others) {
    unsigned all = some + others;
    TmInterval interval = tm_wilson(some, all);
    return (TmEstimate){all ? (double)some / all : NAN, interval.low, interval.high, all};
}

/* With `extra` runs added to each cell. */
static double kappa_of(TmAgreement agreement, double extra, double *variance) {
    double p[2][2] = {{agreement.both_pass + extra, agreement.false_passes + extra},
                      {agreement.false_fails + extra, agreement.both_fail + extra}};
    double runs = p[0][0] + p[0][1] + p[1][0] + p[1][1], judge[2] = {0}, people[2] = {0};
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++) p[i][j] /= runs, judge[i] += p[i][j], people[j] += p[i][j];
    double chance = judge[0] * people[0] + judge[1] * people[1];
    double kappa = (p[0][0] + p[1][1] - chance) / (1 - chance), squares = 0;
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++)
            squares += p[i][j] * pow((i == j) - (people[i] + judge[j]) * (1 - kappa), 2);
    *variance = (squares - pow(kappa - chance * (1 - kappa), 2)) / (runs * pow(1 - chance, 2));
    return kappa;
}

static TmEstimate estimate_kappa(TmAgreement agreement) {
    unsigned runs =
        agreement.both_pass + agreement.both_fail + agreement.false_passes + agreement.false_fails;
    if (runs == agreement.both_pass || runs == agreement.both_fail)
        return (TmEstimate){NAN, NAN, NAN, runs};
    double variance = 0, kappa = kappa_of(agreement, 0, &variance);
    double centre = kappa_of(agreement, 0.5, &variance), reach = TM_Z_95 * sqrt(variance);
    return (TmEstimate){kappa, fmin(kappa, fmax(centre - reach, -1)),
                        fmax(kappa, fmin(centre + reach, 1)), runs};
}

TmCalibration tm_calibration(TmAgreement agreement) {
    return (TmCalibration){.precision = rate(agreement.both_pass, agreement.false_passes),
                           .recall = rate(agreement.both_pass, agreement.false_fails),
                           .failures_passed = rate(agreement.false_passes, agreement.both_fail),
                           .kappa = estimate_kappa(agreement)};
}
