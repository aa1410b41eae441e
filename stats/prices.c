#include "stats/prices.h"

#define TOKENS_PRICED 1e6

typedef struct {
    const char *model; /* in lower case */
    double input, cached, output;
} Price;

static const char *lower_case(TmArena *arena, const char *text) {
    g_autofree char *lower = g_ascii_strdown(text, -1);
    return tm_arena_strdup(arena, lower);
}

static gboolean read_price(const TmConfig *settings, const TmJson *entry, TmArena *arena,
                           Price *price, GError **error) {
    static const char *const keys[] = {"input", "cached", "output", NULL};
    *price = (Price){lower_case(arena, entry->key), NAN, NAN, NAN};
    if (!tm_config_check_keys(settings, entry, keys, error) ||
        !tm_config_number(settings, entry, "input", &price->input, error) ||
        !tm_config_number(settings, entry, "cached", &price->cached, error) ||
        !tm_config_number(settings, entry, "output", &price->output, error))
        return FALSE;
    if (isnan(price->cached)) price->cached = price->input;
    if (price->input >= 0 && price->cached >= 0 && price->output >= 0) return TRUE;
    return tm_config_fail(settings, entry, error,
                          "give `input` and `output` in dollars for a million tokens, from 0 up");
}

static const Price *price_of(const Price *prices, guint count, const char *model) {
    g_autofree char *name = g_ascii_strdown(model, -1);
    const char *slash = strrchr(name, '/'), *bare = slash ? slash + 1 : name;
    const Price *by_bare_name = NULL, *by_pattern = NULL;
    for (const Price *price = prices; price < prices + count; price++) {
        if (g_str_equal(price->model, name)) return price;
        if (g_str_equal(price->model, bare)) by_bare_name = price;
        if (!by_pattern && (g_pattern_match_simple(price->model, name) ||
                            g_pattern_match_simple(price->model, bare)))
            by_pattern = price;
    }
    return by_bare_name ? by_bare_name : by_pattern;
}

static void apply_prices(const Price *prices, guint count, TmRunSet *set) {
    g_autofree const Price **by_cohort = g_new0(const Price *, set->cohorts->len + 1);
    for (guint i = 0; i < set->cohorts->len; i++) {
        const TmCohort *cohort = set->cohorts->pdata[i];
        if (cohort->model) by_cohort[i] = price_of(prices, count, cohort->model);
    }
    TmJson *mark = tm_json_new(set->arena, TM_JSON_OBJECT);
    tm_json_add_boolean(set->arena, mark, "cost_estimated", TRUE);
    for (guint i = 0; i < set->runs->len; i++) {
        TmRun *run = &g_array_index(set->runs, TmRun, i);
        const Price *price = by_cohort[run->cohort->number];
        if (!price || !isnan(run->cost_usd) || run->input_tokens < 0 || run->output_tokens < 0)
            continue;
        double cached = (double)CLAMP(run->cached_tokens, 0, run->input_tokens);
        run->cost_usd = (((double)run->input_tokens - cached) * price->input +
                         cached * price->cached + (double)run->output_tokens * price->output) /
                        TOKENS_PRICED;
        run->detail = run->detail ? tm_json_overlay(set->arena, run->detail, mark) : mark;
    }
}

gboolean tm_estimate_costs(const TmConfig *settings, TmRunSet *set, GError **error) {
    const TmJson *section = tm_config_get(settings->root, "prices");
    if (!section) return TRUE;
    if (section->type != TM_JSON_OBJECT)
        return tm_config_fail(settings, section, error,
                              "expected lines such as 'some-model: {input: 3, output: 15}'");
    Price *prices = tm_arena_new0(set->arena, Price, section->count);
    guint count = 0;
    TM_JSON_EACH (entry, section) {
        if (!read_price(settings, entry, set->arena, &prices[count], error)) return FALSE;
        for (guint i = 0; i < count; i++)
            if (g_str_equal(prices[i].model, prices[count].model))
                return tm_config_fail(settings, entry, error, "this model is given twice");
        count++;
    }
    apply_prices(prices, count, set);
    return TRUE;
}
