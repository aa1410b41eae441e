/* How far an account of a whole run has come. For ingest/writer.c alone. */
#pragma once
#include "ingest/open_runs.h"

/* sql/ingest/extent.sql gives the same of a stored run. */
typedef struct {
    gint64 work;   /* its events before the closing ones */
    gint64 ending; /* 0 none, 1 finished, 2 with an outcome */
} TmExtent;

TmExtent tm_extent_of(const TmReadyEvent *events, guint count);

/* Whether the work of the shorter account is all in the longer one, with more in between: that of a
 * sub-agent whose log came later. The last of it may have been under way. */
gboolean tm_work_fits(const TmReadyEvent *events, gint64 work, const TmOpenRun *stored,
                      gint64 stored_work);
