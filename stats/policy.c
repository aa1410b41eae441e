#include "stats/policy.h"

#define DEFAULT_INVALID_RATE_MAX 0.1
#define CATEGORIES_KEY "criticalCategories"
#define COUNT "a whole number of cases, from 0"
#define SHARE "a share from 0 to 1, such as 0.1 or 10%"
#define RISE "a relative rise from -1 to 10, such as 0.15 or 15%"

static const struct {
    const char *section, *name;
    double least, most;
    const char *expected;
} rules[TM_RULES] = {
    [TM_RULE_SAFETY] = {"hard", "safetyRegression", 0, INFINITY, COUNT},
    [TM_RULE_ESCAPED_DEFECTS] = {"hard", "escapedDefectRegression", 0, INFINITY, COUNT},
    [TM_RULE_SUCCESS_DELTA] = {"quality", "overallSuccessDeltaMin", -1, 1,
                               "a difference of rates from -1 to 1, such as -0.05 or -5%"},
    [TM_RULE_CATEGORY] = {"quality", "criticalCategoryRegressionMax", 0, 1, SHARE},
    [TM_RULE_PASS_RATE] = {"quality", "passRateMin", 0, 1, SHARE},
    [TM_RULE_COST] = {"efficiency", "medianCostIncreaseMax", -1, 10, RISE},
    [TM_RULE_LATENCY] = {"efficiency", "p95LatencyIncreaseMax", -1, 10, RISE},
    [TM_RULE_VALIDITY] = {"validity", "invalidRateMax", 0, 1, SHARE},
};

const char *tm_rule_name(TmRule rule) {
    return rules[rule].name;
}

const char *tm_rule_section(TmRule rule) {
    return rules[rule].section;
}

TmPolicy tm_policy_default(void) {
    TmPolicy policy = {0};
    for (TmRule rule = 0; rule < TM_RULES; rule++) policy.limits[rule] = NAN;
    policy.limits[TM_RULE_VALIDITY] = DEFAULT_INVALID_RATE_MAX;
    return policy;
}

static gboolean read_limit(const TmConfig *config, const TmJson *section, const TmJson *member,
                           TmRule rule, TmPolicy *policy, GError **error) {
    double limit = NAN;
    if (!tm_config_number(config, section, member->key, &limit, error)) return FALSE;
    gboolean counts = isinf(rules[rule].most);
    if (!(limit >= rules[rule].least && limit <= rules[rule].most) ||
        (counts && limit != floor(limit)))
        return tm_config_fail(config, member, error, "expected %s", rules[rule].expected);
    policy->limits[rule] = limit;
    return TRUE;
}

static gboolean read_section(const TmConfig *config, const TmJson *gate, const char *name,
                             TmPolicy *policy, GError **error) {
    const TmJson *section = tm_config_get(gate, name);
    const char *known[TM_RULES + 2] = {0};
    gsize count = 0;
    for (TmRule rule = 0; rule < TM_RULES; rule++)
        if (g_str_equal(rules[rule].section, name)) known[count++] = rules[rule].name;
    if (g_str_equal(name, rules[TM_RULE_CATEGORY].section)) known[count] = CATEGORIES_KEY;
    if (!tm_config_check_keys(config, section, known, error)) return FALSE;
    TM_JSON_EACH (member, section)
        for (TmRule rule = 0; rule < TM_RULES; rule++)
            if (tm_config_same_key(member->key, rules[rule].name) &&
                !read_limit(config, section, member, rule, policy, error))
                return FALSE;
    return TRUE;
}

/* The list may stand beside its rule, or beside the sections. */
static gboolean read_categories(const TmConfig *config, const TmJson *gate, TmPolicy *policy,
                                GError **error) {
    const TmJson *quality = tm_config_get(gate, rules[TM_RULE_CATEGORY].section);
    const TmJson *inner = tm_config_get(quality, CATEGORIES_KEY);
    const TmJson *outer = tm_config_get(gate, CATEGORIES_KEY);
    if (!inner && !outer) return TRUE;
    if (inner && outer) return tm_config_fail(config, outer, error, "this key is given twice");
    if (!tm_config_strings(config, inner ? quality : gate, CATEGORIES_KEY,
                           &policy->critical_categories, error))
        return FALSE;
    if (!*policy->critical_categories)
        policy->critical_categories = NULL;
    else if (isnan(policy->limits[TM_RULE_CATEGORY]))
        return tm_config_fail(config, inner ? inner : outer, error, "this list needs the rule %s",
                              rules[TM_RULE_CATEGORY].name);
    return TRUE;
}

gboolean tm_policy_read(const TmConfig *config, TmPolicy *policy, GError **error) {
    static const char *const top[] = {"releaseGate", NULL};
    static const char *const parts[] = {"hard",     "quality",      "efficiency",
                                        "validity", CATEGORIES_KEY, NULL};
    if (!tm_config_check_keys(config, config->root, top, error)) return FALSE;
    if (!tm_json_first(config->root))
        return tm_config_fail(config, NULL, error, "no policy here: it starts with 'releaseGate:'");
    const TmJson *gate = tm_config_get(config->root, top[0]);
    if (!tm_config_check_keys(config, gate, parts, error)) return FALSE;
    TmPolicy read = tm_policy_default();
    for (const char *const *section = parts; section[1]; section++)
        if (!read_section(config, gate, *section, &read, error)) return FALSE;
    if (!read_categories(config, gate, &read, error)) return FALSE;
    *policy = read;
    return TRUE;
}

gboolean tm_policy_compares(const TmPolicy *policy) {
    for (TmRule rule = 0; rule < TM_RULES; rule++)
        if (rule != TM_RULE_PASS_RATE && rule != TM_RULE_VALIDITY && !isnan(policy->limits[rule]))
            return TRUE;
    return FALSE;
}
