#include "stats/confounds.h"

#include "stats/groups.h"

static const char **setup_values(TmArena *arena, TmRunList samples, const char *aspect) {
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < samples.count; i++) {
        const TmJson *value = tm_json_member(samples.runs[i]->cohort->setup, aspect);
        if (value) g_hash_table_add(values, (char *)tm_json_as_string(arena, value, NULL));
    }
    return tm_sorted_names(arena, values);
}

static const char **setup_aspects(TmArena *arena, TmRunList samples) {
    g_autoptr(GHashTable) aspects = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < samples.count; i++)
        TM_JSON_EACH (member, samples.runs[i]->cohort->setup)
            g_hash_table_add(aspects, (char *)member->key);
    return tm_sorted_names(arena, aspects);
}

static TmConfound budget_confound(TmArena *arena, const TmPairing *pairing) {
    TmConfound confound = {
        "budget",
        {tm_arena_new0(arena, const char *, 2), tm_arena_new0(arena, const char *, 2)},
        FALSE};
    for (const TmPair *pair = pairing->pairs; pair < pairing->pairs + pairing->paired; pair++) {
        const TmJson *a = tm_trials_case(&pair->sides[TM_A])->budget, *b = pair->eval_case->budget;
        if (!a || !b || tm_json_hash(a) == tm_json_hash(b)) continue;
        confound.values[TM_A][0] = tm_json_as_string(arena, a, NULL);
        confound.values[TM_B][0] = tm_json_as_string(arena, b, NULL);
        break;
    }
    return confound;
}

/* Keeps the confound at `next` if the sides do differ in it, and returns the next free place. */
static TmConfound *keep_if_different(TmConfound *next, TmConfound confound) {
    const char *const *a = confound.values[TM_A], *const *b = confound.values[TM_B];
    if (*a && *b && !g_strv_equal(a, b)) *next++ = confound;
    return next;
}

const TmConfound *tm_confounds(TmArena *arena, const TmPairing *pairing, const char *const *named) {
    static const char *const keys[] = {"harness", "harness_version", "workflow_rev", "model"};
    TmRunList a = tm_cohort_samples(arena, pairing->runs[TM_A]);
    TmRunList b = tm_cohort_samples(arena, pairing->runs[TM_B]);
    const char **aspects = setup_aspects(arena, b);
    gsize most = G_N_ELEMENTS(keys) + g_strv_length((char **)aspects) + 1;
    TmConfound *confounds = tm_arena_new0(arena, TmConfound, most + 1), *next = confounds;
    gboolean about_model = g_strv_contains(named, "model");
    gboolean about_harness = !about_model || g_strv_contains(named, "harness");
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        gboolean meant =
            g_strv_contains(named, keys[i]) || (about_harness && !g_str_equal(keys[i], "model"));
        next = keep_if_different(next, (TmConfound){keys[i],
                                                    {tm_distinct_values(arena, a, keys[i]),
                                                     tm_distinct_values(arena, b, keys[i])},
                                                    meant});
    }
    for (; *aspects; aspects++)
        next = keep_if_different(
            next, (TmConfound){*aspects,
                               {setup_values(arena, a, *aspects), setup_values(arena, b, *aspects)},
                               g_strv_contains(named, *aspects)});
    keep_if_different(next, budget_confound(arena, pairing));
    return confounds;
}
