/* The way to the store for events that are made here and now: the runner's, and verdicts. They are
 * cleaned and written as imported ones are. Any thread may call; the store is the recorder's while
 * a call lasts. */
#pragma once
#include "ingest/clean.h"
#include "mine/timeline.h"
#include "store/store.h"

typedef struct TmRecorder TmRecorder;

/* `secret_values` (NULL-terminated, or NULL) are redacted wherever they turn up. `store` and
 * `settings` must outlive the recorder. */
TmRecorder *tm_recorder_new(TmStore *store, const TmConfig *settings,
                            const char *const *secret_values, GError **error);
/* What was not flushed is lost. */
void tm_recorder_free(TmRecorder *recorder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmRecorder, tm_recorder_free)

/* Adds an event, numbered by the caller, to a run whose source is "runner". */
void tm_recorder_put(TmRecorder *recorder, const char *run_id, const TmEvent *event, TmKeep keep);

/* Adds a verdict on a stored run. `events` are its evidence and then a run_finished with the
 * outcome; their sequences are not looked at. */
void tm_recorder_put_verdict(TmRecorder *recorder, const char *run_id, TmAuthority authority,
                             const TmEvent *events, guint count);

/* Writes and syncs all that was put, and brings summaries up to date. It takes a few milliseconds:
 * call it when a trial ends, and about once a second while one is at work. */
gboolean tm_recorder_flush(TmRecorder *recorder, GError **error);

/* Appends `text` as the store would have it, uncut: for whatever leaves the program another way. */
void tm_recorder_redact(TmRecorder *recorder, TmText text, GString *out);
