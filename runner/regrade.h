/* Grades stored runs again, from what the store has of them. */
#pragma once
#include "base/regraded.h"
#include "runner/judge.h"
#include "runner/suite.h"

typedef struct {
    TmPanel panel;
    const TmStore *store; /* the recorder's */
    /* A run's rubric is this one; else that of its case in `suite`; and with neither, its own. */
    const TmRubric *rubric;
    const TmSuite *suite;
    gboolean any_suite; /* a run's case is found by its id alone */
    gboolean records;   /* else nothing is stored */
    guint jobs;
    void (*progress)(const char *words, gint64 done, gint64 total); /* any thread calls it */
} TmRegrade;

/* Of TmRegraded, one for each of `runs` (TmRun pointers) and in their order; texts are kept in
 * `arena`. A verdict is added, and none is taken away. A run stays as it was if no judge may decide
 * it, if the judge breaks, or if it would fail while some of its stored text is cut. `cost_usd`
 * gets what the judges cost, as far as they have prices. An error is the store's. */
GArray *tm_regrade(const TmRegrade *regrade, const GPtrArray *runs, TmArena *arena,
                   double *cost_usd, GError **error);
