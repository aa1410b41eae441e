/* What one span says, by the GenAI conventions, OpenInference, or their common forerunners. */
#include "ingest/readers/otel.h"

typedef struct {
    const TmRawSpan *raw;
    TmArena *arena, *scratch;
    TmOtelStep **end; /* where the next step goes */
} Builder;

#define ATTRIBUTE(attributes, ...) attribute(attributes, (const char *const[]){__VA_ARGS__, NULL})

static const TmJson *attribute(const TmJson *attributes, const char *const *names) {
    const TmJson *found = NULL;
    while (*names && !found) found = tm_json_member(attributes, *names++);
    return found;
}

static const char *kept(const Builder *builder, const TmJson *value) {
    const char *text = tm_json_as_string(builder->scratch, value, NULL);
    return text && *text ? tm_arena_strdup(builder->arena, text) : NULL;
}

static TmOtelSpanKind kind_of(const TmJson *attributes) {
    static const struct {
        const char *word;
        TmOtelSpanKind kind;
    } kinds[] = {{"llm", TM_SPAN_MODEL},
                 {"chat", TM_SPAN_MODEL},
                 {"completion", TM_SPAN_MODEL},
                 {"text_completion", TM_SPAN_MODEL},
                 {"generate_content", TM_SPAN_MODEL},
                 {"tool", TM_SPAN_TOOL},
                 {"execute_tool", TM_SPAN_TOOL},
                 {"agent", TM_SPAN_AGENT},
                 {"invoke_agent", TM_SPAN_AGENT},
                 {"invoke_workflow", TM_SPAN_AGENT}};
    const char *word =
        tm_json_string(ATTRIBUTE(attributes, "openinference.span.kind", "gen_ai.operation.name",
                                 "traceloop.span.kind", "llm.request.type"),
                       NULL);
    for (gsize i = 0; word && i < G_N_ELEMENTS(kinds); i++)
        if (!g_ascii_strcasecmp(word, kinds[i].word)) return kinds[i].kind;
    if (word) return TM_SPAN_OTHER;
    if (tm_json_member(attributes, "gen_ai.tool.name")) return TM_SPAN_TOOL;
    return tm_json_member(attributes, "gen_ai.request.model") ? TM_SPAN_MODEL : TM_SPAN_OTHER;
}

static void add_step(Builder *builder, TmOtelStepKind kind, const TmJson *id, const TmJson *tool,
                     const char *text) {
    if (kind <= TM_STEP_SAID && (!text || !*text)) return;
    TmOtelStep *step = tm_arena_alloc(builder->arena, sizeof *step);
    *step = (TmOtelStep){kind, kept(builder, id), kept(builder, tool),
                         tm_arena_strdup(builder->arena, text), NULL};
    *builder->end = step;
    builder->end = &step->next;
}

static void add_call(Builder *builder, const TmJson *call) {
    const TmJson *arguments = tm_json_any(call, "function.arguments", "arguments", "args", "input");
    add_step(builder, TM_STEP_CALL, tm_json_any(call, "id", "toolUseId"),
             tm_json_any(call, "function.name", "name"),
             tm_json_as_string(builder->scratch, arguments, NULL));
}

static void add_result(Builder *builder, const TmJson *answer, const TmJson *content) {
    const char *text = tm_chat_text(builder->scratch, content).data;
    add_step(builder, TM_STEP_RESULT,
             tm_json_any(answer, "tool_call_id", "tool_use_id", "toolUseId", "id"),
             tm_json_get(answer, "name"),
             text ? text : tm_json_as_string(builder->scratch, content, NULL));
}

static void add_part(Builder *builder, const TmJson *part, TmOtelStepKind text_kind) {
    const TmJson *call = tm_json_any(part, "function_call", "toolUse");
    const TmJson *answer = tm_json_any(part, "function_response", "toolResult");
    if (tm_json_equals(part, "type", "tool_call") || tm_json_equals(part, "type", "tool_use"))
        call = part;
    if (tm_json_equals(part, "type", "tool_call_response") ||
        tm_json_equals(part, "type", "tool_result"))
        answer = part;

    const TmJson *text = tm_json_equals(part, "type", "text") ? tm_json_get(part, "content") : NULL;
    if (!text) text = tm_json_get(part, "message_content");
    if (call)
        add_call(builder, call);
    else if (answer)
        add_result(builder, answer, tm_json_any(answer, "response", "result", "content"));
    else
        add_step(builder, text_kind, NULL, NULL,
                 tm_chat_text(builder->scratch, text ? text : part).data);
}

