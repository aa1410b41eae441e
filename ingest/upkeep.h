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

typedef struct {
    TmTally tally;
    gint64 decisions; /* labels, corrections by `relabel` and proposals that are new or newer */
    gint64 conflicts; /* events that contradict ours; ours are kept */
} TmMerged;

/* Adds the runs, verdicts, labels and proposals of the store at `path`, which is only read. If it
 * cannot be opened or is damaged, only `unreadable` is set. */
gboolean tm_merge(const TmUpkeep *upkeep, const char *path, TmMerged *merged, GError **unreadable,
                  GError **error);

/* Once the latest batch has gone another is the latest, so that kind is not simply done again. */
typedef enum { TM_PRUNE_TEXTS, TM_PRUNE_RUNS, TM_PRUNE_LATEST_RUNS } TmPruneKind;

gboolean tm_prune(const TmUpkeep *upkeep, const GArray *keys, TmPruneKind kind, GError **error);

/* Whether pruning of this kind was cut short once its runs had gone. To finish it, give tm_prune()
 * no keys. */
gboolean tm_prune_was_cut_short(TmStore *store, TmPruneKind kind, gboolean *was, GError **error);
