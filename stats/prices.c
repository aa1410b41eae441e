#include "stats/prices.h"

#include "base/price_list.h"

gboolean tm_estimate_costs(const TmConfig *settings, TmRunSet *set, GError **error) {
    TmPriceList list;
    if (!tm_price_list_read(settings, set->arena, &list, error)) return FALSE;
    if (!list.count) return TRUE;
    g_autofree const TmPrice **by_cohort = g_new0(const TmPrice *, set->cohorts->len + 1);
    for (guint i = 0; i < set->cohorts->len; i++)
        by_cohort[i] = tm_price_of(list, ((const TmCohort *)set->cohorts->pdata[i])->model);
    TmJson *mark = tm_json_new(set->arena, TM_JSON_OBJECT);
    tm_json_add_boolean(set->arena, mark, "cost_estimated", TRUE);
    for (guint i = 0; i < set->runs->len; i++) {
        TmRun *run = &g_array_index(set->runs, TmRun, i);
        if (!isnan(run->cost_usd)) continue;
        run->cost_usd = tm_cost_at(by_cohort[run->cohort->number], run->input_tokens,
                                   run->cached_tokens, run->output_tokens);
        if (!isnan(run->cost_usd))
            run->detail = run->detail ? tm_json_overlay(set->arena, run->detail, mark) : mark;
    }
    return TRUE;
}

static gboolean amend_costs(const void *settings, TmRunSet *set, GError **error) {
    return tm_estimate_costs(settings, set, error);
}

gboolean tm_estimate_costs_of_parts(const TmConfig *settings, TmParts *parts, GError **error) {
    return tm_parts_amend(parts, amend_costs, settings, error);
}
