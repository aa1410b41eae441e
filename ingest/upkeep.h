/* Keeping a store: correcting labels, applying new rules, joining stores, and dropping what is old.
 * Each can be killed at any moment and run again, with the result of an unbroken run. */
#pragma once
#include "ingest/writer.h"

typedef struct {
    TmStore *store;
    const TmConfig *settings;
    void (*warn)(const char *format, ...) G_GNUC_PRINTF(1, 2);
    void (*progress)(const char *words, gint64 done, gint64 total);
} TmUpkeep;

/* Lays `labels`, with the fields of run_started, over those of the runs with these `keys` (of
 * gint64). A null takes back what was laid over before. */
gboolean tm_relabel(const TmUpkeep *upkeep, const GArray *keys, const TmJson *labels,
                    GError **error);

typedef struct {
    gint64 runs, redactions, patterns, renamed_patterns;
} TmReindexed;

/* Redacts all that is stored by today's rules, and derives everything again. */
gboolean tm_reindex(const TmUpkeep *upkeep, TmReindexed *reindexed, GError **error);

/* Adds the runs, verdicts, labels and proposals of the store at `path`, which is only read.
 * `conflicts` counts the events that contradict ours; ours are kept. If it cannot be opened,
 * only `unreadable` is set. */
gboolean tm_merge(const TmUpkeep *upkeep, const char *path, TmTally *tally, gint64 *conflicts,
                  GError **unreadable, GError **error);

typedef enum { TM_PRUNE_TEXTS, TM_PRUNE_RUNS } TmPruneKind;

gboolean tm_prune(const TmUpkeep *upkeep, const GArray *keys, TmPruneKind kind, GError **error);
