/* Words for what a result covers. All text is kept in `arena`. */
#pragma once
#include "report/result.h"
#include "stats/efficiency.h"

/* "a, b, c and 4 more", for a list that ends with NULL. */
const char *tm_format_names(TmArena *arena, const char *const *names);

/* "harness 0.4.0, 2 models, batch 2027-01-31": the suites, harnesses, models and batches. */
const char *tm_describe_runs(TmArena *arena, TmRunList runs);

/* The id of a case, or words for a run that has none. */
const char *tm_case_name(const TmCase *eval_case);

/* "p = 0.25", "p < 0.001" */
const char *tm_format_p_value(TmArena *arena, double p_value);

/* "cost", "estimated cost", "tokens", "steps" or "duration" */
const char *tm_change_name(const TmChange *change);

/* Two paired sides, and how they were asked for. */
typedef struct {
    const TmPairing *pairing;
    const char *names[TM_SIDES]; /* as they were typed; NULL for a side that was not given */
    const char *const *keys;     /* those that define the sides, then NULL */
} TmComparison;

/* "B mixes the harnesses a and b", or NULL if no side has several or both have the same. */
const char *tm_blurred_side_words(TmArena *arena, const TmPairing *pairing);

/* Says what each side holds. */
void tm_say_sides(TmResult *result, const TmComparison *comparison);

/* Says which cases were left out and why, and what else differs between the sides, if anything. */
void tm_say_caveats(TmResult *result, const TmComparison *comparison);
