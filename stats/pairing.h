/* Two sides, A and B, paired by case. Cases of different suites have different numbers, so they
 * never pair. */
#pragma once
#include "stats/cases.h"
#include "stats/difference.h"

enum { TM_A, TM_B, TM_SIDES };

typedef enum {
    /* Both sides have a judged trial of one version of the case. */
    TM_PAIR_REGRESSION, /* B's rate is lower */
    TM_PAIR_WIN,
    TM_PAIR_BOTH_MIXED, /* equal rates, but neither 0 nor 1 */
    TM_PAIR_BOTH_FAIL,
    TM_PAIR_BOTH_PASS,
    /* The others are left out. */
    TM_PAIR_ONLY_A,
    TM_PAIR_ONLY_B,
    TM_PAIR_CHANGED,    /* A has not run the version that B ran last */
    TM_PAIR_NO_VERDICT, /* a side has only invalid and unjudged trials */
    TM_PAIR_KINDS,
} TmPairKind;

extern const char *const tm_pair_kind_names[TM_PAIR_KINDS];

typedef struct {
    const TmCase *eval_case; /* as B has it, if it does */
    TmPairKind kind;
    TmTrials sides[TM_SIDES]; /* less the trials of other versions, unless it is left out */
    double delta;             /* B's rate less A's; NAN if it is left out */
} TmPair;

typedef struct {
    TmRunList runs[TM_SIDES];
    TmPair
        *pairs; /* every case of either side: the paired first, each part in the order of names */
    guint count, paired;
    guint kinds[TM_PAIR_KINDS];
    double rates[TM_SIDES]; /* pass@1 over the paired cases */
    TmDifference difference;
} TmPairing;

/* Both lists are of one set. The result is kept in `arena`. */
const TmPairing *tm_pair(TmArena *arena, TmRunList a, TmRunList b);

/* The difference if invalid runs were failures. */
TmDifference tm_difference_with_invalid(const TmPairing *pairing);

/* What would settle an open question. Both counts are NAN without a paired case. */
typedef struct {
    double size;   /* the true difference to be found: that observed, but at least two points */
    double cases;  /* in all, with as many trials each as now */
    double trials; /* of each of these cases; NAN if unknown, or if no number will do */
} TmNeeded;

TmNeeded tm_needed(const TmPairing *pairing);

/* The suites of the paired cases in order, then NULL. Cases that have none give "". */
const char **tm_paired_suites(TmArena *arena, const TmPairing *pairing);

/* How many runs of the paired cases are on both sides. A baseline's runs never are. */
guint tm_shared_runs(const TmPairing *pairing);
