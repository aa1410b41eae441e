#include "ingest/open_calls.h"

#include "mine/action.h"

enum { MOST_OUTPUT_BYTES = 8192 }; /* it is searched twice, and even a JWT is shorter */

typedef struct TmOpenCall Call;

static guint64 id_of(const TmEvent *event) {
    return tm_json_hash(tm_json_member(event->payload, "call_id")) | 1;
}

/* What came before, such as a change of folder, prints nothing. */
static TmText last_of_chain(TmText command) {
    for (const char *link; (link = tm_text_find(command, " && "));)
        command = tm_text_between(link + strlen(" && "), tm_text_end(command));
    return command;
}

static void note_request(TmOpenCalls *open, const TmEvent *event, TmArena *arena) {
    TmText command = tm_text_trim(tm_request_command(event->payload, arena));
    if (!command.length || command.length > TM_MOST_COMMAND_BYTES) return;
    Call *call = &open->calls[open->count++ % TM_MOST_OPEN_CALLS];
    call->id = id_of(event);
    call->length = command.length;
    memcpy(call->command, command.data, command.length);
}

/* The latest call with that id, which is then no longer open. */
static const Call *answer(TmOpenCalls *open, guint64 id) {
    for (guint back = 1; back <= MIN(open->count, TM_MOST_OPEN_CALLS); back++) {
        Call *call = &open->calls[(open->count - back) % TM_MOST_OPEN_CALLS];
        if (call->id != id) continue;
        call->id = 0;
        open->count -= back == 1;
        return call;
    }
    return NULL;
}

/* A test runner's row of dots is none. */
static gboolean opens_with_one_word(TmText output) {
    TmText line = {0};
    if (!tm_text_next_line(&output, &line) || memchr(line.data, ' ', line.length)) return FALSE;
    for (gsize i = 0; i < line.length; i++)
        if (g_ascii_isalnum(line.data[i])) return TRUE;
    return FALSE;
}

static const TmJson *read_result(const Call *call, TmRedactor *redactor, const TmEvent *event,
                                 TmArena *arena) {
    TmText output = tm_event_text(event);
    if (output.length > MOST_OUTPUT_BYTES || !opens_with_one_word(output)) return event->payload;
    TmText command = last_of_chain(tm_text_of(call->command, call->length));
    g_autoptr(GString) shown = g_string_new("$ ");
    g_string_append_c(g_string_append_len(shown, command.data, (gssize)command.length), '\n');
    gsize from = shown->len;
    g_string_append_len(shown, output.data, (gssize)output.length);
    TmText clean = tm_redact_part(redactor, tm_text_in(shown), from, &(gsize){shown->len});
    if (clean.data == shown->str + from) return event->payload;
    TmJson *changed = tm_json_new(arena, TM_JSON_OBJECT);
    tm_json_add_text(arena, changed, tm_event_text_field(event->type),
                     tm_text_of(tm_arena_copy(arena, clean.data, clean.length), clean.length));
    return tm_json_overlay(arena, event->payload, changed);
}

const TmJson *tm_open_calls_read(TmOpenCalls *open, TmRedactor *redactor, const TmEvent *event,
                                 TmArena *arena) {
    if (event->type == TM_EVENT_TOOL_REQUESTED) note_request(open, event, arena);
    const Call *call =
        event->type == TM_EVENT_TOOL_COMPLETED && open->count ? answer(open, id_of(event)) : NULL;
    return call ? read_result(call, redactor, event, arena) : event->payload;
}
