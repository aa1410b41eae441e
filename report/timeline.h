/* What `show` says of one run. */
#pragma once
#include "report/result.h"
#include "store/store.h"

typedef struct {
    gint64 limit;  /* past so many steps, people see those around the failures alone */
    gint64 lines;  /* the same for so many lines */
    gint64 step;   /* the sequence of the one step to show whole, or TM_UNKNOWN */
    gboolean full; /* every step whole */
} TmTimelineView;

gboolean tm_timeline_tables(TmResult *result, TmStore *store, gint64 run, TmTimelineView view,
                            GError **error);

/* The run's final diff, kept in `arena`. It is an error if none was stored. */
gboolean tm_final_diff(TmStore *store, gint64 run, TmArena *arena, TmText *diff, GError **error);
