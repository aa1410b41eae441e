#include "base/error.h"
#include "cli/upkeep.h"
#include "report/upkeep_tables.h"

static gboolean prune(TmCall *call, GError **error) {
    TmArena *arena = call->result->arena;
    TmPruneKind kind = tm_call_has(call, "runs") ? TM_PRUNE_RUNS : TM_PRUNE_TEXTS;
    gint64 before_ms = TM_UNKNOWN;
    if (!tm_call_time(call, "before", &before_ms, error)) return FALSE;
    if (before_ms != TM_UNKNOWN)
        tm_selection_add(&call->selection, arena, "where",
                         tm_arena_printf(arena, "date_ms < %" G_GINT64_FORMAT, before_ms), NULL);
    else if (kind == TM_PRUNE_TEXTS || tm_selection_is_everything(&call->selection))
        return tm_fail(
            error, TM_ERROR_USAGE,
            "say what is to go: --before DATE for old texts, or --runs with a selection such as --batch NAME");
    gboolean confirmed = tm_call_has(call, "yes");
    if (!tm_call_open_store(call, confirmed ? TM_STORE_WRITE : TM_STORE_READ, error)) return FALSE;
    g_autoptr(GArray) keys = tm_call_select_keys(call, error);
    TmUpkeep upkeep = tm_call_upkeep(call);
    return keys &&
           tm_add_pruning(call->result, call->store,
                          (TmPruning){keys, kind == TM_PRUNE_RUNS, confirmed}, error) &&
           (!confirmed || tm_prune(&upkeep, keys, kind, error));
}

const TmCommand tm_command_prune = {
    .name = "prune",
    .flags = TM_SELECTS_RUNS,
    .summary = "Drop the texts of old runs, or remove runs for good",
    .description = "With --before, drops the messages, calls and outputs of older runs and keeps\n"
                   "their outcomes, totals and patterns, so that trends survive. With --runs,\n"
                   "removes the selected runs altogether. Without --yes it only shows what would\n"
                   "go. The file is then written anew, which needs room for a second copy.",
    .examples = "tracemine prune --before 2026-12-01\n"
                "tracemine prune --before 2026-12-01 --yes\n"
                "tracemine prune --runs --batch broken-night --yes",
    .options = (const TmOption[]){{"before", "DATE", "Only runs from before this date", 0},
                                  {"runs", NULL, "Remove whole runs, not only their texts", 0},
                                  {"yes", NULL, "Do it", 0},
                                  {0}},
    .run = prune};
