#include "stats/percentile.h"

#include <math.h>

/* Moves the values below `bound` to the front, and counts them. It has no branch on the data,
 * which a processor would guess wrongly half of the time. */
static gsize partition_below(double *values, gsize count, double bound) {
    gsize below = 0;
    for (gsize i = 0; i < count; i++) {
        double value = values[i];
        values[i] = values[below];
        values[below] = value;
        below += value < bound;
    }
    return below;
}

/* Quickselect: puts the value of that rank in its place, with no smaller one after it. */
static void select_rank(double *values, gsize count, gsize rank) {
    /* Scattered pivots keep sorted and periodic input from taking quadratic time. */
    guint64 scatter = count;
    while (count > 1) {
        scatter = scatter * 6364136223846793005U + 1442695040888963407U;
        double pivot = values[(scatter >> 32) % count];
        gsize settled = partition_below(values, count, pivot);
        if (rank < settled) {
            count = settled;
            continue;
        }
        if (settled == 0) {
            settled = partition_below(values, count, nextafter(pivot, INFINITY));
            if (rank < settled || settled == 0) return;
        }
        values += settled;
        count -= settled;
        rank -= settled;
    }
}

double tm_percentile(double *values, gsize count, double fraction) {
    if (count == 0 || !(fraction >= 0 && fraction <= 1)) return NAN;
    double position = fraction * (double)(count - 1);
    gsize rank = (gsize)position;
    select_rank(values, count, rank);
    double beyond = position - (double)rank, next = INFINITY;
    if (beyond == 0) return values[rank];
    for (gsize i = rank + 1; i < count; i++) next = MIN(next, values[i]);
    return next == values[rank] ? next : values[rank] + beyond * (next - values[rank]);
}
