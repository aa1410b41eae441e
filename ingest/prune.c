#include "ingest/upkeep.h"
#include "mine/derive.h"
#include "store/upkeep.h"

gboolean tm_prune(const TmUpkeep *upkeep, const GArray *keys, TmPruneKind kind, GError **error) {
    TmStore *store = upkeep->store;
    g_autoptr(TmRules) rules = tm_rules_new(upkeep->settings, error);
    /* What a run's texts give must be up to date before they go. */
    if (!rules || !tm_derive_all_stale(store, rules, upkeep->progress, error)) return FALSE;
    upkeep->progress("pruning", 0, 0);
    /* One transaction, so that a selection such as the latest batch is all gone or all there. */
    gboolean pruned =
        !keys->len ||
        (tm_store_begin(store, error) && tm_store_choose(store, keys, error) &&
         tm_store_script(store, kind == TM_PRUNE_RUNS ? "upkeep/remove_runs" : "upkeep/prune_texts",
                         error) &&
         tm_store_script(store, "store/sweep_texts", error) &&
         tm_store_script(store, "upkeep/sweep_derived", error) &&
         tm_store_want_compacting(store, error) && tm_store_commit(store, error));
    return pruned && tm_derive_all_stale(store, rules, upkeep->progress, error) &&
           tm_store_compact(store, error);
}
