/* Which trials a night runs, and in what order. */
#pragma once
#include "runner/harness.h"
#include "runner/spending.h"
#include "store/store.h"

typedef struct {
    const TmItem *item;
    const TmHarness *harness;
    gint64 number;   /* of the trial, from 1 */
    gint64 attempts; /* that the store has of it */
} TmPlannedTrial;

/* Lists end in NULL; an empty one selects all. */
typedef struct {
    const char *const *cases, *const *categories, *const *tags, *const *waves;
    const char *batch;    /* NULL for the start time, or with `resume` for the latest */
    gint64 trials;        /* 0 for one, or with `resume` for as many as were planned */
    gint64 shard, shards; /* from 1; both 0 for the whole night */
    gboolean resume;
} TmPlanRequest;

typedef struct {
    GPtrArray *items; /* the selected ones, of all shards */
    GArray *trials;   /* of TmPlannedTrial: what is left to do here */
    char *batch;
    gint64 trials_each;
    gint64 night_size; /* trials of all shards, done or not */
    gint64 share;      /* of those, how many each harness has on this shard */
    gint64 done;       /* of this shard's, by earlier processes */
    TmSpending spent;  /* by those */
} TmPlan;

/* The items that are asked for. A name that selects nothing is an error. */
GPtrArray *tm_plan_select(const TmSuite *suite, const TmPlanRequest *request, GError **error);

/* Every item's first trial comes before any second, and the harnesses of a trial run side by side,
 * taking turns to go first: drift and a night cut short then hit them all alike. It refuses a batch
 * that has such trials already, unless it is to resume, and then if anything has changed. */
TmPlan *tm_plan_new(const TmSuite *suite, const GPtrArray *harnesses, const TmPlanRequest *request,
                    TmPriceList prices, TmStore *store, GError **error);
void tm_plan_free(TmPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmPlan, tm_plan_free)
