/* The one thread that writes. It adds the events that the store lacks, reports those that
 * contradict it, and commits in large steps. Each commit leaves a store that is whole. */
#pragma once
#include "ingest/batch.h"
#include "ingest/origins.h"

typedef struct {
    const TmJson *overrides;   /* cleaned labels that win over the source's; may be NULL */
    const TmJson *defaults;    /* likewise, but they yield to it */
    gboolean replace;          /* an event that contradicts the store replaces what is there */
    gboolean keeps_full_texts; /* so that `replace` also replaces their excerpts */
    const char *advice;        /* what to say of such an event otherwise; may be NULL */
    const char *verdicts_for;  /* the batch that verdicts without a run_id are to be joined to */
    gint64 last_run_of_other_rules; /* see rules_version.h */
} TmWriteOptions;

typedef struct {
    gint64 files, runs, events, redactions;
    gint64 known_runs; /* stored before, and unchanged */
    gint64 verdicts;   /* of `runs`, those from reports on a job */
    gint64 unchanged_files;
} TmTally;

typedef struct TmWriter TmWriter;

/* All three must outlive it. */
TmWriter *tm_writer_new(TmStore *store, const TmRules *rules, const TmWriteOptions *options);
void tm_writer_free(TmWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmWriter, tm_writer_free)

TmOrigins *tm_writer_origins(TmWriter *writer);

/* Counts what is new in `tally`, and adds contradictions to the batch's problems. */
gboolean tm_writer_add(TmWriter *writer, TmBatch *batch, TmTally *tally, GError **error);
gboolean tm_writer_add_table(TmWriter *writer, const TmTableFile *table, GError **error);
/* Lets other writers in, and readers see what has come. */
gboolean tm_writer_commit(TmWriter *writer, GError **error);
/* Commits all. Some runs may be left stale, for tm_derive_all_stale(). */
gboolean tm_writer_finish(TmWriter *writer, GError **error);
