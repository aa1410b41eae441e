/* The workers of ingest.h, and the bounded queue between them and the writer. */
#pragma once
#include "ingest/batch.h"
#include "ingest/walker.h"

/* A part of a task's result. */
typedef struct {
    TmBatch *batch;
    TmTaskKind kind;
    char *path; /* NULL if `fault` names it */
    TmFileNote note;
    gboolean starts_file, ends_file;
    gint64 lines; /* that it adds to those before the next piece of its file */
    TmTableFile table;
    gsize weight; /* against the bound of the queue */
    double progress;
} TmDelivery;

typedef struct TmPipeline TmPipeline;

/* Starts the workers. All arguments must outlive the pipeline. */
TmPipeline *tm_pipeline_new(TmWalker *walker, const TmReadOptions *read,
                            const TmSecretRules *secrets, const TmRules *rules, TmKeep keep,
                            guint jobs);
/* Stops the workers, if they are not done. */
void tm_pipeline_free(TmPipeline *pipeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmPipeline, tm_pipeline_free)

typedef enum { TM_PIPELINE_DELIVERS, TM_PIPELINE_IS_IDLE, TM_PIPELINE_IS_DONE } TmPipelineState;

/* Waits a short while for the next delivery, which lasts until the next call. */
TmPipelineState tm_pipeline_next(TmPipeline *pipeline, const TmDelivery **delivery);
/* A TmDiskWait, for the thread that takes the deliveries. */
void tm_pipeline_writer_waits(gboolean waits, void *pipeline);
