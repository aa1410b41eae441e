#include "stats/slices.h"

#include "stats/correction.h"
#include "stats/distributions.h"

/* Either side may be the one that was labelled. */
static const char *value_of(const TmPair *pair, gsize offset) {
    const char *value = G_STRUCT_MEMBER(const char *, pair->eval_case, offset);
    return value ? value
                 : G_STRUCT_MEMBER(const char *, tm_trials_case(&pair->sides[TM_A]), offset);
}

static TmSlice slice_of(TmArena *arena, const char *key, const char *value,
                        const GPtrArray *pairs) {
    TmSlice slice = {key, value, .pairs = tm_arena_new0(arena, const TmPair *, pairs->len)};
    g_autofree double *differences = g_new(double, pairs->len);
    for (guint i = 0; i < pairs->len; i++) {
        const TmPair *pair = slice.pairs[i] = pairs->pdata[i];
        differences[i] = pair->delta;
        for (int side = 0; side < TM_SIDES; side++)
            slice.rates[side] += tm_trials_rate(&pair->sides[side]);
    }
    for (int side = 0; side < TM_SIDES; side++) slice.rates[side] /= pairs->len;
    slice.difference = tm_difference(differences, pairs->len);
    return slice;
}

static void add_slices(TmArena *arena, const TmPairing *pairing, const char *key, gsize offset,
                       GArray *slices) {
    g_autoptr(GHashTable) members =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < pairing->paired; i++) {
        const char *value = value_of(&pairing->pairs[i], offset);
        if (!value) continue;
        GPtrArray *pairs = g_hash_table_lookup(members, value);
        if (!pairs) g_hash_table_insert(members, (char *)value, pairs = g_ptr_array_new());
        g_ptr_array_add(pairs, &pairing->pairs[i]);
    }
    for (const char **value = tm_sorted_names(arena, members); *value; value++) {
        TmSlice slice = slice_of(arena, key, *value, g_hash_table_lookup(members, *value));
        g_array_append_val(slices, slice);
    }
}

TmSlices tm_slices(TmArena *arena, const TmPairing *pairing) {
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(TmSlice));
    add_slices(arena, pairing, "category", offsetof(TmCase, category), found);
    add_slices(arena, pairing, "difficulty", offsetof(TmCase, difficulty), found);
    TmSlices result = {tm_arena_new0(arena, TmSlice, found->len), found->len};
    g_autofree double *q_values = g_new(double, found->len + 1);
    for (guint i = 0; i < found->len; i++) {
        result.slices[i] = g_array_index(found, TmSlice, i);
        q_values[i] = result.slices[i].difference.p_value;
    }
    tm_benjamini_hochberg(q_values, found->len, q_values);
    for (guint i = 0; i < found->len; i++) {
        TmSlice *slice = &result.slices[i];
        slice->q_value = q_values[i];
        slice->conclusion = q_values[i] < TM_ALPHA ? slice->difference.conclusion : TM_CANNOT_TELL;
    }
    return result;
}