static const TmJson *unwrapped(const TmJson *message) {
    const TmJson *inner = tm_json_member(message, "message");
    return inner ? inner : message;
}

static void add_message(Builder *builder, const TmJson *message, TmOtelStepKind text_kind) {
    const TmJson *content = tm_json_any(message, "parts", "contents", "content");
    if (tm_json_equals(message, "role", "system") || tm_json_equals(message, "role", "developer"))
        return;
    if (tm_json_equals(message, "role", "tool") && !tm_json_get(message, "parts") &&
        !tm_json_get(content, "0.toolResult")) {
        add_result(builder, message, content);
        return;
    }
    if (tm_json_is(message, TM_JSON_STRING)) content = message;
    /* Flattened attributes hold a list of parts as its JSON. */
    TmText text = tm_json_text(content, NULL);
    const TmJson *parts = tm_text_starts(text, "[{") ? tm_json_read(builder->scratch, text) : NULL;
    if (tm_json_get(parts, "0.type")) content = parts;
    if (tm_json_is(content, TM_JSON_STRING)) add_part(builder, content, text_kind);
    TM_JSON_EACH (part, content) add_part(builder, part, text_kind);
    TM_JSON_EACH (call, tm_json_get(message, "tool_calls")) {
        const TmJson *inner = tm_json_member(call, "tool_call");
        add_call(builder, inner ? inner : call);
    }
}

/* Each call repeats the conversation so far. New is what follows the model's last answer. */
static void add_conversation(Builder *builder) {
    const TmJson *input = tm_span_messages(builder->raw, FALSE, builder->scratch);
    const TmJson *first_new = tm_json_first(input);
    TM_JSON_EACH (message, input)
        if (tm_json_equals(unwrapped(message), "role", "assistant") ||
            tm_json_equals(message, "role", "model"))
            first_new = message->next;
    for (const TmJson *message = first_new; message; message = message->next)
        add_message(builder, unwrapped(message), TM_STEP_ASKED);
    TM_JSON_EACH (message, tm_span_messages(builder->raw, TRUE, builder->scratch))
        add_message(builder, unwrapped(message), TM_STEP_SAID);
}

/* The GenAI conventions take cached tokens into the input. Some instrumentations pass on
 * Anthropic's count, which does not; that shows where it is the smaller. */
static void read_usage(TmOtelSpan *span, const TmJson *attributes) {
    const TmJson *input = ATTRIBUTE(attributes, "gen_ai.usage.input_tokens",
                                    "gen_ai.usage.prompt_tokens", "llm.token_count.prompt");
    const TmJson *output =
        ATTRIBUTE(attributes, "gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens",
                  "llm.token_count.completion");
    const TmJson *read = ATTRIBUTE(attributes, "gen_ai.usage.cache_read.input_tokens",
                                   "gen_ai.usage.cache_read_input_tokens",
                                   "llm.token_count.prompt_details.cache_read");
    const TmJson *written = ATTRIBUTE(attributes, "gen_ai.usage.cache_creation.input_tokens",
                                      "gen_ai.usage.cache_write.input_tokens",
                                      "gen_ai.usage.cache_creation_input_tokens",
                                      "llm.token_count.prompt_details.cache_write");
    span->input_tokens = tm_json_real(input, NULL);
    span->output_tokens = tm_json_real(output, NULL);
    span->cached_tokens = tm_json_real(read, NULL);
    span->cost_usd =
        tm_json_real(ATTRIBUTE(attributes, "llm.cost.total", "gen_ai.usage.cost"), NULL);
    double cache = fmax(span->cached_tokens, 0) + fmax(tm_json_real(written, NULL), 0);
    if (cache > span->input_tokens) span->input_tokens += cache;
}

static const TmJson *event_attributes(const TmRawSpan *raw, const char *name) {
    TM_JSON_EACH (event, raw->events)
        if (tm_json_equals(event, "name", name)) return tm_json_member(event, "attributes");
    return NULL;
}

static const char *error_of(const Builder *builder) {
    const TmRawSpan *raw = builder->raw;
    const TmJson *type = tm_json_member(raw->attributes, "error.type");
    if (!raw->failed && !type) return NULL;
    if (raw->status_message && *raw->status_message)
        return tm_arena_strdup(builder->arena, raw->status_message);
    const TmJson *exception = event_attributes(raw, "exception");
    const TmJson *cause = ATTRIBUTE(exception, "exception.message", "exception.type");
    const char *text = kept(builder, cause ? cause : type);
    return text ? text : "the span ended in an error";
}

