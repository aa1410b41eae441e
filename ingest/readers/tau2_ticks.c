#include "ingest/readers/tau2_ticks.h"

/* One side, with the names of its members of a tick. */
typedef struct {
    const char *role, *chunk, *calls, *results;
    TmJson *message; /* of the utterance under way, or NULL */
    GString *words;
    const TmJson *utterance_ids; /* of its last words */
    gboolean has_paused;
} Speaker;

static TmJson *add_message(TmArena *arena, TmJson *messages, const Speaker *speaker,
                           const TmJson *tick) {
    TmJson *message = tm_json_add(arena, messages, NULL, TM_JSON_OBJECT);
    tm_json_add_string(arena, message, "role", speaker->role);
    tm_json_add_node(arena, message, "timestamp", tm_json_member(tick, "timestamp"));
    return message;
}

static void end_utterance(TmArena *arena, Speaker *speaker) {
    TmText words = tm_text_trim(tm_text_in(speaker->words));
    if (speaker->message)
        tm_json_add_text(arena, speaker->message, "content",
                         tm_text_of(tm_arena_copy(arena, words.data, words.length), words.length));
    speaker->message = NULL;
    g_string_truncate(speaker->words, 0);
}

/* A model's audio can stall within a word, so a pause decides only where there are no ids. */
static gboolean goes_on(const Speaker *speaker, const TmJson *utterance_ids) {
    const TmJson *before = tm_json_last(speaker->utterance_ids),
                 *now = tm_json_first(utterance_ids);
    return before && now ? tm_json_hash(before) == tm_json_hash(now) : !speaker->has_paused;
}

static void take_speech(TmArena *arena, TmJson *messages, Speaker *speaker, const TmJson *tick) {
    const TmJson *chunk = tm_json_member(tick, speaker->chunk);
    const TmJson *utterance_ids = tm_json_member(chunk, "utterance_ids");
    TmText words = tm_json_text(chunk, "content");
    if (!words.length) {
        speaker->has_paused |= !tm_json_true(chunk, "contains_speech");
        return;
    }
    if (!goes_on(speaker, utterance_ids)) end_utterance(arena, speaker);
    if (!speaker->message) speaker->message = add_message(arena, messages, speaker, tick);
    g_string_append_len(speaker->words, words.data, (gssize)words.length);
    speaker->utterance_ids = utterance_ids;
    speaker->has_paused = FALSE;
}

static void take_work(TmArena *arena, TmJson *messages, const Speaker *speaker,
                      const TmJson *tick) {
    const TmJson *calls = tm_json_member(tick, speaker->calls);
    const TmJson *results = tm_json_member(tick, speaker->results);
    const TmJson *usage = tm_json_member(tm_json_member(tick, speaker->chunk), "usage");
    if (!tm_json_first(calls) && !tm_json_first(results) && !usage) return;
    TmJson *message = add_message(arena, messages, speaker, tick);
    tm_json_add_node(arena, message, "tool_calls", calls);
    tm_json_add_node(arena, message, "usage", usage);
    TM_JSON_EACH (result, results) tm_json_add_node(arena, messages, NULL, result);
}

const TmJson *tm_tau2_messages_of_ticks(TmArena *arena, const TmJson *ticks) {
    g_autoptr(GString) users_words = g_string_new(NULL);
    g_autoptr(GString) agents_words = g_string_new(NULL);
    /* Within a tick the user acts first. */
    Speaker speakers[] = {
        {"user", "user_chunk", "user_tool_calls", "user_tool_results", .words = users_words},
        {"assistant", "agent_chunk", "agent_tool_calls", "agent_tool_results",
         .words = agents_words}};
    TmJson *messages = tm_json_new(arena, TM_JSON_ARRAY);
    TM_JSON_EACH (tick, ticks)
        for (gsize i = 0; i < G_N_ELEMENTS(speakers); i++) {
            take_speech(arena, messages, &speakers[i], tick);
            take_work(arena, messages, &speakers[i], tick);
        }
    for (gsize i = 0; i < G_N_ELEMENTS(speakers); i++) end_utterance(arena, &speakers[i]);
    return messages;
}
