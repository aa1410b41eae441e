#include "ingest/pipeline.h"

#include <sched.h>

enum {
    /* Enough for the workers to go on while the writer commits. */
    MOST_QUEUED_BYTES = 24 << 20,
    LEAST_BATCH_BYTES = 96 << 10, /* what even an empty one holds on to */
    RECYCLE_UP_TO_BYTES = 2 << 20,
    MOST_SPARE_BATCHES = 64,
    IDLE_AFTER_US = 200 * 1000,
    BACKLOG_BYTES = 1 << 20,
};

/* One task's place in the order. */
typedef struct {
    GQueue deliveries;
    gboolean done;
} Slot;

struct TmPipeline {
    TmWalker *walker;
    const TmReadOptions *read;
    const TmSecretRules *secrets;
    const TmRules *rules;
    TmKeep keep;
    GPtrArray *threads;
    GMutex walking;
    TmDelivery *taken;

    GMutex lock; /* for all below */
    GCond has_delivery, has_room, has_free_core;
    GQueue slots;
    GPtrArray *spare_batches;
    gsize queued_bytes;
    guint working;
    int writers_core; /* where it last ran */
    gboolean stopped, writer_waits, one_stands_aside;
};

typedef struct {
    TmPreparer preparer; /* first, so that its callback finds the worker */
    TmPipeline *pipeline;
    TmTask task;
    Slot *slot;
    TmReader *reader;
} Worker;

static gsize weight_of(const TmBatch *batch) {
    return MAX(tm_batch_bytes(batch), LEAST_BATCH_BYTES);
}

static void delivery_free(void *pointer) {
    TmDelivery *delivery = pointer;
    tm_batch_free(delivery->batch);
    g_free(delivery->path);
    g_free(delivery);
}

static void slot_free(void *slot) {
    g_queue_clear_full(&((Slot *)slot)->deliveries, delivery_free);
    g_free(slot);
}

static void deliver(Worker *worker, gboolean last) {
    TmPipeline *pipeline = worker->pipeline;
    TmTask *task = &worker->task;
    TmDelivery *delivery = g_new(TmDelivery, 1);
    *delivery = (TmDelivery){.batch = worker->preparer.batch,
                             .kind = task->kind,
                             .path = task->entry ? g_strdup(task->entry->path) : NULL,
                             .note = task->note,
                             .starts_file = task->starts_file,
                             .ends_file = last && task->ends_file,
                             .lines = last && task->input ? task->input->line - 1 : 0,
                             .progress = task->progress};
    if (task->kind == TM_TASK_READ && task->starts_file) {
        delivery->table = worker->reader->table;
        delivery->table.sample = tm_json_copy(delivery->batch->arena, delivery->table.sample);
    }
    task->starts_file = FALSE;

    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&pipeline->lock);
    Slot *slot = worker->slot;
    /* The task that the writer waits for always has room for one, or nothing would move. */
    while (pipeline->queued_bytes >= MOST_QUEUED_BYTES && !pipeline->stopped &&
           (slot != g_queue_peek_head(&pipeline->slots) || slot->deliveries.length))
        g_cond_wait(&pipeline->has_room, &pipeline->lock);
    if (pipeline->stopped) {
        delivery_free(delivery);
    } else {
        pipeline->queued_bytes += delivery->weight = weight_of(delivery->batch);
        g_queue_push_tail(&slot->deliveries, delivery);
    }
    slot->done = last;
    if (slot == g_queue_peek_head(&pipeline->slots)) g_cond_signal(&pipeline->has_delivery);
    GPtrArray *spare = pipeline->spare_batches;
    worker->preparer.batch =
        spare->len ? g_ptr_array_steal_index(spare, spare->len - 1) : tm_batch_new();
}

static void hand_over(TmPreparer *preparer) {
    deliver((Worker *)preparer, FALSE);
}

static gboolean writer_needs_a_core(const TmPipeline *pipeline) {
    return !pipeline->writer_waits && !pipeline->stopped &&
           pipeline->queued_bytes >= BACKLOG_BYTES / 2;
}

/* There is a worker for every core, so the writer would get only a part of one and fall behind. The
 * queue would then be full just when it commits, and the cores idle while it waits for the disk. So
 * while it has a backlog, the worker that shares its core works only when it waits. */
static void stand_aside(TmPipeline *pipeline) {
    g_mutex_lock(&pipeline->lock);
    gboolean in_the_way = pipeline->working > 1 && sched_getcpu() == pipeline->writers_core &&
                          pipeline->queued_bytes >= BACKLOG_BYTES;
    gboolean may_have_woken = in_the_way && pipeline->writer_waits;
    if (in_the_way && !pipeline->one_stands_aside) {
        pipeline->one_stands_aside = TRUE;
        while (writer_needs_a_core(pipeline))
            g_cond_wait(&pipeline->has_free_core, &pipeline->lock);
        pipeline->one_stands_aside = FALSE;
    }
    g_mutex_unlock(&pipeline->lock);
    /* It cannot say that its wait is over until it has the core. */
    if (may_have_woken) g_thread_yield();
}

static void note_writer(TmPipeline *pipeline, gboolean waits) {
    pipeline->writer_waits = waits;
    pipeline->writers_core = sched_getcpu();
    if (pipeline->one_stands_aside && !writer_needs_a_core(pipeline))
        g_cond_signal(&pipeline->has_free_core);
}

