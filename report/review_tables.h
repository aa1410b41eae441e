/* The answers of `mine --review` and `mine --similar`. Each table has at most `limit` rows. */
#pragma once
#include "mine/review.h"
#include "mine/similar.h"
#include "report/result.h"

/* The tables `classes`, `slow_checks`, `idle_checks`, `idle_rules`, `flaky_cases` and
 * `unpassed_cases`. */
void tm_add_harness_review(TmResult *result, const TmHarnessReview *review, guint limit);

/* The table `similar`, of those of `groups` (TmSimilar) that have several members. `limit`
 * counts groups and their members, and `patterns` is how many there were to group. */
void tm_add_similar(TmResult *result, const GArray *groups, guint patterns, guint limit);
