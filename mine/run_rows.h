/* Reads rows for a set of runs by stretches of keys, so that the cost does not depend on what else
 * the store holds. */
#pragma once
#include "base/run.h"
#include "store/store.h"

/* `run` is a place in the set. */
typedef void (*TmRowReader)(TmQuery *row, guint run, void *data);

/* sql/NAME.sql takes the keys :first and :last, and gives rows in the order of their first column,
 * which is the key of their run. Those of runs in the set are handed to `read`. */
gboolean tm_read_run_rows(TmStore *store, const char *name, const TmRunSet *set, TmRowReader read,
                          void *data, GError **error);
