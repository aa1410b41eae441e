#include "runner/journal.h"

#include "base/time.h"

void tm_journal_add(TmJournal *journal, const TmEvent *given) {
    TmEvent event = *given;
    event.sequence = journal->sequence++;
    if (event.timestamp_ms == TM_UNKNOWN) event.timestamp_ms = tm_time_now();
    tm_recorder_put(journal->recorder, journal->run_id, &event, journal->keep);
}

void tm_journal_put_other(TmJournal *journal, const char *type, const TmJson *payload) {
    tm_journal_add(journal,
                   &(TmEvent){.timestamp_ms = TM_UNKNOWN, .other_type = type, .payload = payload});
}

void tm_journal_put_message(TmJournal *journal, const char *role, const char *text) {
    TmJson *payload = tm_json_new(journal->arena, TM_JSON_OBJECT);
    tm_json_add_string(journal->arena, payload, "role", role);
    tm_json_add_string(journal->arena, payload, "text", text);
    tm_journal_put(journal, TM_EVENT_MESSAGE, payload);
}

const char *tm_journal_text(TmJournal *journal, TmText text) {
    g_autofree char *valid = g_utf8_make_valid(text.data, (gssize)text.length);
    return tm_arena_strdup(journal->arena, valid);
}
