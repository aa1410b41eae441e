#include "cli/command.h"
#include "report/pattern_tables.h"

static gboolean run(TmCall *call, GError **error) {
    gint64 limit = 10;
    if (!tm_call_limit(call, &limit, error)) return FALSE;
    g_autoptr(TmRunSet) set = tm_call_select(call, error);
    if (!set) return FALSE;
    g_autoptr(TmRanking) ranking = tm_rank(call->store, set, error);
    return ranking && tm_add_mining(call->result, call->store, ranking, limit, error);
}

const TmCommand tm_command_mine = {
    .name = "mine",
    .flags = TM_READS_STORE | TM_SELECTS_RUNS,
    .summary = "Find the patterns that cost passes",
    .description = "Ranks errors, behaviours, rejections and outages.",
    .examples = "tracemine mine",
    .options = (const TmOption[]){{"limit", "N", "Show this many patterns; 0 for all", 'n'}, {0}},
    .run = run,
};
