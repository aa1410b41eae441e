#include "runner/examiner.h"

#include "base/error.h"
#include "base/regex.h"
#include "base/share.h"
#include "model/schema.h"
#include "runner/judge.h"

enum { HEARD_CHARACTERS = 12000 };

typedef struct {
    TmTrial *trial;
    const TmUserPart *user;
    GString *talk; /* redacted */
    TmModelUsage usage;
    const TmJson *schema;
    const char *next; /* the user's next message; NULL for none */
    gboolean done;    /* there is none after that */
} Examiner;

static void note(Examiner *examiner, const char *speaker, const char *words) {
    const TmTrial *trial = examiner->trial;
    g_autoptr(GString) heard = g_string_new(NULL);
    TmText clean = tm_text(tm_redacted(trial->night->recorder, trial->arena, words));
    tm_append_cut(heard, tm_cut_middle(clean, HEARD_CHARACTERS));
    g_string_append_printf(examiner->talk, "%s:\n", speaker);
    tm_append_indented(examiner->talk, heard->len ? tm_text_in(heard) : tm_text("(nothing)"));
}

/* Such as "[END]" or "DONE", from a model that speaks its lines. "Done." is a line. */
static gboolean is_an_end_mark(TmText words) {
    g_autoptr(TmRegex) mark = tm_regex_builtin(
        "^(?:[\\[<(*]+(?i:end|done|stop)(?i:[ _](?:of[ _])?conversation)?[\\]>)*]+|END|DONE)$");
    return tm_regex_matches(mark, words);
}

/* Either member says enough alone. */
static const TmJson *completed(TmArena *arena, const TmJson *reply) {
    if (!tm_json_member(reply, "message") && !tm_json_true(reply, "done")) return reply;
    TmJson *whole = tm_json_new(arena, TM_JSON_OBJECT);
    tm_json_add_node(arena, whole, "message", tm_json_member(reply, "message"));
    tm_json_add_node(arena, whole, "done", tm_json_member(reply, "done"));
    if (!tm_json_has(whole, "message")) tm_json_add_string(arena, whole, "message", "");
    if (!tm_json_has(whole, "done")) tm_json_add_boolean(arena, whole, "done", FALSE);
    return whole;
}

/* Small models often just speak their line, which serves as well. A reply with a brace or a fence
 * may be broken JSON, and must not reach the agent. */
static gboolean accept_line(void *data, TmText words, GError **error) {
    Examiner *examiner = data;
    TmArena *arena = examiner->trial->arena;
    const TmJson *reply = completed(arena, tm_reply_json(arena, words));
    words = tm_reply_words(words);
    if (reply && !tm_schema_check(examiner->schema, reply, error)) return FALSE;
    if (!reply &&
        (tm_text_find(words, "{\"") || tm_text_starts(words, "{") || tm_text_starts(words, "```")))
        return tm_fail(error, TM_ERROR_PARSE, "the reply is not one JSON object");
    TmText message = reply ? tm_text_trim(tm_json_text(reply, "message")) : words;
    if (is_an_end_mark(message)) message.length = 0;
    gboolean opens = !examiner->talk->len;
    examiner->done = tm_json_true(reply, "done");
    examiner->next = message.length && (opens || !examiner->done)
                         ? tm_arena_copy(arena, message.data, message.length)
                         : NULL;
    return examiner->next || !opens ||
           tm_fail(error, TM_ERROR_PARSE, "the opening message is empty");
}

static gboolean ask_model(Examiner *examiner, GError **error) {
    const TmTrial *trial = examiner->trial;
    const TmNight *night = trial->night;
    g_autoptr(TmConfig) prompt = tm_config_builtin("runner/prompts/examiner.yaml");
    TmJson *schema = tm_json_copy(trial->arena, tm_json_member(prompt->root, "schema"));
    tm_schema_close(trial->arena, schema);
    examiner->schema = schema;
    g_autofree char *text = g_strdup_printf(
        "<script>\n%s\n</script>\n\n<conversation>\n%s</conversation>\n\n%s",
        tm_redacted(night->recorder, trial->arena, examiner->user->text), examiner->talk->str,
        examiner->talk->len ? "Write the user's next message, or end the conversation."
                            : "Write the user's opening message.");
    TmChat chat = {tm_json_string(prompt->root, "instructions"),
                   text,
                   "user_turn",
                   schema,
                   accept_line,
                   examiner};
    return tm_chat(night->models->examiner, &chat, trial->arena, night->isolation.stop,
                   &examiner->usage, error) ||
           tm_fail_within(error, "the examiner gave no usable reply: ");
}

/* `turns` is how many the agent has had. */
static gboolean choose_next(Examiner *examiner, gint64 turns, GError **error) {
    const TmUserPart *user = examiner->user;
    if (!turns && user->opening) return examiner->next = user->opening, TRUE;
    if (user->replies) return examiner->next = user->replies[turns - 1], TRUE;
    if (examiner->done) return examiner->next = NULL, TRUE;
    return ask_model(examiner, error);
}

gboolean tm_examine(TmTrial *trial, const TmUserPart *user, gint64 max_turns, GError **error) {
    g_autoptr(GString) talk = g_string_new(NULL);
    Examiner examiner = {.trial = trial, .user = user, .talk = talk, .usage = TM_NO_USAGE};
    gboolean spoke = TRUE;
    for (gint64 turns = 0; turns < max_turns; turns++) {
        if (!(spoke = choose_next(&examiner, turns, error)) || !examiner.next) break;
        const char *reply = tm_trial_say(trial, examiner.next);
        if (!reply) break;
        note(&examiner, "user", examiner.next);
        note(&examiner, "agent", reply);
    }
    tm_json_add_integer(trial->arena, trial->finished, "turns", trial->agent.turns);
    tm_add_usage(trial->arena, trial->finished, "examiner", examiner.usage);
    return spoke;
}
