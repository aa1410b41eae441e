/* Student's interval has no width when no case differs, and too little when few do, which is just
 * when a gate must not be sure. So this is Tango's score interval for paired outcomes, extended to
 * rates: the differences are read as wins and losses of one common size, with the same mean and
 * about the same variance. With one trial a case that size is 1, and the interval is Tango's. */
#include "stats/difference.h"

#include "stats/distributions.h"
#include "stats/sign_flip.h"

#include <math.h>

/* The normal quantiles of a two-sided 5% level and of 80% power, added. */
#define Z_TO_DETECT (TM_Z_95 + 0.8416212335729143)
/* The weight of the belief that cases break outright, until some are seen to move by less. */
#define WHOLE_STEP_WEIGHT 0.25
enum { BISECTIONS = 60, FEWEST_CASES_THAT_PROVE = 6 };

const char *const tm_conclusion_names[] = {"cannot tell", "better", "worse"};

/* Whether the counts are more than chance above a true difference of `delta` (Tango 1998). */
static gboolean rules_out(double wins, double losses, double count, double delta) {
    double linear = (2 * count - wins + losses) * delta - wins - losses;
    double root = sqrt(fmax(linear * linear + 8 * count * losses * delta * (1 - delta), 0));
    double loss_rate = (root - linear) / (4 * count);
    double variance = fmax(count * (2 * loss_rate + delta * (1 - delta)), 0);
    return wins - losses - count * delta > TM_Z_95 * sqrt(variance);
}

static double lower_end(double wins, double losses, double count) {
    double outside = -1, inside = (wins - losses) / count;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (outside + inside) / 2;
        *(rules_out(wins, losses, count, middle) ? &outside : &inside) = middle;
    }
    return inside;
}

TmDifference tm_difference(const double *differences, guint count) {
    if (!count) return (TmDifference){0, NAN, NAN, NAN, NAN, TM_CANNOT_TELL, NAN, NAN, NAN};
    TmMoments moments = {0};
    double risen = 0, fallen = 0;
    for (guint i = 0; i < count; i++) {
        tm_moments_add(&moments, differences[i]);
        *(differences[i] > 0 ? &risen : &fallen) += fabs(differences[i]);
    }
    double step = (moments.squares + WHOLE_STEP_WEIGHT) / (risen + fallen + WHOLE_STEP_WEIGHT);
    TmDifference result = {.cases = count,
                           .delta = tm_moments_mean(&moments),
                           .low = step * lower_end(risen / step, fallen / step, count),
                           .high = -step * lower_end(fallen / step, risen / step, count),
                           .p_value = tm_sign_flip(differences, count),
                           .detectable = NAN,
                           .variance = fmax(tm_moments_variance(&moments), 0),
                           .step = step};
    if (result.p_value >= TM_ALPHA) {
        result.low = fmin(result.low, 0);
        result.high = fmax(result.high, 0);
    }
    result.conclusion = result.low > 0 ? TM_BETTER : result.high < 0 ? TM_WORSE : TM_CANNOT_TELL;
    /* A true difference brings variance of its own, even if these cases show none. */
    double by_noise = Z_TO_DETECT * sqrt(result.variance / count);
    double by_steps = Z_TO_DETECT * Z_TO_DETECT * step / count;
    if (count >= FEWEST_CASES_THAT_PROVE) result.detectable = fmin(fmax(by_noise, by_steps), 1);
    return result;
}

double tm_cases_needed(const TmDifference *difference, double size) {
    double variance = fmax(difference->variance, difference->step * size);
    return ceil(variance * pow(Z_TO_DETECT / size, 2));
}

double tm_trials_needed(const TmDifference *difference, double size, double trials,
                        double trial_variance) {
    if (!(trial_variance > 0) || difference->cases < FEWEST_CASES_THAT_PROVE) return NAN;
    double between_cases = fmax(difference->variance - trial_variance, 0);
    double room = difference->cases * pow(size / Z_TO_DETECT, 2) - between_cases;
    return room > 0 ? fmax(ceil(trials * trial_variance / room), floor(trials) + 1) : NAN;
}
