#include "stats/contingency.h"

#include <math.h>

#include "stats/distributions.h"

double tm_mcnemar(double wins, double losses) {
    if (!(wins >= 0 && losses >= 0)) return NAN;
    if (fabs(wins - losses) <= 1) return 1;
    return 2 * tm_binomial_at_most(fmin(wins, losses), wins + losses, 0.5);
}

void tm_mantel_haenszel_add(TmMantelHaenszel *test, double first_events, double first_total,
                            double second_events, double second_total) {
    double total = first_total + second_total, events = first_events + second_events;
    double margins = first_total * second_total * events * (total - events);
    if (margins == 0) return;
    test->excess += first_events - first_total * events / total;
    test->variance += margins / (total * total * (total - 1));
    test->strata++;
}

double tm_mantel_haenszel_z(const TmMantelHaenszel *test) {
    return test->strata ? test->excess / sqrt(test->variance) : 0;
}
