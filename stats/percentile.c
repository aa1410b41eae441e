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

static double between(double low, double high, double beyond) {
    return high == low ? high : low + beyond * (high - low);
}

double tm_percentile(double *values, gsize count, double fraction) {
    if (count == 0 || !(fraction >= 0 && fraction <= 1)) return NAN;
    double position = fraction * (double)(count - 1);
    gsize rank = (gsize)position;
    select_rank(values, count, rank);
    double beyond = position - (double)rank, next = INFINITY;
    if (beyond == 0) return values[rank];
    for (gsize i = rank + 1; i < count; i++) next = MIN(next, values[i]);
    return between(values[rank], next, beyond);
}

typedef struct TmRankSearch RankSearch;

static void search_among(RankSearch *search, gint64 least, gint64 greatest, gsize rank) {
    *search = (RankSearch){.least = least, .greatest = greatest, .rank = rank};
    while ((gsize)(greatest - least) >> search->shift >= G_N_ELEMENTS(search->bins))
        search->shift++;
}

void tm_search_start(TmPercentileSearch *search, gsize count, gint64 greatest, double fraction) {
    double position = fraction * (double)(count - 1);
    search_among(&search->neighbours[0], 0, greatest, (gsize)position);
    search_among(&search->neighbours[1], 0, greatest, (gsize)ceil(position));
    search->beyond = position - floor(position);
}

void tm_search_show(TmPercentileSearch *search, gint64 number) {
    for (RankSearch *each = search->neighbours; each < search->neighbours + 2; each++)
        if (number >= each->least && number <= each->greatest)
            each->bins[(number - each->least) >> each->shift]++;
}

/* Returns whether one number is left. */
static gboolean narrow(RankSearch *search) {
    gint64 least = search->least, width = (gint64)1 << search->shift;
    gsize rank = search->rank;
    for (const guint *bin = search->bins; rank >= *bin; least += width) rank -= *bin++;
    search_among(search, least, least + MIN(width - 1, search->greatest - least), rank);
    return search->least == search->greatest;
}

double tm_search_end_round(TmPercentileSearch *search) {
    RankSearch *low = &search->neighbours[0], *high = &search->neighbours[1];
    gboolean settled = narrow(low);
    if (!narrow(high) || !settled) return NAN;
    return between((double)low->least, (double)high->least, search->beyond);
}
