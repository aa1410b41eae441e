/* What a night has spent, as --max-cost counts it: on its agents, its judges and its examiner. */
#pragma once
#include "base/price_list.h"

/* Starts as {0}. */
typedef struct {
    double agents_usd, models_usd;
    gint64 unpriced; /* attempts of whose cost some part is unknown */
} TmSpending;

/* Of one attempt, by its run_finished. An agent that gives only tokens is priced as `model`. */
TmSpending tm_spending_of(const TmJson *finished, const char *model, TmPriceList prices);

void tm_spending_add(TmSpending *sum, TmSpending more);
