#include "model/chat.h"

#include "base/error.h"
#include "model/request.h"

/* Anthropic demands a limit. OpenAI gets none: its models differ in what they call it. */
enum { ANTHROPIC_MAX_TOKENS = 8192 };

typedef struct {
    const TmEndpoint *endpoint;
    const TmChat *chat;
    TmArena *arena;
    TmModelUsage *usage;
} Asking;

static void add_tokens(gint64 *sum, gint64 more) {
    if (more >= 0) *sum = CLAMP(*sum, 0, G_MAXINT64 / 2) + MIN(more, G_MAXINT64 / 2);
}

static void add_message(TmArena *arena, TmJson *messages, const char *role, const char *content) {
    TmJson *message = tm_json_add(arena, messages, NULL, TM_JSON_OBJECT);
    tm_json_add_string(arena, message, "role", role);
    tm_json_add_string(arena, message, "content", content);
}

static void add_response_format(TmArena *arena, TmJson *body, const TmChat *chat) {
    TmJson *format = tm_json_add(arena, body, "response_format", TM_JSON_OBJECT);
    tm_json_add_string(arena, format, "type", "json_schema");
    TmJson *named = tm_json_add(arena, format, "json_schema", TM_JSON_OBJECT);
    tm_json_add_string(arena, named, "name", chat->name);
    tm_json_add_boolean(arena, named, "strict", TRUE);
    tm_json_add_node(arena, named, "schema", chat->schema);
}

static TmJson *write_question(void *data, const char *refused) {
    const Asking *asking = data;
    const TmChat *chat = asking->chat;
    TmArena *arena = asking->arena;
    const char *system = tm_arena_printf(
        arena, "%s\nReply with one JSON object and nothing else. Its JSON Schema:\n%s\n%s",
        chat->instructions, tm_json_as_string(arena, chat->schema, NULL),
        refused ? tm_arena_printf(arena, "\nAn earlier reply was of no use: %s.\n", refused) : "");
    TmJson *body = tm_json_new(arena, TM_JSON_OBJECT);
    TmJson *messages = tm_json_add(arena, body, "messages", TM_JSON_ARRAY);
    if (asking->endpoint->api == TM_API_ANTHROPIC) {
        tm_json_add_string(arena, body, "system", system);
        tm_json_add_integer(arena, body, "max_tokens", ANTHROPIC_MAX_TOKENS);
    } else {
        add_message(arena, messages, "system", system);
        add_response_format(arena, body, chat);
    }
    add_message(arena, messages, "user", chat->text);
    return body;
}

static void count_tokens(TmModelUsage *sum, const TmJson *usage, const TmEndpoint *endpoint) {
    gboolean anthropic = endpoint->api == TM_API_ANTHROPIC;
    gint64 input = tm_json_integer(usage, anthropic ? "input_tokens" : "prompt_tokens");
    gint64 output = tm_json_integer(usage, anthropic ? "output_tokens" : "completion_tokens");
    gint64 cached = tm_json_integer(usage, anthropic ? "cache_read_input_tokens"
                                                     : "prompt_tokens_details.cached_tokens");
    if (anthropic) { /* it counts the input in three parts */
        add_tokens(&input, cached);
        add_tokens(&input, tm_json_integer(usage, "cache_creation_input_tokens"));
    }
    add_tokens(&sum->input_tokens, input);
    add_tokens(&sum->output_tokens, output);
    sum->cost_usd += tm_cost_at(endpoint->price, input, cached, output);
}

/* A string, or blocks of which only the text counts: the model's thinking is never read. */
static TmText words_of(const TmJson *content, TmArena *arena) {
    if (tm_json_is(content, TM_JSON_STRING)) return content->as.string;
    g_autoptr(GString) words = g_string_new(NULL);
    TM_JSON_EACH (block, content)
        if (tm_json_equals(block, "type", "text") && tm_json_string(block, "text"))
            g_string_append(words, tm_json_string(block, "text"));
    return tm_text(tm_arena_strdup(arena, words->str));
}

static gboolean read_answer(void *data, const TmJson *reply, GError **error) {
    static const char *const cut[] = {"length", "max_tokens", "model_context_window_exceeded",
                                      NULL};
    static const char *const refused[] = {"content_filter", "refusal", NULL};
    const Asking *asking = data;
    gboolean anthropic = asking->endpoint->api == TM_API_ANTHROPIC;
    count_tokens(asking->usage, tm_json_member(reply, "usage"), asking->endpoint);
    const char *ending =
        tm_json_string(reply, anthropic ? "stop_reason" : "choices.0.finish_reason");
    if (ending && g_strv_contains(cut, ending))
        return tm_fail(error, TM_ERROR_CUT_SHORT, "the reply was cut at the limit of tokens");
    if ((ending && g_strv_contains(refused, ending)) ||
        tm_json_text(reply, "choices.0.message.refusal").length)
        return tm_fail(error, TM_ERROR_PARSE, "the model refused to answer");
    TmText words = words_of(tm_json_get(reply, anthropic ? "content" : "choices.0.message.content"),
                            asking->arena);
    if (!tm_text_trim(words).length)
        return tm_fail(error, TM_ERROR_PARSE, "the reply holds no text where the %s API has it",
                       anthropic ? "Anthropic" : "OpenAI");
    return asking->chat->accept(asking->chat->data, words, error);
}

gboolean tm_chat(const TmEndpoint *endpoint, const TmChat *chat, TmArena *arena, GCancellable *stop,
                 TmModelUsage *usage, GError **error) {
    Asking asking = {endpoint, chat, arena, usage};
    return tm_request(endpoint, &(TmExchange){write_question, read_answer, &asking}, arena, stop,
                      error);
}
