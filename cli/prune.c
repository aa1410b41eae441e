#include "base/error.h"
#include "cli/upkeep.h"
#include "report/upkeep_tables.h"

static TmPruneKind kind_of(const TmCall *call) {
    if (!tm_call_has(call, "runs")) return TM_PRUNE_TEXTS;
    return g_strv_contains(tm_call_texts(call, "batch"), "latest") ? TM_PRUNE_LATEST_RUNS
                                                                   : TM_PRUNE_RUNS;
}

static GArray *select_keys(TmCall *call, TmPruneKind kind, GError **error) {
    gboolean cut_short = FALSE;
    if (!tm_prune_was_cut_short(call->store, kind, &cut_short, error)) return NULL;
    if (!cut_short) return tm_call_select_keys(call, error);
    tm_result_say(
        call->result, TM_PART_HEADLINE,
        "The last removal of the latest batch was cut short once its runs had gone. With --yes this only finishes it, and removes no more.");
    return g_array_new(FALSE, FALSE, sizeof(gint64));
}

static gboolean prune(TmCall *call, GError **error) {
    TmArena *arena = call->result->arena;
    TmPruneKind kind = kind_of(call);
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
    g_autoptr(GArray) keys = select_keys(call, kind, error);
    TmUpkeep upkeep = tm_call_upkeep(call);
    return keys &&
           tm_add_pruning(call->result, call->store,
                          (TmPruning){keys, kind != TM_PRUNE_TEXTS, confirmed}, error) &&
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
