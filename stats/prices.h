/* Costs for runs whose source gives only tokens, by base/price_list.h. */
#pragma once
#include "base/config.h"
#include "base/parts.h"

/* Gives a cost to each run that has none, if it has both counts of tokens and its model a price.
 * Fails if the list of prices is malformed. */
gboolean tm_estimate_costs(const TmConfig *settings, TmRunSet *set, GError **error);
/* The same for each part as it is loaded. `settings` must outlive the parts. */
gboolean tm_estimate_costs_of_parts(const TmConfig *settings, TmParts *parts, GError **error);

static inline gboolean tm_cost_is_estimated(const TmRun *run) {
    return tm_json_member(run->detail, "cost_estimated") != NULL;
}
