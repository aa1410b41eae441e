/* A case: one task, judged by what the agent left in the workspace. */
#pragma once
#include "runner/check.h"
#include "runner/guards.h"
#include "runner/suite.h"

/* Lists end in NULL. */
typedef struct {
    TmItem item;
    const char **allowed, **forbidden, **generated;
    TmFiles *hidden;
    TmCheck *checks;
    guint check_count;
    GMutex baselines; /* held while those of its metrics are read or measured */
    gboolean waived[TM_GUARDS];
    double cost_budget_usd; /* or 0 */
    gint64 step_budget;     /* of tool calls, or 0 */
    const char **rubric;
    gboolean high_risk;
} TmSuiteCase;

#define TM_SCOPE_CHECK "scope"

static inline gboolean tm_case_has_scope(const TmSuiteCase *entry) {
    return *entry->allowed || *entry->forbidden;
}

extern const TmItemKind tm_case_kind;
