#include "cli/sides.h"
#include "report/proposal_tables.h"

enum { PROPOSALS_ON_A_SCREEN = 15 };

static gboolean read_limits(const TmCall *call, TmDraftLimits *limits, GError **error) {
    gint64 runs = TM_LEAST_RUNS, cases = TM_LEAST_CASES, most = G_MAXINT;
    if (!tm_call_integer(call, "min-runs", 2, G_MAXINT, &runs, error) ||
        !tm_call_integer(call, "min-cases", 1, G_MAXINT, &cases, error) ||
        !tm_call_limit(call, &most, error))
        return FALSE;
    *limits = (TmDraftLimits){runs, cases, most};
    return TRUE;
}

static gboolean run(TmCall *call, GError **error) {
    TmDraftLimits limits;
    if (!read_limits(call, &limits, error) || !tm_store_begin(call->store, error)) return FALSE;
    g_autoptr(TmRunSet) set = tm_call_select(call, error);
    if (!set) return FALSE;
    g_autoptr(TmRanking) ranking = tm_rank(call->store, set, error);
    if (!ranking) return FALSE;
    g_autoptr(GArray) drafts = tm_draft_proposals(call->store, ranking, limits, error);
    const char *folder = tm_call_text(call, "out");
    g_auto(TmProposed) proposed = {0};
    if (!drafts ||
        !tm_propose(call->store, ranking->catalog, drafts, folder ? folder : "proposals", &proposed,
                    error) ||
        !tm_store_commit(call->store, error))
        return FALSE;
    tm_add_proposed(call->result, ranking, &proposed, limits,
                    tm_call_is_brief(call) ? PROPOSALS_ON_A_SCREEN : G_MAXUINT);
    return TRUE;
}

const TmCommand tm_command_propose = {
    .name = "propose",
    .flags = TM_WRITES_STORE | TM_SELECTS_RUNS,
    .summary = "Write a Harness Change Proposal for each pattern worth fixing",
    .description = "Writes one YAML file for each family or pattern, with its cause, a change,\n"
                   "the gain to expect, the risk and quoted evidence. Running it again makes no\n"
                   "duplicates: it brings open proposals up to date, and leaves alone any file\n"
                   "that a person has edited. It never applies a change.",
    .examples = "tracemine propose\n"
                "tracemine propose --batch latest --out harness/proposals --limit 3",
    .options =
        (const TmOption[]){{"out", "DIR", "The folder of proposals (default: proposals)", 'o'},
                           {"min-runs", "N", "Only patterns in this many runs (default 3)", 0},
                           {"min-cases", "N", "Only patterns in this many cases (default 2)", 0},
                           {"limit", "N", "Only the best N (default: all)", 'n'},
                           {0}},
    .run = run,
};
