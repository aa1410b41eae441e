#include "ingest/recorder.h"

#include "base/error.h"
#include "ingest/rules_version.h"
#include "ingest/writer.h"
#include "mine/derive.h"

struct TmRecorder {
    GMutex lock;
    TmStore *store;
    TmSecretRules *secrets;
    TmRules *rules;
    TmRedactor *redactor;
    TmPreparer preparer;
    TmWriter *writer;
    GError *fault; /* after one, what the writer remembers is no longer what the store has */
};

TmRecorder *tm_recorder_new(TmStore *store, const TmConfig *settings,
                            const char *const *secret_values, GError **error) {
    static const TmWriteOptions plain = {0};
    g_autoptr(TmRecorder) recorder = g_new0(TmRecorder, 1);
    if (!(recorder->secrets = tm_secret_rules_new(settings, error)) ||
        !(recorder->rules = tm_rules_new(settings, error)) ||
        !tm_note_rules(store, recorder->secrets, recorder->rules, &(TmOtherRules){0}, error))
        return NULL;
    for (; secret_values && *secret_values; secret_values++)
        tm_secret_rules_add_value(recorder->secrets, "env", *secret_values);
    recorder->store = store;
    recorder->redactor = tm_redactor_new(recorder->secrets);
    tm_preparer_init(&recorder->preparer, recorder->secrets, recorder->rules);
    recorder->writer = tm_writer_new(store, recorder->rules, &plain);
    return g_steal_pointer(&recorder);
}

void tm_recorder_free(TmRecorder *recorder) {
    if (!recorder) return;
    tm_writer_free(recorder->writer);
    tm_preparer_clear(&recorder->preparer);
    tm_redactor_free(recorder->redactor);
    tm_rules_free(recorder->rules);
    tm_secret_rules_free(recorder->secrets);
    g_clear_error(&recorder->fault);
    g_free(recorder);
}

void tm_recorder_put(TmRecorder *recorder, const char *run_id, const TmEvent *event, TmKeep keep) {
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&recorder->lock);
    TmSink *sink = &recorder->preparer.sink;
    recorder->preparer.keep = keep;
    sink->event(sink, event, 0);
    sink->close(sink, &(TmRunHead){.run_id = run_id, .source = "runner"});
}

void tm_recorder_put_verdict(TmRecorder *recorder, const char *run_id, TmAuthority authority,
                             const TmEvent *events, guint count) {
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&recorder->lock);
    TmSink *sink = &recorder->preparer.sink;
    recorder->preparer.keep = TM_KEEP_FULL;
    for (guint i = 0; i < count; i++) {
        TmEvent numbered = events[i];
        numbered.sequence = i;
        sink->event(sink, &numbered, 0);
    }
    g_autofree char *own_id = g_strdup_printf("verdict-%08x%08x", g_random_int(), g_random_int());
    sink->close(
        sink, &(TmRunHead){.run_id = own_id,
                           .source = authority == TM_BY_PERSON ? "label" : "judge",
                           .verdict = &(TmVerdictHead){.authority = authority, .judges = run_id}});
}

static gboolean write_out(TmRecorder *recorder, GError **error) {
    TmBatch *batch = recorder->preparer.batch;
    TmTally tally = {0};
    if (!tm_writer_add(recorder->writer, batch, &tally, error) ||
        !tm_writer_finish(recorder->writer, error))
        return FALSE;
    if (batch->problems->len)
        return tm_fail(error, TM_ERROR_STORE, "%s",
                       g_array_index(batch->problems, TmProblem, 0).cause);
    return tm_derive_all_stale(recorder->store, recorder->rules, NULL, error);
}

gboolean tm_recorder_flush(TmRecorder *recorder, GError **error) {
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&recorder->lock);
    if (!recorder->fault && recorder->preparer.batch->events->len)
        write_out(recorder, &recorder->fault);
    tm_batch_clear(recorder->preparer.batch);
    if (recorder->fault) g_propagate_error(error, g_error_copy(recorder->fault));
    return !recorder->fault;
}

void tm_recorder_redact(TmRecorder *recorder, TmText text, GString *out) {
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&recorder->lock);
    TmText clean = tm_redact(recorder->redactor, text);
    g_string_append_len(out, clean.data, (gssize)clean.length);
}
