#include "ingest/join.h"
#include "ingest/upkeep.h"
#include "store/upkeep.h"

gboolean tm_relabel(const TmUpkeep *upkeep, const GArray *keys, const TmJson *labels,
                    GError **error) {
    TmStore *store = upkeep->store;
    g_autoptr(TmSecretRules) secrets = tm_secret_rules_new(upkeep->settings, error);
    g_autoptr(TmRules) rules = secrets ? tm_rules_new(upkeep->settings, error) : NULL;
    if (!rules || !tm_store_begin(store, error) || !tm_store_choose(store, keys, error))
        return FALSE;
    g_autoptr(TmCleaner) cleaner = tm_cleaner_new(secrets, rules);
    labels = tm_clean_json(cleaner, labels);
    g_autoptr(TmQuery) origins = tm_query(store, "upkeep/rename_origins");
    tm_bind_string(origins, ":batch", tm_json_string(labels, "batch"));
    g_autoptr(TmQuery) runs = tm_query(store, "upkeep/relabel");
    tm_bind_json(runs, ":labels", labels);
    g_autoptr(TmQuery) verdicts = tm_query(store, "join/keep");
    tm_bind_json(verdicts, ":labels", labels);
    TmJoinOptions join = {.warn = upkeep->warn, .progress = upkeep->progress};
    return tm_query_finish(origins, error) && tm_query_finish(runs, error) &&
           tm_query_finish(verdicts, error) &&
           tm_store_script(store, "upkeep/mark_chosen_stale", error) &&
           tm_store_commit(store, error) &&
           tm_join_verdicts(store, rules, &join, &(TmJoined){0}, error);
}
