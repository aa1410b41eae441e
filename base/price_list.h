/* The `prices` section of the settings:
 *
 *     prices:                  # dollars for a million tokens
 *       some-model: {input: 3, cached: 0.3, output: 15}
 *       "other-*":  {input: 1, output: 4}
 */
#pragma once
#include "base/config.h"

typedef struct {
    const char *model; /* a name or a pattern, in lower case */
    double input, cached, output;
} TmPrice;

typedef struct {
    const TmPrice *prices;
    guint count;
} TmPriceList;

/* Fails if the section is malformed; without one the list is empty. It is kept in `arena`. */
gboolean tm_price_list_read(const TmConfig *settings, TmArena *arena, TmPriceList *list,
                            GError **error);

/* NULL if it has none, or for NULL. A model's own name wins over patterns, and of those the first.
 * Letter case and a provider's prefix, as in "provider/some-model", do not matter. */
const TmPrice *tm_price_of(TmPriceList list, const char *model);

/* Dollars. The input includes the cached tokens, which alone may be TM_UNKNOWN: without `price` or
 * either of the other counts, it is NAN. */
double tm_cost_at(const TmPrice *price, gint64 input_tokens, gint64 cached_tokens,
                  gint64 output_tokens);
