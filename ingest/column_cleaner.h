/* Redaction for scripts that copy or rewrite the columns beside the events. */
#pragma once
#include "ingest/clean.h"
#include "store/store.h"

typedef struct TmColumnCleaner TmColumnCleaner;

/* While it lives, the store's scripts have clean(text), which keeps JSON valid, and clean_id(text),
 * which keeps ids apart. Both arguments must outlive it. */
TmColumnCleaner *tm_column_cleaner_new(TmStore *store, TmCleaner *cleaner);
void tm_column_cleaner_free(TmColumnCleaner *columns);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmColumnCleaner, tm_column_cleaner_free)
