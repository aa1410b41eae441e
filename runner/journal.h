/* The events of one run as they happen: numbered, timed and handed to the recorder. */
#pragma once
#include "ingest/recorder.h"

typedef struct {
    TmRecorder *recorder;
    const char *run_id;
    TmKeep keep;
    TmArena *arena;
    gint64 sequence;
} TmJournal;

/* Its sequence is not looked at; without a time it happened now. Text must be valid UTF-8. */
void tm_journal_add(TmJournal *journal, const TmEvent *event);

static inline void tm_journal_put(TmJournal *journal, TmEventType type, const TmJson *payload) {
    tm_journal_add(journal,
                   &(TmEvent){.timestamp_ms = TM_UNKNOWN, .type = type, .payload = payload});
}

/* An event of a type of the runner's own, such as network_refused. */
void tm_journal_put_other(TmJournal *journal, const char *type, const TmJson *payload);
void tm_journal_put_message(TmJournal *journal, const char *role, const char *text);

/* A copy in the journal's arena that is valid UTF-8, for names of files and the like. */
const char *tm_journal_text(TmJournal *journal, TmText text);
