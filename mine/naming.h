/* The patterns of what went wrong, with their classes. Each is kept in `arena`, and depends on its
 * arguments and the rules alone. */
#pragma once
#include "base/event.h"
#include "mine/rules.h"

TmPattern *tm_name_error(const TmRules *rules, TmText output, gint64 exit_code, TmArena *arena,
                         TmEvidence *evidence);

/* Of a policy_denied, and of a verification_failed. They need no text. */
TmPattern *tm_name_denial(const TmRules *rules, const TmEvent *event, TmArena *arena);
TmPattern *tm_name_check(const TmRules *rules, const TmEvent *event, TmArena *arena);

/* `error` may be empty. It is `of_judge` if the judge, not the infrastructure, broke. */
TmPattern *tm_name_outage(const TmRules *rules, TmText error, gboolean of_judge, TmArena *arena);

/* Of one of a review's `findings` or `improvements`; NULL if it says nothing. */
TmPattern *tm_name_finding(const TmRules *rules, const TmJson *finding, TmArena *arena);
TmPattern *tm_name_improvement(const TmRules *rules, const TmJson *improvement, TmArena *arena);
/* Whether it is one of those two, whose words a judge chose. */
gboolean tm_pattern_is_remark(const TmPattern *pattern);

/* Of a pass that a person turned into a failure. */
TmPattern *tm_name_overruling(const TmRules *rules, TmArena *arena);
