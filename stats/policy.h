/* A release gate's policy, as people write it. docs/gate.md explains each rule. */
#pragma once
#include "base/config.h"

typedef enum {
    TM_RULE_SAFETY,
    TM_RULE_ESCAPED_DEFECTS,
    TM_RULE_SUCCESS_DELTA,
    TM_RULE_CATEGORY,
    TM_RULE_PASS_RATE,
    TM_RULE_COST,
    TM_RULE_LATENCY,
    TM_RULE_VALIDITY,
    TM_RULES,
} TmRule;

/* The key of a rule in the file, such as "passRateMin", and of its section, such as "quality". */
const char *tm_rule_name(TmRule rule);
const char *tm_rule_section(TmRule rule);

typedef struct {
    double limits[TM_RULES];          /* NAN where the rule is not asked for */
    const char **critical_categories; /* ends with NULL; NULL for all */
} TmPolicy;

/* The policy with no rule but the default limit on invalid runs. */
TmPolicy tm_policy_default(void);

/* An unknown key, a rule without a number, and a number that the rule cannot mean are errors.
 * `policy` borrows from `config`. */
gboolean tm_policy_read(const TmConfig *config, TmPolicy *policy, GError **error);

/* Whether any of its rules needs a side A. */
gboolean tm_policy_compares(const TmPolicy *policy);
