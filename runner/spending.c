#include "runner/spending.h"

TmSpending tm_spending_of(const TmJson *finished, const char *model, TmPriceList prices) {
    static const char *const roles[][2] = {{"judge_cost_usd", "judge_input_tokens"},
                                           {"examiner_cost_usd", "examiner_input_tokens"}};
    double agent_usd = tm_json_real(finished, "cost_usd");
    if (isnan(agent_usd))
        agent_usd = tm_cost_at(
            tm_price_of(prices, model), tm_json_integer(finished, "input_tokens"),
            tm_json_integer(finished, "cached_tokens"), tm_json_integer(finished, "output_tokens"));
    /* The agent of an invalid run may never have started. */
    TmSpending spending = {.agents_usd = fmax(agent_usd, 0),
                           .unpriced =
                               isnan(agent_usd) && !tm_json_equals(finished, "outcome", "invalid")};
    for (gsize i = 0; i < G_N_ELEMENTS(roles); i++) {
        double usd = tm_json_real(finished, roles[i][0]);
        spending.models_usd += fmax(usd, 0);
        spending.unpriced |= isnan(usd) && tm_json_member(finished, roles[i][1]);
    }
    return spending;
}

void tm_spending_add(TmSpending *sum, TmSpending more) {
    sum->agents_usd += more.agents_usd;
    sum->models_usd += more.models_usd;
    sum->unpriced += more.unpriced;
}
