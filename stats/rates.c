#include "stats/rates.h"

#include <math.h>

#include "stats/distributions.h"

/* Up to here a product is quicker than logarithms of factorials, and more precise. */
enum { LONGEST_PRODUCT = 1000 };

TmInterval tm_wilson(double passed, double total) {
    if (!(total > 0 && passed >= 0 && passed <= total)) return (TmInterval){NAN, NAN};
    double z2 = TM_Z_95 * TM_Z_95;
    double centre = (passed + z2 / 2) / (total + z2);
    double half = TM_Z_95 * sqrt(passed * (total - passed) / total + z2 / 4) / (total + z2);
    return (TmInterval){passed == 0 ? 0 : centre - half, passed == total ? 1 : centre + half};
}

double tm_pass_hat_k(double trials, double passed, double k) {
    if (!(k >= 1 && k <= trials && passed >= 0 && passed <= trials)) return NAN;
    if (passed < k) return 0;
    if (passed == trials) return 1;
    if (k > LONGEST_PRODUCT) return exp(tm_log_choose(passed, k) - tm_log_choose(trials, k));
    double chance = 1;
    for (int drawn = 0; drawn < k; drawn++) chance *= (passed - drawn) / (trials - drawn);
    return chance;
}

double tm_pass_at_k(double trials, double passed, double k) {
    return 1 - tm_pass_hat_k(trials, trials - passed, k);
}
