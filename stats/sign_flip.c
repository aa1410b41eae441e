/* Differences of rates are multiples of a small fraction, so the distribution of their sum can be
 * worked out by adding one case at a time. Where that would take too long, a few hundred values are
 * rounded to a coarser unit, and more than that have a sum that is as good as normal. */
#include "stats/sign_flip.h"

#include "stats/contingency.h"
#include "stats/distributions.h"

#include <math.h>

#define NEGLIGIBLE 1e-9
enum { MOST_STEPS = 4000000, MOST_SUMS = 65536, NORMAL_FROM = 400 };

typedef struct {
    double rises, falls;  /* how many */
    double risen, fallen; /* by how much in all */
    double squares, largest;
    double unit; /* every size is a multiple of it */
} Sizes;

static double common_unit(double a, double b) {
    while (b > NEGLIGIBLE) {
        double rest = fabs(remainder(a, b));
        a = b;
        b = rest;
    }
    return a;
}

static Sizes sizes_of(const double *differences, gsize count) {
    Sizes sizes = {0};
    for (gsize i = 0; i < count; i++) {
        double size = fabs(differences[i]);
        if (size <= NEGLIGIBLE) continue;
        *(differences[i] > 0 ? &sizes.rises : &sizes.falls) += 1;
        *(differences[i] > 0 ? &sizes.risen : &sizes.fallen) += size;
        sizes.squares += size * size;
        sizes.largest = fmax(sizes.largest, size);
        sizes.unit = common_unit(size, sizes.unit);
    }
    return sizes;
}

/* `slack` more units still count as a tie with the observed sum. */
static double by_counting(const double *differences, gsize count, double unit, gsize slack) {
    double risen = 0, fallen = 0;
    for (gsize i = 0; i < count; i++)
        *(differences[i] > 0 ? &risen : &fallen) += round(fabs(differences[i]) / unit);
    gsize sums = (gsize)fmin(risen, fallen) + slack + 1;
    g_autofree double *chance = g_new0(double, sums);
    chance[0] = 1;
    for (gsize i = 0; i < count; i++) {
        gsize step = (gsize)fmin(round(fabs(differences[i]) / unit), (double)sums), sum = sums;
        if (!step) continue;
        for (; sum > step; sum--) chance[sum - 1] = (chance[sum - 1] + chance[sum - 1 - step]) / 2;
        for (; sum > 0; sum--) chance[sum - 1] /= 2;
    }
    double tail = 0;
    for (gsize sum = 0; sum < sums; sum++) tail += chance[sum];
    return fmin(2 * tail, 1);
}

double tm_sign_flip(const double *differences, gsize count) {
    if (!count) return NAN;
    Sizes sizes = sizes_of(differences, count);
    if (sizes.largest - sizes.unit <= NEGLIGIBLE || !sizes.rises || !sizes.falls)
        return tm_mcnemar(sizes.rises, sizes.falls);
    double changed = sizes.rises + sizes.falls;
    double finest = fmin(sizes.risen, sizes.fallen) / fmin(MOST_SUMS, MOST_STEPS / changed);
    if (sizes.unit >= finest) return by_counting(differences, count, sizes.unit, 0);
    if (changed < NORMAL_FROM)
        return by_counting(differences, count, finest, (gsize)ceil(sqrt(changed) / 2));
    double distance = fmax(fabs(sizes.risen - sizes.fallen) - sizes.unit, 0);
    return tm_normal_two_sided(distance / sqrt(sizes.squares));
}
