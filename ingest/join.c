#include "ingest/join.h"
#include "mine/derive.h"
gboolean tm_join_verdicts(TmStore *store, const TmRules *rules, const TmJoinOptions *options,
                          G_GNUC_UNUSED TmJoined *joined, GError **error) {
    return tm_derive_all_stale(store, rules, options->progress, error);
}
