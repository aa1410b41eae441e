#include "mine/behaviour.h"

static const struct {
    const char *rule, *title;
    TmShownBy shown_by;
} behaviours[] = {
    [TM_BEHAVIOUR_LOOP] = {"loop", "Loop", TM_SHOWN_AT_A_CALL},
    [TM_BEHAVIOUR_EDIT_UNDONE] = {"edit-undone", "Edit undone and redone", TM_SHOWN_AT_A_CALL},
    [TM_BEHAVIOUR_UNVERIFIED] = {"unverified", "No test after the last edit", TM_SHOWN_BY_CALLS},
    [TM_BEHAVIOUR_FALSE_CLAIM] = {"false-claim", "Claimed success after a failing test",
                                  TM_SHOWN_BY_CALLS},
    [TM_BEHAVIOUR_TESTS_WEAKENED] = {"tests-weakened", "Tests deleted, disabled or weakened",
                                     TM_SHOWN_BY_CALLS},
    [TM_BEHAVIOUR_OUT_OF_SCOPE] = {"out-of-scope", "Edit out of scope", TM_SHOWN_BY_CALLS},
    [TM_BEHAVIOUR_DENIED_RETRY] = {"denied-retry", "Retried what policy denied",
                                   TM_SHOWN_AT_A_CALL},
    [TM_BEHAVIOUR_LONG_READING] = {"long-reading", "Long reading without progress",
                                   TM_SHOWN_AT_A_CALL},
    [TM_BEHAVIOUR_PLAN_CHURN] = {"plan-churn", "Plan rewritten again and again",
                                 TM_SHOWN_AT_A_CALL},
    [TM_BEHAVIOUR_LIMIT] = {"limit", "Limit reached", TM_SHOWN_BY_ENDING},
    [TM_BEHAVIOUR_ESCAPED] = {"escaped", "Hidden check failed after own checks passed",
                              TM_SHOWN_BY_VERDICT},
};

TmShownBy tm_pattern_shown_by(const TmPattern *pattern) {
    if (pattern->kind == TM_PATTERN_ERROR) return TM_SHOWN_AT_A_CALL;
    for (gsize i = 0; pattern->kind == TM_PATTERN_BEHAVIOUR && i < G_N_ELEMENTS(behaviours); i++)
        if (g_str_equal(pattern->rule, behaviours[i].rule)) return behaviours[i].shown_by;
    return TM_SHOWN_BY_VERDICT;
}

TmPattern *tm_behaviour_pattern(TmArena *arena, TmBehaviour behaviour, const char *subject) {
    const char *rule = behaviours[behaviour].rule, *family = behaviours[behaviour].title;
    guint64 hash = tm_hash(tm_text(rule), 0);
    if (subject) hash = tm_hash(tm_text(subject), hash);
    TmPattern *pattern = tm_arena_new0(arena, TmPattern, 1);
    *pattern =
        (TmPattern){.key = tm_pattern_key(TM_PATTERN_BEHAVIOUR, hash),
                    .kind = TM_PATTERN_BEHAVIOUR,
                    .title = subject ? tm_arena_printf(arena, "%s: %s", family, subject) : family,
                    .family = family,
                    .rule = rule,
                    .subject = subject};
    return pattern;
}
