#include "stats/strata.h"

#include <stdlib.h>

typedef struct {
    guint value;
    guint weight; /* its own, and once sorted also that of all after it in the stratum */
} Entry;

struct TmStrata {
    TmUnit *units;
    guint count;    /* of strata */
    guint *starts;  /* where each stratum begins in `entries`, and where the last ends */
    Entry *entries; /* by stratum, and ascending within each */
    guint *places;  /* for tm_strata_gather(); all zero between calls */
};

static int ascending(const void *left, const void *right) {
    guint a = ((const Entry *)left)->value, b = ((const Entry *)right)->value;
    return (a > b) - (a < b);
}

static void sort_stratum(Entry *entries, guint count) {
    qsort(entries, count, sizeof *entries, ascending);
    for (; count > 1; count--) entries[count - 2].weight += entries[count - 1].weight;
}

TmStrata *tm_strata_new(const TmUnit *units, const guint *weights, guint count) {
    TmStrata *strata = g_new0(TmStrata, 1);
    strata->units = g_memdup2(units, count * sizeof *units);
    for (guint i = 0; i < count; i++)
        if (units[i].stratum != TM_NO_STRATUM)
            strata->count = MAX(strata->count, units[i].stratum + 1);
    guint *starts = strata->starts = g_new0(guint, strata->count + 1);
    for (guint i = 0; i < count; i++)
        if (units[i].stratum != TM_NO_STRATUM) starts[units[i].stratum]++;
    for (guint s = 0; s < strata->count; s++) starts[s + 1] += starts[s];
    strata->entries = g_new(Entry, count + 1);
    for (guint i = count; i--;)
        if (units[i].stratum != TM_NO_STRATUM)
            strata->entries[--starts[units[i].stratum]] =
                (Entry){units[i].value, weights ? weights[i] : 1};
    for (guint s = 0; s < strata->count; s++)
        sort_stratum(strata->entries + starts[s], starts[s + 1] - starts[s]);
    strata->places = g_new0(guint, strata->count + 1);
    return strata;
}

void tm_strata_free(TmStrata *strata) {
    if (!strata) return;
    g_free(strata->units);
    g_free(strata->starts);
    g_free(strata->entries);
    g_free(strata->places);
    g_free(strata);
}

TmUnit tm_strata_unit(const TmStrata *strata, guint unit) {
    return strata->units[unit];
}

guint tm_strata_count_from(const TmStrata *strata, guint stratum, guint least) {
    if (stratum >= strata->count) return 0;
    guint low = strata->starts[stratum], end = strata->starts[stratum + 1];
    for (guint high = least ? end : low; low < high;) {
        guint middle = low + (high - low) / 2;
        if (strata->entries[middle].value < least)
            low = middle + 1;
        else
            high = middle;
    }
    return low < end ? strata->entries[low].weight : 0;
}

guint tm_strata_greatest(const TmStrata *strata, guint stratum) {
    if (!tm_strata_count_from(strata, stratum, 0)) return 0;
    return strata->entries[strata->starts[stratum + 1] - 1].value;
}

/* A counting sort over only the blocks that occur. */
guint tm_strata_gather(TmStrata *strata, guint width, TmSighting *sightings, guint count) {
    g_autofree TmSighting *kept = g_new(TmSighting, count + 1);
    g_autofree guint *blocks = g_new(guint, count + 1);
    guint kept_count = 0, block_count = 0, *places = strata->places;
    for (guint i = 0; i < count; i++) {
        guint stratum = strata->units[sightings[i].unit].stratum;
        if (stratum == TM_NO_STRATUM) continue;
        kept[kept_count++] = sightings[i];
        if (!places[stratum / width]++) blocks[block_count++] = stratum / width;
    }
    for (guint b = 1; b < block_count; b++) places[blocks[b]] += places[blocks[b - 1]];
    for (guint i = kept_count; i--;)
        sightings[--places[strata->units[kept[i].unit].stratum / width]] = kept[i];
    for (guint b = 0; b < block_count; b++) places[blocks[b]] = 0;
    return kept_count;
}
