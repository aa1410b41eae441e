/* promptfoo's results, from `eval -o FILE.json`, `export`, or `-o FILE.jsonl` with a row a line.
 * A row is one test with one prompt and one provider. */
#include "base/time.h"
#include "ingest/readers/chat.h"
#include "ingest/readers/look_ahead.h"

enum { REASON_ERROR = 2, LONGEST_LABEL_BYTES = 60, HEAD_BYTES = 8 << 10 };

static gboolean is_row(const TmJson *record) {
    return tm_json_has(record, "promptIdx") &&
           (tm_json_has(record, "testIdx") || tm_json_has(record, "promptId"));
}

static gboolean recognises(const TmProbe *probe) {
    const TmJson *results = tm_json_get(probe->first, "results");
    if (is_row(probe->first)) return TRUE;
    if (probe->layout == TM_LAYOUT_ARRAY || !tm_json_any(results, "prompts", "results"))
        return FALSE;
    return tm_json_has(probe->first, "evalId") ||
           (tm_json_get(results, "version") &&
            tm_json_any(results, "prompts.0.raw", "results.0.prompt.raw"));
}

static const char *with_hash(TmArena *arena, const char *name, guint64 hash) {
    return tm_arena_printf(arena, "%s-%08x", name, (guint32)hash);
}

/* testIdx moves with --repeat and with every test added above, so a case is known by what it is. */
static const char *case_of(TmArena *arena, const TmJson *row) {
    const char *description =
        tm_json_string(tm_json_any(row, "testCase.description", "description"), NULL);
    guint64 hash = tm_json_hash(tm_json_any(row, "testCase.vars", "vars")) * 31 +
                   tm_json_hash(tm_json_get(row, "testCase.assert"));
    return with_hash(arena, description && *description ? description : "test", hash);
}

/* A prompt without a label has its whole template for one. */
static const char *variant_of(TmArena *arena, const TmJson *row) {
    TmText label = tm_json_text(tm_json_any(row, "prompt.label", "prompt.display"), NULL);
    if (label.length <= LONGEST_LABEL_BYTES && !tm_text_find(label, "\n")) return label.data;
    return with_hash(arena, "prompt", tm_hash(label, 0));
}

static void set_labels(TmReader *reader, const TmJson *row) {
    TmJson *started = reader->started;
    tm_set_string(reader, started, "case_id", case_of(reader->arena, row));
    tm_set_integer(reader, started, "trial", tm_json_integer(row, "repeatIndex"));
    tm_set_string(reader, started, "harness", variant_of(reader->arena, row));
    tm_set_string(reader, started, "model",
                  tm_json_string(tm_json_any(row, "provider.id", "provider"), NULL));
    tm_set_string(reader, started, "model", tm_json_string(row, "provider.label"));
    tm_set_string(reader, started, "category", tm_json_string(row, "testCase.metadata.category"));
    tm_set_string(reader, started, "difficulty",
                  tm_json_string(row, "testCase.metadata.difficulty"));
}

static void emit_prompt(TmReader *reader, const TmJson *raw) {
    TmText text = tm_text_trim(tm_json_text(raw, NULL));
    const TmJson *chat = tm_text_starts(text, "[") ? tm_json_read(reader->arena, text) : NULL;
    if (!tm_json_get(chat, "0.role")) {
        tm_set(reader, reader->started, "task", raw);
        tm_emit_message(reader, TM_UNKNOWN, "user", text);
        return;
    }
    /* Calls in a prompt are the test's own, not the model's. */
    TM_JSON_EACH (message, chat) {
        if (!tm_json_equals(message, "role", "user")) continue;
        TmText asked = tm_chat_text(reader->arena, tm_json_get(message, "content"));
        tm_set_string(reader, reader->started, "task", asked.data);
        tm_emit_message(reader, TM_UNKNOWN, "user", asked);
    }
}

/* Providers put a model's reasoning before its answer. Only Anthropic's marks where it ends;
 * elsewhere no more than the last paragraph is sure to be the answer. */
