/* The list that `runs` prints. */
#pragma once
#include "base/run.h"
#include "report/result.h"
#include "store/store.h"

/* The table `runs`, and one row of it. `class` is from tm_load_classes(). */
TmTable *tm_runs_new_table(TmResult *result);
gboolean tm_runs_add_row(TmTable *table, TmStore *store, const TmRun *run, TmClass class,
                         GError **error);

typedef enum { TM_BY_DATE, TM_BY_DURATION, TM_BY_COST, TM_BY_CALLS, TM_BY_ERRORS } TmRunOrder;

/* Indexed by TmRunOrder, and ending in NULL. */
extern const char *const tm_run_order_names[];

typedef struct {
    TmRunOrder order; /* the greatest comes first, and the unknown last */
    gint64 limit;
    gboolean needs_review; /* only runs that wait for a person's verdict */
} TmRunListing;

gboolean tm_runs_table(TmResult *result, TmStore *store, const TmRunSet *set, TmRunListing listing,
                       GError **error);
