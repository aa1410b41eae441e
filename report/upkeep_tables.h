/* What `merge` and `prune` find in the store. */
#pragma once
#include "report/result.h"
#include "store/store.h"

/* Adds the table `missing`: the nights that lack trials, of those that were run in shards and of
 * the batch `required`, which may be NULL. `whole` gets whether that batch is not among them. */
gboolean tm_add_missing_trials(TmResult *result, TmStore *store, const char *required,
                               gboolean *whole, GError **error);

typedef struct {
    const GArray *keys;  /* of gint64 */
    gboolean whole_runs; /* else their texts */
    gboolean confirmed;  /* else it is only shown */
} TmPruning;

/* Before the pruning: adds a headline and the table `pruned`, with what goes of each batch. */
gboolean tm_add_pruning(TmResult *result, TmStore *store, TmPruning pruning, GError **error);