static TmText without_reasoning(TmText text) {
    if (!tm_text_starts(text, "Thinking: ") && !tm_text_starts(text, "Reasoning: ")) return text;
    const char *signature = g_strrstr(text.data, "\nSignature: ");
    const char *end = signature ? strchr(signature + 1, '\n') : g_strrstr(text.data, "\n\n");
    return end ? tm_text_trim(tm_text(end)) : tm_text(NULL);
}

static gboolean is_call(const TmJson *part) {
    return tm_json_get(part, "function.name") || tm_json_equals(part, "type", "tool_use") ||
           (tm_json_get(part, "name") && tm_json_string(part, "arguments"));
}

static void emit_output(TmReader *reader, const TmJson *output) {
    if (tm_json_get(output, "tool_calls")) {
        tm_chat_emit(reader, TM_UNKNOWN, output);
    } else if (is_call(output)) {
        tm_chat_emit_call(reader, TM_UNKNOWN, output);
    } else if (is_call(tm_json_last(output))) {
        TM_JSON_EACH (part, output)
            if (is_call(part)) tm_chat_emit_call(reader, TM_UNKNOWN, part);
    } else {
        TmText text = without_reasoning(tm_text(tm_json_as_string(reader->arena, output, NULL)));
        if (text.data) tm_chat_emit_text(reader, TM_UNKNOWN, "assistant", TM_JSON_OF_TEXT(text));
    }
}

/* Providers that run an agent list what it called. */
static void emit_agent_calls(TmReader *reader, const TmJson *calls) {
    TM_JSON_EACH (call, calls) {
        tm_chat_emit_call(reader, TM_UNKNOWN, call);
        const TmJson *output = tm_json_get(call, "output");
        TmToolResult result = TM_TOOL_RESULT;
        result.call_id = tm_json_string(call, "id");
        result.tool = tm_json_string(call, "name");
        result.output = tm_chat_text(reader->arena, output);
        result.is_error = tm_json_true(call, "is_error");
        if (output) tm_emit_result(reader, &result);
    }
}

/* An answer from promptfoo's own cache says nothing of tokens or time. */
static void add_usage(TmReader *reader, const TmJson *row) {
    const TmJson *usage = tm_json_get(row, "response.tokenUsage");
    tm_add_total(reader, "cost_usd", tm_json_real(row, "response.cost"));
    if (tm_json_true(row, "response.cached")) return;
    tm_add_total(reader, "duration_ms", tm_json_real(row, "latencyMs"));
    double input = tm_json_real(usage, "prompt"), output = tm_json_real(usage, "completion");
    if (!(input > 0) && !(output > 0)) return;
    tm_add_total(reader, "input_tokens", input);
    tm_add_total(reader, "output_tokens", output);
    tm_add_total(reader, "cached_tokens",
                 fmax(tm_json_real(usage, "completionDetails.cacheReadInputTokens"),
                      tm_json_real(usage, "cached")));
}

static void emit_checks(TmReader *reader, const TmJson *grading) {
    const TmJson *components = tm_json_get(grading, "componentResults");
    /* The members of a set of assertions are listed after it too. */
    TM_JSON_EACH (component, components) {
        if (tm_json_first(tm_json_get(component, "componentResults"))) continue;
        const TmJson *name = tm_json_any(component, "assertion.metric", "assertion.type");
        tm_emit_check(reader, TM_UNKNOWN, tm_json_string(name, NULL),
                      tm_json_true(component, "pass"), tm_json_text(component, "reason"));
    }
    if (grading && !tm_json_first(components) && !tm_json_true(grading, "pass"))
        tm_emit_check(reader, TM_UNKNOWN, tm_json_string(grading, "assertion.type"), FALSE,
                      tm_json_text(grading, "reason"));
}

