/* A baseline: one side of a comparison as a small JSON file, to commit beside the harness. It holds
 * each trial's outcome, versions, safety results, scores, cost and duration, and no trace text. */
#pragma once
#include "base/run.h"

/* Fails if `set` is empty, holds several harnesses, or is too large to be read back. The file is
 * replaced whole or not at all. It has a line for each case, in the order of names. */
gboolean tm_baseline_write(const TmRunSet *set, const char *path, GError **error);

/* Which runs of a baseline to read; `data` is the caller's. */
typedef gboolean (*TmBaselineFilter)(const TmCase *eval_case, const void *data);

/* Appends the runs of the file's `wanted` cases to `set`. Their keys are TM_UNKNOWN. The error is
 * TM_ERROR_NOT_FOUND if it is some other kind of file, and then `set` is untouched. */
gboolean tm_baseline_read(const char *path, TmBaselineFilter wanted, const void *data,
                          TmRunSet *set, GError **error);
