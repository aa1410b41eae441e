/* Costs for runs whose source gives only tokens, from the `prices` section of the settings:
 *
 *     prices:                  # dollars for a million tokens
 *       some-model: {input: 3, cached: 0.3, output: 15}
 *       "other-*":  {input: 1, output: 4}
 */
#pragma once
#include "base/config.h"
#include "base/run.h"

/* Gives a cost to each run that has none, if it has both counts of tokens and its model a price. A
 * model's own name wins over patterns, and of those the first. Letter case and a provider's prefix,
 * as in "provider/some-model", do not matter. Fails if the section is malformed. */
gboolean tm_estimate_costs(const TmConfig *settings, TmRunSet *set, GError **error);

static inline gboolean tm_cost_is_estimated(const TmRun *run) {
    return tm_json_member(run->detail, "cost_estimated") != NULL;
}