void tm_pipeline_writer_waits(gboolean waits, void *data) {
    TmPipeline *pipeline = data;
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&pipeline->lock);
    note_writer(pipeline, waits);
}

static gboolean take_task(Worker *worker, TmInput *piece) {
    TmPipeline *pipeline = worker->pipeline;
    stand_aside(pipeline);
    g_mutex_lock(&pipeline->walking);
    gboolean taken = !g_atomic_int_get(&pipeline->stopped) &&
                     tm_walker_next(pipeline->walker, piece, &worker->task);
    if (taken) {
        g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&pipeline->lock);
        g_queue_push_tail(&pipeline->slots, worker->slot = g_new0(Slot, 1));
    }
    if (!taken || !worker->task.holds_walker) g_mutex_unlock(&pipeline->walking);
    return taken;
}

static void *work(void *data) {
    TmPipeline *pipeline = data;
    Worker worker = {.pipeline = pipeline};
    tm_preparer_init(&worker.preparer, pipeline->secrets, pipeline->rules);
    worker.preparer.keep = pipeline->keep;
    worker.preparer.hand_over = hand_over;
    g_autoptr(TmReader) reader = worker.reader =
        tm_reader_new(&worker.preparer.sink, pipeline->read);
    g_autoptr(TmInput) piece = tm_input_new(NULL);
    for (TmTask *task = &worker.task; take_task(&worker, piece);) {
        reader->alone = task->alone;
        tm_cleaner_forget_calls(worker.preparer.cleaner);
        if (task->fault)
            tm_batch_add_problem(worker.preparer.batch,
                                 (TmProblem){TM_PROBLEM_LOSS, NULL, 0, task->fault->message});
        else if (task->kind == TM_TASK_READ)
            tm_reader_read(reader, task->format, task->entry, task->input, task->layout);
        deliver(&worker, TRUE);
        gboolean held = task->holds_walker;
        tm_task_clear(task);
        if (held) g_mutex_unlock(&pipeline->walking);
    }
    tm_preparer_clear(&worker.preparer);
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&pipeline->lock);
    pipeline->working--;
    g_cond_signal(&pipeline->has_delivery);
    return NULL;
}

TmPipeline *tm_pipeline_new(TmWalker *walker, const TmReadOptions *read,
                            const TmSecretRules *secrets, const TmRules *rules, TmKeep keep,
                            guint jobs) {
    TmPipeline *pipeline = g_new(TmPipeline, 1);
    *pipeline =
        (TmPipeline){.walker = walker,
                     .read = read,
                     .secrets = secrets,
                     .rules = rules,
                     .keep = keep,
                     .threads = g_ptr_array_new(),
                     .spare_batches = g_ptr_array_new_with_free_func((GDestroyNotify)tm_batch_free),
                     .working = jobs};
    while (jobs--) g_ptr_array_add(pipeline->threads, g_thread_new("worker", work, pipeline));
    return pipeline;
}

void tm_pipeline_free(TmPipeline *pipeline) {
    if (!pipeline) return;
    g_mutex_lock(&pipeline->lock);
    g_atomic_int_set(&pipeline->stopped, TRUE);
    g_cond_broadcast(&pipeline->has_room);
    note_writer(pipeline, TRUE);
    g_mutex_unlock(&pipeline->lock);
    for (guint i = 0; i < pipeline->threads->len; i++) g_thread_join(pipeline->threads->pdata[i]);
    g_ptr_array_unref(pipeline->threads);
    g_clear_pointer(&pipeline->taken, delivery_free);
    g_queue_clear_full(&pipeline->slots, slot_free);
    g_ptr_array_unref(pipeline->spare_batches);
    g_free(pipeline);
}

static void recycle(TmPipeline *pipeline, TmDelivery *delivery) {
    pipeline->queued_bytes -= delivery->weight;
    if (delivery->weight <= RECYCLE_UP_TO_BYTES &&
        pipeline->spare_batches->len < MOST_SPARE_BATCHES) {
        tm_batch_clear(delivery->batch);
        g_ptr_array_add(pipeline->spare_batches, g_steal_pointer(&delivery->batch));
    }
    delivery_free(delivery);
}

TmPipelineState tm_pipeline_next(TmPipeline *pipeline, const TmDelivery **delivery) {
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&pipeline->lock);
    if (pipeline->taken) recycle(pipeline, g_steal_pointer(&pipeline->taken));
    for (gint64 deadline_us = g_get_monotonic_time() + IDLE_AFTER_US;;) {
        Slot *slot = g_queue_peek_head(&pipeline->slots);
        if (!slot && !pipeline->working) return TM_PIPELINE_IS_DONE;
        *delivery = pipeline->taken = slot ? g_queue_pop_head(&slot->deliveries) : NULL;
        if (slot && slot->done && !slot->deliveries.length)
            slot_free(g_queue_pop_head(&pipeline->slots));
        /* Waking the workers for every batch would have three threads keep trading two cores. */
        if (!*delivery || pipeline->queued_bytes < MOST_QUEUED_BYTES / 2)
            g_cond_broadcast(&pipeline->has_room);
        note_writer(pipeline, !*delivery);
        if (*delivery) return TM_PIPELINE_DELIVERS;
        if (!g_cond_wait_until(&pipeline->has_delivery, &pipeline->lock, deadline_us))
            return TM_PIPELINE_IS_IDLE;
    }
}
