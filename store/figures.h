/* A run's numbers, packed into the one column summary.figures.
 *
 * The views need them as columns of their own, but SQLite takes longer to hand over thirteen
 * columns than `stats` takes for all its work. What SQL itself changes, such as the cost, is not in
 * here. */
#pragma once
#include "base/run.h"
#include "store/store.h"

void tm_bind_figures(TmQuery *query, const char *parameter, const TmRun *run, gint64 cohort,
                     gint64 eval_case);

/* Sets `run`, with zero in the members that are not packed. FALSE if the bytes are damaged. */
gboolean tm_unpack_figures(TmText bytes, TmRun *run, gint64 *cohort, gint64 *eval_case);
