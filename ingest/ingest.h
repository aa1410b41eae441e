/* Reads paths into the store. Workers parse, redact and fingerprint; the calling thread writes.
 * Their results are written in the walker's order, so nothing depends on scheduling. */
#pragma once
#include "ingest/writer.h"

typedef struct {
    const char *const *paths;
    const TmFormat *format; /* or NULL, to recognise each */
    TmReadOptions read;
    TmWriteOptions write; /* its labels need not be clean */
    TmKeep keep;
    guint jobs;
    /* Both are called from the calling thread. */
    void (*warn)(const char *format, ...) G_GNUC_PRINTF(1, 2);
    void (*progress)(const char *words, gint64 done, gint64 total);
} TmIngestOptions;

typedef struct {
    const char *format;
    TmTally tally;
} TmFormatTally;

typedef struct {
    GArray *formats;    /* of TmFormatTally, in the order in which they were met */
    GPtrArray *batches; /* the names of those that have gained runs meanwhile */
    gint64 skipped_files;
    gint64 losses; /* problems that left some input unread */
    gint64 joined_verdicts, standing_verdicts;
} TmIngested;

void tm_ingested_clear(TmIngested *ingested);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmIngested, tm_ingested_clear)

/* Bad input is no error: it is warned of and counted in `losses`. An error is the store's. */
gboolean tm_ingest(TmStore *store, const TmConfig *settings, const TmIngestOptions *options,
                   TmIngested *ingested, GError **error);
