#include "ingest/readers/benchmark.h"

const char *tm_benchmark_place_run(TmReader *reader, const char *own) {
    tm_set_string(reader, reader->started, "case_id", own);
    tm_emit_origin_of_single_run(reader);
    if (!reader->entry->absolute) return own;
    const char *file = tm_entry_stem(reader->entry, 0, reader->arena);
    const char *folder = tm_entry_stem(reader->entry, 1, reader->arena);
    tm_set_string(reader, reader->defaults, "case_id", file);
    if (g_str_equal(folder, file) || !g_strcmp0(folder, own)) tm_emit_origin(reader, 2);
    return own ? own : file;
}

static TmJson *group_in(TmReader *reader, TmJson *labels, const char *name) {
    TmJson *group = (TmJson *)tm_json_member(labels, name);
    return group ? group : tm_json_add(reader->arena, labels, name, TM_JSON_OBJECT);
}

void tm_benchmark_budget(TmReader *reader, const char *name, const TmJson *limit) {
    if (tm_json_real(limit, NULL) > 0)
        tm_set(reader, group_in(reader, reader->started, "budget"), name, limit);
}

void tm_benchmark_setup(TmReader *reader, TmJson *labels, const char *name, const char *value) {
    if (value && *value) tm_set_string(reader, group_in(reader, labels, "setup"), name, value);
}

/* The agent's own limit that a tool's exit status, exception type or message names, or NULL. */
static const char *limit_in(const char *status) {
    /* A time-out of the environment, the model's service or the verifier is not among them. */
    static const struct {
        const char *sign, *limit;
    } limits[] = {
        {"AgentTimeout", "time"},
        {"TimeExceeded", "time"},
        {"exit_total_execution_time", "time"},
        {"exit_command_timeout", "time"},
        {"LimitsExceeded", "steps"},
        {"max_steps", "steps"},
        {"MaxIterations", "steps"},
        {"maximum iteration", "steps"},
        {"stuck in a loop", "steps"},
        {"exit_cost", "cost"},
        {"MaxBudget", "cost"},
        {"maximum budget", "cost"},
        {"exit_context", "context"},
        {"context_window_exceeded", "context"},
        {"ContextWindowExceed", "context"},
        {"ContextLengthExceeded", "context"},
        {"OutputLengthExceeded", "context"},
        {"OutputTokenExceeded", "context"},
        {"exit_format", "errors"},
        {"FormatError", "errors"},
        {"too_many_errors", "errors"},
    };
    for (gsize i = 0; status && i < G_N_ELEMENTS(limits); i++)
        if (strstr(status, limits[i].sign)) return limits[i].limit;
    return NULL;
}

void tm_benchmark_broke_off(TmReader *reader, const char *status, const char *detail) {
    gboolean both = status && detail && *detail && !g_str_equal(status, detail);
    tm_set_string(reader, reader->finished, "limit", limit_in(status));
    tm_set_string(reader, reader->finished, "error",
                  both     ? tm_arena_printf(reader->arena, "%s: %s", status, detail)
                  : status ? status
                           : detail);
}

void tm_benchmark_add_if_counted(TmReader *reader, const char *field, const TmJson *amount) {
    if (tm_json_real(amount, NULL) > 0) tm_add_total(reader, field, tm_json_real(amount, NULL));
}

void tm_benchmark_emit_command(TmReader *reader, gint64 time_ms, const char *call_id,
                               const char *tool, TmText command) {
    TmJson *input = tm_json_new(reader->arena, TM_JSON_OBJECT);
    command = tm_text_trim(command);
    if (command.length)
        tm_json_add_string(reader->arena, input, "command",
                           tm_arena_copy(reader->arena, command.data, command.length));
    tm_emit_call(reader, time_ms, call_id, tool, input);
}
