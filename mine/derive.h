/* Keeps the derived tables in step with the record. All but _new and _free need a transaction. */
#pragma once
#include "mine/summary.h"
#include "store/store.h"

typedef struct TmDeriver TmDeriver;

/* Both arguments must outlive it. */
TmDeriver *tm_deriver_new(TmStore *store, const TmRules *rules);
void tm_deriver_free(TmDeriver *deriver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmDeriver, tm_deriver_free)

/* Derives a run for the first time, from all its facts by sequence. */
gboolean tm_derive(TmDeriver *deriver, gint64 run, const TmRunRecord *record, const TmFact *facts,
                   guint fact_count, GError **error);
/* Writes out what tm_derive() has gathered. It must come before the commit. */
gboolean tm_deriver_flush(TmDeriver *deriver, GError **error);

/* Notes that what was derived from the run no longer holds. */
gboolean tm_mark_stale(TmStore *store, gint64 run, GError **error);
/* Derives at most `most` stale runs from their stored events, flushes, and says how many it did. */
gboolean tm_derive_stale(TmDeriver *deriver, guint most, guint *done, GError **error);
/* Outside a transaction: derives all stale runs, committing as it goes. `progress` may be NULL. */
gboolean tm_derive_all_stale(TmStore *store, const TmRules *rules,
                             void (*progress)(const char *words, gint64 done, gint64 total),
                             GError **error);