/* An MCP tool answers {content, isError}. */
static void add_tool_result(Builder *builder, TmOtelSpan *span, const TmJson *output) {
    TmText text = tm_json_text(output, NULL);
    const TmJson *answer =
        tm_text_starts(text, "{\"content\"") || tm_text_starts(text, "{\"isError\"")
            ? tm_json_read(builder->scratch, text)
            : output;
    const char *content = tm_chat_text(builder->scratch, tm_json_get(answer, "content")).data;
    if (tm_json_true(answer, "isError") && !span->error) span->error = "";
    add_step(builder, TM_STEP_RESULT, NULL, NULL,
             content ? content : tm_json_as_string(builder->scratch, output, NULL));
}

static void read_tool(Builder *builder, TmOtelSpan *span) {
    const TmRawSpan *raw = builder->raw;
    const TmJson *attributes = raw->attributes;
    span->name = kept(
        builder, ATTRIBUTE(attributes, "gen_ai.tool.name", "tool.name", "traceloop.entity.name"));
    if (!span->name) span->name = tm_arena_strdup(builder->arena, raw->name);
    /* Google's ADK adds a span for the calls that it ran side by side. */
    if (!g_strcmp0(span->name, "(merged tools)")) span->kind = TM_SPAN_OTHER;
    span->exit_code = tm_json_integer(tm_json_member(attributes, "process.exit.code"), NULL);
    const TmJson *input =
        ATTRIBUTE(attributes, "gen_ai.tool.call.arguments", "gcp.vertex.agent.tool_call_args",
                  "input.value", "traceloop.entity.input", "tool_arguments");
    const TmJson *output =
        ATTRIBUTE(attributes, "gen_ai.tool.call.result", "gcp.vertex.agent.tool_response",
                  "output.value", "traceloop.entity.output", "tool_response");
    if (!input) input = tm_json_get(event_attributes(raw, "gen_ai.tool.message"), "content");
    if (!output) output = tm_json_get(event_attributes(raw, "gen_ai.choice"), "message");
    add_step(builder, TM_STEP_CALL,
             ATTRIBUTE(attributes, "gen_ai.tool.call.id", "tool_call.id", "tool.id"), NULL,
             tm_json_as_string(builder->scratch, input, NULL));
    add_tool_result(builder, span, output);
}

static const char *label(const Builder *builder, const char *name) {
    const TmJson *own = tm_json_member(builder->raw->attributes, name);
    return kept(builder, own ? own : tm_json_member(builder->raw->resource, name));
}

static guint64 hash_of(const char *id) {
    return id && *id ? tm_hash(tm_text(id), 0) : 0;
}

TmOtelSpan *tm_span_new(const TmRawSpan *raw, TmArena *arena, TmArena *scratch) {
    const TmJson *attributes = raw->attributes;
    TmOtelSpan *span = tm_arena_alloc(arena, sizeof *span);
    Builder builder = {raw, arena, scratch, &span->steps};
    *span = (TmOtelSpan){.kind = kind_of(attributes),
                         .id = hash_of(raw->id),
                         .parent_id = hash_of(raw->parent_id),
                         .scope = hash_of(raw->scope),
                         .start_us = raw->start_us,
                         .end_us = MAX(raw->start_us, raw->end_us),
                         .exit_code = TM_UNKNOWN,
                         .error = error_of(&builder),
                         .suite = label(&builder, "test.suite.name"),
                         .case_id = label(&builder, "test.case.name"),
                         .verdict = label(&builder, "test.case.result.status")};
    read_usage(span,
               span->kind == TM_SPAN_MODEL || span->kind == TM_SPAN_AGENT ? attributes : NULL);
    if (span->kind == TM_SPAN_OTHER) return span;
    span->service = label(&builder, "service.name");
    span->version = label(&builder, "gen_ai.agent.version");
    if (!span->version) span->version = label(&builder, "service.version");
    if (span->kind == TM_SPAN_TOOL) {
        read_tool(&builder, span);
        return span;
    }
    span->name = kept(&builder, span->kind == TM_SPAN_AGENT
                                    ? ATTRIBUTE(attributes, "gen_ai.agent.name", "agent.name")
                                    : ATTRIBUTE(attributes, "gen_ai.request.model",
                                                "llm.model_name", "gen_ai.response.model"));
    add_conversation(&builder);
    return span;
}
