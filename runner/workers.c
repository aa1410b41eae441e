#include "runner/workers.h"

#include <glib-unix.h>
#include <signal.h>

#include "base/pause.h"

enum { TRIES = 2, RETRY_DELAY_MS = 2000, TICK_MS = 250 };

typedef struct {
    const TmNight *night;
    const TmNightOptions *options;
    GMainContext *context; /* of the caller's thread, which wakes at each tick */
    GMutex lock;           /* for the rest */
    TmNightResult result;
    guint unfinished;
} Shift;

static void stop(Shift *shift, TmNightEnding ending) {
    g_mutex_lock(&shift->lock);
    shift->result.ending = MAX(shift->result.ending, ending);
    g_mutex_unlock(&shift->lock);
    g_cancellable_cancel(shift->night->isolation.stop);
}

static gboolean may_start(Shift *shift) {
    double cap_usd = shift->options->max_cost_usd;
    const TmSpending *spent = &shift->result.progress.spent;
    g_mutex_lock(&shift->lock);
    if (cap_usd && spent->agents_usd + spent->models_usd >= cap_usd)
        shift->result.ending = MAX(shift->result.ending, TM_NIGHT_OUT_OF_MONEY);
    gboolean may = shift->result.ending == TM_NIGHT_COMPLETE;
    g_mutex_unlock(&shift->lock);
    return may;
}

static TmTrialResult attempt(Shift *shift, const TmPlannedTrial *planned, guint tries) {
    TmTrial trial = {.night = shift->night,
                     .item = planned->item,
                     .harness = planned->harness,
                     .number = planned->number,
                     .attempt = planned->attempts + tries,
                     .tries = tries,
                     .last_try = tries == TRIES};
    TmTrialResult result = tm_trial_run(&trial);
    g_mutex_lock(&shift->lock);
    tm_spending_add(&shift->result.progress.spent, result.spent);
    g_mutex_unlock(&shift->lock);
    return result;
}

static void work(void *planned, void *data) {
    Shift *shift = data;
    TmTrialResult result = {.outcome = TM_OUTCOMES, .worth_retrying = TRUE};
    for (guint tries = 1; tries <= TRIES && result.worth_retrying; tries++) {
        if (tries > 1) tm_pause(RETRY_DELAY_MS, shift->night->isolation.stop);
        if (!may_start(shift)) break;
        result = attempt(shift, planned, tries);
    }
    g_mutex_lock(&shift->lock);
    if (result.outcome != TM_OUTCOMES) {
        shift->result.progress.outcomes[result.outcome]++;
        shift->result.progress.done++;
    }
    shift->unfinished--;
    gboolean was_last = !shift->unfinished;
    g_mutex_unlock(&shift->lock);
    if (was_last) g_main_context_wakeup(shift->context);
}

static gboolean on_signal(void *shift) {
    stop(shift, TM_NIGHT_INTERRUPTED);
    return G_SOURCE_CONTINUE;
}

static gboolean on_deadline(void *shift) {
    stop(shift, TM_NIGHT_OUT_OF_TIME);
    return G_SOURCE_REMOVE;
}

static gboolean on_tick(void *shift G_GNUC_UNUSED) {
    return G_SOURCE_CONTINUE;
}

static void watch(Shift *shift, GSource *source, GSourceFunc callback) {
    g_source_set_callback(source, callback, shift, NULL);
    g_source_attach(source, shift->context);
    g_source_unref(source);
}

static void watch_signals_and_time(Shift *shift) {
    watch(shift, g_unix_signal_source_new(SIGINT), on_signal);
    watch(shift, g_unix_signal_source_new(SIGTERM), on_signal);
    struct sigaction hangup;
    sigaction(SIGHUP, NULL, &hangup);
    if (hangup.sa_handler != SIG_IGN) /* as under nohup */
        watch(shift, g_unix_signal_source_new(SIGHUP), on_signal);
    watch(shift, g_timeout_source_new(TICK_MS), on_tick);
    if (shift->options->max_time_ms)
        watch(shift, g_timeout_source_new(shift->options->max_time_ms), on_deadline);
}

gboolean tm_workers_run(const TmNight *night, const TmNightOptions *options, TmNightResult *result,
                        GError **error) {
    const GArray *trials = options->plan->trials;
    g_autoptr(GMainContext) context = g_main_context_new();
    Shift shift = {.night = night,
                   .options = options,
                   .context = context,
                   .result.progress = {.total = trials->len, .spent = options->plan->spent},
                   .unfinished = trials->len};
    GThreadPool *pool = g_thread_pool_new(work, &shift, (int)options->jobs, TRUE, error);
    if (!pool) return FALSE;
    g_mutex_init(&shift.lock);
    watch_signals_and_time(&shift);
    for (guint i = 0; i < trials->len; i++)
        g_thread_pool_push(pool, &g_array_index(trials, TmPlannedTrial, i), NULL);
    gboolean stored = TRUE;
    for (guint unfinished = trials->len; unfinished;) {
        g_main_context_iteration(context, TRUE);
        g_mutex_lock(&shift.lock);
        TmNightProgress progress = shift.result.progress;
        unfinished = shift.unfinished;
        g_mutex_unlock(&shift.lock);
        /* Trials that cannot be stored are not worth their cost. */
        if (stored && !(stored = tm_recorder_flush(night->recorder, error)))
            stop(&shift, TM_NIGHT_INTERRUPTED);
        options->report(&progress);
    }
    g_thread_pool_free(pool, FALSE, TRUE);
    g_mutex_clear(&shift.lock);
    *result = shift.result;
    return stored;
}
