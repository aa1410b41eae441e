#include "base/price_list.h"

#define TOKENS_PRICED 1e6

static gboolean read_price(const TmConfig *settings, const TmJson *entry, TmArena *arena,
                           TmPrice *price, GError **error) {
    static const char *const keys[] = {"input", "cached", "output", NULL};
    g_autofree char *model = g_ascii_strdown(entry->key, -1);
    *price = (TmPrice){tm_arena_strdup(arena, model), NAN, NAN, NAN};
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

gboolean tm_price_list_read(const TmConfig *settings, TmArena *arena, TmPriceList *list,
                            GError **error) {
    const TmJson *section = tm_config_get(settings->root, "prices");
    if (section && section->type != TM_JSON_OBJECT)
        return tm_config_fail(settings, section, error,
                              "expected lines such as 'some-model: {input: 3, output: 15}'");
    TmPrice *prices = tm_arena_new0(arena, TmPrice, section ? section->count : 0);
    guint count = 0;
    TM_JSON_EACH (entry, section) {
        if (!read_price(settings, entry, arena, &prices[count], error)) return FALSE;
        for (guint i = 0; i < count; i++)
            if (g_str_equal(prices[i].model, prices[count].model))
                return tm_config_fail(settings, entry, error, "this model is given twice");
        count++;
    }
    *list = (TmPriceList){prices, count};
    return TRUE;
}

const TmPrice *tm_price_of(TmPriceList list, const char *model) {
    if (!model) return NULL;
    g_autofree char *name = g_ascii_strdown(model, -1);
    const char *slash = strrchr(name, '/'), *bare = slash ? slash + 1 : name;
    const TmPrice *by_bare_name = NULL, *by_pattern = NULL;
    for (guint i = 0; i < list.count; i++) {
        const TmPrice *price = &list.prices[i];
        if (g_str_equal(price->model, name)) return price;
        if (g_str_equal(price->model, bare)) by_bare_name = price;
        if (!by_pattern && (g_pattern_match_simple(price->model, name) ||
                            g_pattern_match_simple(price->model, bare)))
            by_pattern = price;
    }
    return by_bare_name ? by_bare_name : by_pattern;
}

double tm_cost_at(const TmPrice *price, gint64 input_tokens, gint64 cached_tokens,
                  gint64 output_tokens) {
    if (!price || input_tokens < 0 || output_tokens < 0) return NAN;
    double cached = (double)CLAMP(cached_tokens, 0, input_tokens);
    return (((double)input_tokens - cached) * price->input + cached * price->cached +
            (double)output_tokens * price->output) /
           TOKENS_PRICED;
}
