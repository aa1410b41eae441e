/* Events that are ready for the store: what a worker hands to the writer. */
#pragma once
#include "ingest/clean.h"
#include "ingest/sink.h"

typedef struct {
    TmFact fact;
    TmText payload, text; /* see tm_split_event() */
    const char *other_type;
    guint64 text_hash;
    guint32 digest, redactions;
    gint64 line;
} TmReadyEvent;

/* Events of one run that lie together in a batch. Those of a whole run are in order. */
typedef struct {
    TmRunHead head;
    guint first, count;
} TmPiece;

typedef struct {
    TmProblemLevel level;
    const char *path; /* NULL for the batch's own file */
    gint64 line;
    const char *cause;
} TmProblem;

typedef struct {
    TmArena *arena;
    GArray *events, *pieces, *problems;
} TmBatch;

TmBatch *tm_batch_new(void);
void tm_batch_free(TmBatch *batch);
void tm_batch_clear(TmBatch *batch);
gsize tm_batch_bytes(const TmBatch *batch);
void tm_batch_add_problem(TmBatch *batch, TmProblem problem);

/* The sink that cleans events and gathers them in `batch`. It serves one thread. */
typedef struct TmPreparer TmPreparer;
struct TmPreparer {
    TmSink sink;
    TmKeep keep;
    TmBatch *batch;
    /* If set, it is called between runs once the batch is large, and puts an empty one in its
     * place. */
    void (*hand_over)(TmPreparer *preparer);
    TmCleaner *cleaner;
    const TmRules *rules;
    GString *payload;
};

/* Both sets of rules must outlive it. */
void tm_preparer_init(TmPreparer *preparer, const TmSecretRules *secrets, const TmRules *rules);
void tm_preparer_clear(TmPreparer *preparer);
