#include "stats/scores.h"

#include "stats/correction.h"
#include "stats/sign_flip.h"

/* Each name costs a pass over the runs, and a judge that invents names must not stall the rest. */
enum { MOST_NAMES = 100 };

static const TmJson *scores_of(const TmRun *run) {
    const TmJson *scores = tm_run_judged(run) ? tm_json_member(run->detail, "scores") : NULL;
    return tm_json_is(scores, TM_JSON_OBJECT) ? scores : NULL;
}

static const char **score_names(TmArena *arena, TmRunList runs) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < runs.count; i++)
        TM_JSON_EACH (score, scores_of(runs.runs[i]))
            if (isfinite(tm_json_real(score, NULL)) && g_hash_table_size(names) < MOST_NAMES)
                g_hash_table_add(names, (char *)score->key);
    return tm_sorted_names(arena, names);
}

static double case_score(TmRunList trials, const char *name) {
    TmMoments moments = {0};
    for (guint i = 0; i < trials.count; i++) {
        double score = tm_json_real(tm_json_member(scores_of(trials.runs[i]), name), NULL);
        if (isfinite(score)) tm_moments_add(&moments, score);
    }
    return tm_moments_mean(&moments);
}

static void add_cases(TmMoments *cases, TmRunList runs, const char *name) {
    for (TmTrials trials; tm_next_case(&runs, &trials);) {
        double score = case_score(trials.trials, name);
        if (!isnan(score)) tm_moments_add(cases, score);
    }
}

TmEstimate tm_score_mean(TmRunList runs, const char *name) {
    TmMoments cases = {0};
    add_cases(&cases, runs, name);
    return tm_mean(&cases);
}

void tm_scores_add(TmArena *arena, TmScoreSums **list, TmRunList runs) {
    guint count = 0;
    for (const TmScoreSums *each = *list; each; each = each->next) count++;
    for (const char **name = score_names(arena, runs); *name; name++) {
        while (*list && tm_compare_names((*list)->name, *name) < 0) list = &(*list)->next;
        if (!*list || !g_str_equal((*list)->name, *name)) {
            if (count++ >= MOST_NAMES) continue;
            TmScoreSums *added = tm_arena_alloc(arena, sizeof *added);
            *added = (TmScoreSums){.next = *list, .name = tm_arena_strdup(arena, *name)};
            *list = added;
        }
        add_cases(&(*list)->cases, runs, *name);
    }
}

static TmScoreChange score_change(const TmPairing *pairing, const char *name) {
    g_autofree double *differences = g_new(double, pairing->paired + 1);
    TmMoments of_a = {0}, of_b = {0}, delta = {0};
    for (const TmPair *pair = pairing->pairs; pair < pairing->pairs + pairing->paired; pair++) {
        double a = case_score(pair->sides[TM_A].trials, name);
        double b = case_score(pair->sides[TM_B].trials, name);
        if (!isfinite(b - a)) continue;
        differences[(gsize)delta.count] = b - a;
        tm_moments_add(&of_a, a);
        tm_moments_add(&of_b, b);
        tm_moments_add(&delta, b - a);
    }
    return (TmScoreChange){.name = name,
                           .means = {tm_moments_mean(&of_a), tm_moments_mean(&of_b)},
                           .delta = tm_mean(&delta),
                           .p_value = tm_sign_flip(differences, (gsize)delta.count)};
}

const TmScoreChange *tm_score_changes(TmArena *arena, const TmPairing *pairing) {
    const char **names = score_names(arena, pairing->runs[TM_B]);
    TmScoreChange *changes = tm_arena_new0(arena, TmScoreChange, g_strv_length((char **)names) + 1);
    double q_values[MOST_NAMES] = {0};
    guint count = 0;
    for (; *names; names++) {
        TmScoreChange change = score_change(pairing, *names);
        if (!change.delta.cases) continue;
        q_values[count] = change.p_value;
        changes[count++] = change;
    }
    tm_benjamini_hochberg(q_values, count, q_values);
    for (guint i = 0; i < count; i++) changes[i].q_value = q_values[i];
    return changes;
}
