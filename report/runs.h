/* The list that `runs` prints. */
#pragma once
#include "base/run.h"
#include "report/result.h"
#include "store/store.h"

/* A start of a long hexadecimal id that no other run shares; any other id whole. */
const char *tm_short_run_id(TmStore *store, const char *run_id, TmArena *arena);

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
