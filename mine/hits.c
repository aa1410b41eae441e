#include "mine/hits.h"

/* Most runs have a few hits, which are found sooner by looking than by hashing. */
enum { MOST_SEARCHED = 16 };

void tm_hits_clear(TmHits *hits) {
    g_clear_pointer(&hits->found, g_array_unref);
    g_clear_pointer(&hits->places, g_hash_table_unref);
}

static TmFound *find(const TmHits *hits, gint64 key) {
    for (guint i = 0; i < MIN(hits->found->len, MOST_SEARCHED); i++)
        if (g_array_index(hits->found, TmFound, i).hit.pattern->key == key)
            return &g_array_index(hits->found, TmFound, i);
    guint place = hits->places
                      ? GPOINTER_TO_UINT(g_hash_table_lookup(hits->places, GSIZE_TO_POINTER(key)))
                      : 0;
    return place ? &g_array_index(hits->found, TmFound, place) : NULL;
}

static guint calls_up_to(const TmTimeline *timeline, gint64 sequence) {
    guint low = 0;
    for (guint high = timeline->call_count; low < high;) {
        guint middle = low + (high - low) / 2;
        if (tm_call_start(&timeline->calls[middle])->sequence <= sequence)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

TmFound *tm_hits_add(TmHits *hits, const TmPattern *pattern, gint64 sequence, gint64 wasted_calls) {
    TmFound *found = find(hits, pattern->key);
    if (!found) {
        guint place = hits->found->len;
        g_array_append_vals(hits->found, &(TmFound){.hit.pattern = pattern}, 1);
        found = &g_array_index(hits->found, TmFound, place);
        if (place == MOST_SEARCHED) hits->places = g_hash_table_new(NULL, NULL);
        if (place >= MOST_SEARCHED)
            g_hash_table_insert(hits->places, GSIZE_TO_POINTER(pattern->key),
                                GUINT_TO_POINTER(place));
    }
    if (!found->hit.times++ || sequence < found->hit.sequence) {
        found->hit.sequence = sequence;
        found->hit.first_call = calls_up_to(hits->timeline, sequence);
    }
    found->hit.wasted_calls += wasted_calls;
    return found;
}

TmFound *tm_hits_add_behaviour(TmHits *hits, TmBehaviour behaviour, const char *subject,
                               gint64 sequence, gint64 wasted_calls) {
    TmPattern *pattern = tm_behaviour_pattern(hits->arena, behaviour, subject);
    tm_classify_pattern(hits->rules->taxonomy, pattern);
    return tm_hits_add(hits, pattern, sequence, wasted_calls);
}
