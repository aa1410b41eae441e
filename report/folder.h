/* The files of `report --dir`, rendered from the store: some for each run, and some for the batch.
 * docs/exams.md lists them. */
#pragma once
#include "base/run.h"
#include "store/store.h"

/* Writes them into `folder`, which is made if need be, replacing those of the same names. `set`
 * must hold a run; the batch is its latest, and is returned in `batch`. */
gboolean tm_folder_write(TmStore *store, const TmRunSet *set, const char *folder,
                         const char **batch, GError **error);
