/* What the monthly clean-up needs: where the money goes, and what no longer earns its keep. */
#pragma once
#include "base/parts.h"
#include "stats/cases.h"
#include "store/store.h"

typedef struct {
    TmClass class;
    guint runs;
    double cost_usd, tokens, duration_ms; /* NAN if no run gives it */
} TmClassCost;

typedef struct {
    const char *name;
    guint passed, failed;
    double median_ms, total_ms; /* NAN if it was never timed */
} TmCheckUse;

/* A guide or a policy rule that run_started declares. */
typedef struct {
    const char *kind, *name;
    guint declared, fired; /* in how many runs, and how many times */
} TmDeclared;

typedef struct {
    const TmCase *eval_case;
    guint passed, failed;
    guint setups,
        mixed_setups; /* harnesses with models; and those that both passed and failed it */
} TmCaseRecord;

typedef struct {
    GArray *classes;   /* of TmClassCost, the dearest first */
    GArray *checks;    /* of TmCheckUse, the slowest first */
    GArray *declared;  /* of TmDeclared, by kind and name */
    GArray *cases;     /* of TmCaseRecord, the most often failed first */
    TmRunList samples; /* a run of each cohort */
    guint run_count;
} TmHarnessReview;

void tm_harness_review_clear(TmHarnessReview *review);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmHarnessReview, tm_harness_review_clear)

/* Names are kept in `arena`. `parts` must outlive the review. */
gboolean tm_review_harness(TmStore *store, const TmParts *parts, TmArena *arena,
                           TmHarnessReview *review, GError **error);
