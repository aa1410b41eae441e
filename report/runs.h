/* The list that `runs` prints. */
#pragma once
#include "base/run.h"
#include "report/render.h"
#include "store/select.h"

/* The table `runs`, and its rows for a set whose keys rise: each is added in turn from `rows`. */
TmTable *tm_runs_new_table(TmResult *result);
TmQuery *tm_runs_rows_of(TmStore *store, const TmRunSet *set, GError **error);
gboolean tm_runs_add_row(TmTable *table, TmStore *store, TmQuery *rows, const TmRun *run,
                         GError **error);

typedef enum {
    TM_BY_DATE,
    TM_BY_DURATION,
    TM_BY_COST,
    TM_BY_CALLS,
    TM_BY_ERRORS,
    TM_BY_ARRIVAL
} TmRunOrder;

typedef struct {
    TmStore *store; /* it must stay open until the result has been rendered */
    TmSelection selection;
    TmRunOrder order; /* the greatest comes first, and the unknown last */
    gint64 limit;
    gboolean needs_review; /* only runs that wait for a person's verdict */
} TmRunListing;

/* A long list goes to `write` as it is rendered in `format`. */
gboolean tm_runs_table(TmResult *result, const TmRunListing *listing, TmOutputFormat format,
                       TmWrite write, GError **error);