/* `error` also holds the reason of a plain failure. */
static void emit_verdict(TmReader *reader, const TmJson *row) {
    const TmJson *grading = tm_json_get(row, "gradingResult");
    const char *error =
        tm_json_as_string(reader->arena, tm_json_any(row, "error", "response.error"), NULL);
    gint64 reason = tm_json_integer(row, "failureReason");
    gboolean passed = tm_json_true(row, "success");
    if (!passed && (reason == REASON_ERROR || (reason <= 0 && error && !grading))) {
        tm_set_string(reader, reader->finished, "error", error ? error : "the provider failed");
        tm_emit_outcome(reader, TM_OUTCOME_INVALID);
        return;
    }
    emit_checks(reader, grading);
    tm_set_real(reader, reader->finished, "score", tm_json_real(row, "score"));
    if (tm_json_first(tm_json_get(row, "namedScores")))
        tm_set(reader, reader->finished, "scores", tm_json_get(row, "namedScores"));
    tm_emit_outcome(reader, passed ? TM_OUTCOME_PASS : TM_OUTCOME_FAIL);
}

/* `document` is NULL for rows alone. What only it tells is a default, so that both forms of one
 * evaluation hold the same runs. */
static void emit_row(TmReader *reader, const TmJson *document, const TmJson *row, gint64 index) {
    if (!tm_json_is(tm_json_get(row, "success"), TM_JSON_BOOLEAN)) {
        tm_reader_problem(reader, TM_PROBLEM_LOSS, "a result has no `success` of true or false");
        return;
    }
    const TmJson *job = tm_json_any(document, "evalId", "results.timestamp");
    if (tm_json_string(row, "id")) {
        tm_emit_id(reader, tm_json_string(row, "id"));
    } else {
        tm_emit_id_from(reader, job);
        tm_emit_id_from(reader, row);
        if (!tm_json_has(row, "testIdx"))
            tm_emit_id_from(reader, &(TmJson){.type = TM_JSON_INTEGER, .as.integer = index});
    }
    tm_emit_origin(reader, 0);
    if (job) reader->head.origin.key = tm_json_hash(job);
    tm_set_string(reader, reader->defaults, "suite",
                  tm_json_string(document, "config.description"));
    tm_set_integer(reader, reader->defaults, "date_ms",
                   tm_json_time(document, "results.timestamp"));
    set_labels(reader, row);
    emit_prompt(reader, tm_json_get(row, "prompt.raw"));
    emit_agent_calls(reader, tm_json_get(row, "response.metadata.toolCalls"));
    emit_output(reader, tm_json_get(row, "response.output"));
    add_usage(reader, row);
    emit_verdict(reader, row);
    tm_emit_end(reader);
}

static gboolean opens_with_a_document(TmReader *reader) {
    const TmJson *first =
        tm_first_value(tm_input_peek(reader->records.input, HEAD_BYTES), reader->file_arena, NULL);
    return !is_row(first) &&
           (tm_json_has(first, "evalId") || tm_json_any(first, "results", "config"));
}

static gboolean read_results(TmReader *reader, GError **error) {
    const TmJson *document = NULL;
    if (opens_with_a_document(reader)) {
        /* The suite's name comes after the rows. */
        const TmJson *whole = tm_skim_document(reader, "results.results");
        document = tm_records_enter(&reader->records, "results.results", reader->file_arena, error);
        if (!document) return FALSE;
        if (whole) document = whole;
    }
    if (reader->options->scorer || reader->options->pass_at != 1)
        tm_reader_problem(reader, TM_PROBLEM_NOTE,
                          "promptfoo's own verdicts are used; --scorer and --pass-at do not apply");
    gint64 index = 0;
    for (const TmJson *row; (row = tm_reader_next(reader));)
        emit_row(reader, document, row, index++);
    return tm_records_leave(&reader->records, reader->file_arena, error);
}

const TmFormat tm_format_promptfoo = {.name = "promptfoo",
                                      .summary = "promptfoo's results, as JSON or JSON Lines",
                                      .recognises = recognises,
                                      .read = read_results};
