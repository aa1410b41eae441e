#include "base/error.h"
#include "ingest/upkeep.h"
#include "mine/derive.h"
#include "store/upkeep.h"

#define UNFINISHED "pruning_latest"

gboolean tm_prune_was_cut_short(TmStore *store, TmPruneKind kind, gboolean *was, GError **error) {
    gint64 unfinished = TM_UNKNOWN;
    if (!tm_store_setting(store, UNFINISHED, &unfinished, error)) return FALSE;
    *was = kind == TM_PRUNE_LATEST_RUNS && unfinished == TRUE;
    return TRUE;
}

/* One transaction, so that the selection is all gone or all there. */
static gboolean remove_chosen(TmStore *store, const GArray *keys, TmPruneKind kind,
                              GError **error) {
    return tm_store_begin(store, error) && tm_store_choose(store, keys, error) &&
           tm_store_script(store,
                           kind == TM_PRUNE_TEXTS ? "upkeep/prune_texts" : "upkeep/remove_runs",
                           error) &&
           tm_store_script(store, "store/sweep_texts", error) &&
           tm_store_script(store, "upkeep/sweep_derived", error) &&
           tm_store_set(store, UNFINISHED, kind == TM_PRUNE_LATEST_RUNS, error) &&
           tm_store_want_compacting(store, error) && tm_store_commit(store, error);
}

gboolean tm_prune(const TmUpkeep *upkeep, const GArray *keys, TmPruneKind kind, GError **error) {
    TmStore *store = upkeep->store;
    g_autoptr(TmRules) rules = tm_rules_new(upkeep->settings, error);
    /* What a run's texts give must be up to date before they go. */
    if (!rules || !tm_store_check_whole(store, error) ||
        !tm_derive_all_stale(store, rules, upkeep->progress, error))
        return FALSE;
    upkeep->progress("pruning", 0, 0);
    if (keys->len && !remove_chosen(store, keys, kind, error)) return FALSE;
    return (tm_derive_all_stale(store, rules, upkeep->progress, error) &&
            tm_store_compact(store, error) && tm_store_set(store, UNFINISHED, FALSE, error)) ||
           tm_fail_within(
               error,
               "what was selected is gone, but the same command must run again to write the file anew: ");
}
