#include "base/error.h"
#include "cli/sides.h"
#include "report/soundness_tables.h"
#include "report/stats_tables.h"
#include "stats/prices.h"

enum { GROUPS_ON_A_SCREEN = 15, MOST_KS = 100, LARGEST_K = 1000000 };

/* Every item of an option that takes lists such as "a,b", and may be repeated. */
static GStrv items_of(const TmCall *call, const char *option, const char *otherwise) {
    g_autofree char *joined = g_strjoinv(",", (char **)tm_call_texts(call, option));
    GStrv items = g_strsplit(tm_call_has(call, option) ? joined : otherwise, ",", -1);
    for (char **item = items; *item; item++) g_strstrip(*item);
    return items;
}

/* Fills `ks` with rising numbers, each once, and then 0. */
static gboolean read_ks(const TmCall *call, guint ks[MOST_KS + 1], GError **error) {
    g_auto(GStrv) items = items_of(call, "k", "2,3,4,5");
    if (g_strv_length(items) > MOST_KS)
        return tm_fail(error, TM_ERROR_LIMIT, "--k takes at most %d numbers", MOST_KS);
    guint count = 0;
    for (char **item = items; *item; item++) {
        guint64 k = 0;
        if (!g_ascii_string_to_unsigned(*item, 10, 1, LARGEST_K, &k, NULL))
            return tm_fail(error, TM_ERROR_USAGE,
                           "--k takes whole numbers from 1 to %d, such as 2,5, not '%s'", LARGEST_K,
                           *item);
        guint at = 0;
        while (at < count && ks[at] < k) at++;
        if (ks[at] == k) continue;
        memmove(ks + at + 1, ks + at, (count++ - at) * sizeof *ks);
        ks[at] = (guint)k;
    }
    return TRUE;
}

static gboolean run(TmCall *call, GError **error) {
    guint ks[MOST_KS + 1] = {0};
    TmStatsView view = {.all_ks = tm_call_has(call, "k"),
                        .limit = tm_call_is_brief(call) ? GROUPS_ON_A_SCREEN : G_MAXINT};
    if (!read_ks(call, ks, error) || !tm_call_limit(call, &view.limit, error)) return FALSE;
    g_autoptr(TmParts) parts = tm_call_select_parts(call, error);
    if (!parts || !tm_estimate_costs_of_parts(call->settings, parts, error)) return FALSE;

    gboolean pool_suites = tm_call_has(call, "pool-suites");
    g_auto(GStrv) keys =
        items_of(call, "by", pool_suites ? "harness,model" : "suite,harness,model");
    /* Where runs are picked by how they went, the others are not missing. */
    TmQuestions asked = {.keys = (const char *const *)keys,
                         .pool_suites = pool_suites,
                         .ks = ks,
                         .trend = tm_call_has(call, "by"),
                         .soundness = parts->run_count && !tm_call_has(call, "outcome")};
    const TmSurvey *survey = tm_survey(call->result->arena, parts, asked, error);
    if (!survey && (*error)->code == TM_ERROR_USAGE) g_prefix_error(error, "--by: ");
    if (!survey) return FALSE;
    tm_add_stats(call->result, survey, view);
    if (survey->soundness) tm_add_soundness(call->result, survey->soundness);
    return TRUE;
}

const TmCommand tm_command_stats = {
    .name = "stats",
    .flags = TM_READS_STORE | TM_SELECTS_RUNS,
    .summary = "Pass rates with intervals, costs, trends and soundness",
    .description = "pass@1 is the mean over cases. Its interval allows for the trials of a case\n"
                   "being alike. pass@k is the chance that any of k trials passes, and pass^k\n"
                   "that all do. Invalid and unjudged runs are shown, and are in no rate.\n"
                   "\n"
                   "A key is suite, harness, harness_version, workflow_rev, model, batch, date,\n"
                   "case, case_version, category, difficulty, trial, outcome, source or a label.\n"
                   "By batch, date or harness, groups are in time order, and a real change is\n"
                   "marked where it began.",
    .examples = "tracemine stats --batch latest\n"
                "tracemine stats --by harness,category --k 2,5\n"
                "tracemine stats --by batch --harness 0.4.0",
    .options =
        (const TmOption[]){{"by", "KEY[,KEY]", "Group by these (default: suite,harness,model)", 0},
                           {"k", "K[,K]", "Give pass@k and pass^k for these (default: 2,3,4,5)", 0},
                           TM_POOL_SUITES_OPTION,
                           {"limit", "N",
                            "Show this many groups; 0 for all (default: 15, in JSON and CSV all)",
                            'n'},
                           {0}},
    .run = run,
};
