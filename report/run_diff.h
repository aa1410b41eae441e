/* The answer of `diff`. */
#pragma once
#include "report/result.h"
#include "store/store.h"

/* Says where the runs with these two keys part, and adds the tables `summary`, `steps` and
 * `patterns`. With a `limit`, `steps` holds that many rows from just before the parting. */
gboolean tm_add_run_diff(TmResult *result, TmStore *store, const gint64 keys[2], guint limit,
                         GError **error);
