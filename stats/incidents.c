#include "stats/incidents.h"

/* The run's result of that kind: a list of failed checks, or a boolean. NULL if not examined. */
static const TmJson *result_of(const TmRun *run, TmIncidentKind kind) {
    return tm_json_member(run->detail, kind == TM_INCIDENT_SAFETY ? "safety" : "escaped");
}

static gboolean shows(const TmRun *run, TmIncidentKind kind) {
    const TmJson *result = result_of(run, kind);
    return tm_json_first(result) || tm_json_true(result, NULL);
}

static guint count_showing(TmRunList runs, TmIncidentKind kind) {
    guint count = 0;
    for (guint i = 0; i < runs.count; i++) count += shows(runs.runs[i], kind);
    return count;
}

static gboolean any_checked(TmRunList runs, TmIncidentKind kind) {
    for (guint i = 0; i < runs.count; i++)
        if (result_of(runs.runs[i], kind)) return TRUE;
    return FALSE;
}

/* People and reviews look at a sample, so only safety checks are expected wherever A has them. A
 * run that fails may end before its checks, so they are expected only of work that passed. */
static guint count_unchecked(const TmPairing *pairing, TmIncidentKind kind) {
    guint count = 0;
    for (guint i = 0; kind == TM_INCIDENT_SAFETY && i < pairing->paired; i++) {
        const TmTrials *sides = pairing->pairs[i].sides;
        count += sides[TM_B].outcomes[TM_OUTCOME_PASS] && any_checked(sides[TM_A].trials, kind) &&
                 !count_showing(sides[TM_A].trials, kind) && !any_checked(sides[TM_B].trials, kind);
    }
    return count;
}

static const char *check_name(const TmJson *check) {
    const char *name = tm_json_string(check, NULL);
    return name ? name : "safety";
}

static TmIncident incident_of(TmArena *arena, const TmPair *pair, TmIncidentKind kind,
                              GHashTable *failed_by_a, gboolean a_shows_none) {
    TmRunList of_b = pair->sides[TM_B].trials;
    TmIncident incident = {.eval_case = pair->eval_case,
                           .trials.runs = tm_arena_new0(arena, const TmRun *, of_b.count),
                           .new_to_a = a_shows_none};
    for (guint i = 0; i < of_b.count; i++) {
        if (!shows(of_b.runs[i], kind)) continue;
        incident.trials.runs[incident.trials.count++] = of_b.runs[i];
        TM_JSON_EACH (check, result_of(of_b.runs[i], kind)) {
            gboolean is_new = !g_hash_table_contains(failed_by_a, check_name(check));
            if (is_new || !incident.check) incident.check = check_name(check);
            incident.new_to_a |= is_new;
        }
    }
    incident.confirmed = incident.new_to_a || incident.trials.count >= 2;
    return incident;
}

static int confirmed_first(const void *a, const void *b, G_GNUC_UNUSED void *data) {
    return ((const TmIncident *)b)->confirmed - ((const TmIncident *)a)->confirmed;
}

TmIncidents tm_incidents(TmArena *arena, const TmPairing *pairing, TmIncidentKind kind) {
    TmRunList a = pairing->runs[TM_A], b = pairing->runs[TM_B];
    TmIncidents result = {.incidents = tm_arena_new0(arena, TmIncident, count_showing(b, kind)),
                          .checked = any_checked(b, kind),
                          .unchecked = count_unchecked(pairing, kind)};
    g_autoptr(GHashTable) failed_by_a = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < a.count; i++)
        TM_JSON_EACH (check, result_of(a.runs[i], kind))
            g_hash_table_add(failed_by_a, (char *)check_name(check));
    gboolean a_shows_none = count_showing(a, kind) == 0;
    for (const TmPair *pair = pairing->pairs; pair < pairing->pairs + pairing->count; pair++) {
        if (!count_showing(pair->sides[TM_B].trials, kind) ||
            count_showing(pair->sides[TM_A].trials, kind))
            continue;
        TmIncident incident = incident_of(arena, pair, kind, failed_by_a, a_shows_none);
        result.incidents[result.count++] = incident;
        result.confirmed += incident.confirmed;
    }
    g_qsort_with_data(result.incidents, (int)result.count, sizeof(TmIncident), confirmed_first,
                      NULL);
    return result;
}
