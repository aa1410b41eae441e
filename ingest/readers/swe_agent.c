/* SWE-agent's .traj files. `trajectory` has the steps as command lines; `history` tells them again
 * as messages, with the arguments of calls where the model made them as such. */
#include "ingest/readers/benchmark.h"

static gboolean recognises(const TmProbe *probe) {
    const TmJson *run = probe->first, *step = tm_json_get(run, "trajectory.0");
    return (tm_json_string(step, "action") && tm_json_has(step, "observation") &&
            (tm_json_has(step, "response") || strstr(probe->entry->name, ".traj"))) ||
           (tm_json_has(tm_json_get(run, "history.0"), "role") &&
            tm_json_has(tm_json_get(run, "history.0"), "agent")) ||
           (tm_json_is(tm_json_get(run, "trajectory"), TM_JSON_ARRAY) &&
            tm_json_has(run, "history") && tm_json_has(run, "info"));
}

static const TmJson *next_with_role(const TmJson *message, const char *role) {
    while (message && (tm_json_true(message, "is_demo") || !tm_json_equals(message, "role", role)))
        message = message->next;
    return message;
}

/* The commands of SWE-agent's own bundles; any other line goes to the shell. */
static const char *tool_of(TmText action) {
    static const char *const commands[] = {
        "open",      "goto",         "scroll_up",          "scroll_down", "create",
        "edit",      "insert",       "search_dir",         "search_file", "find_file",
        "submit",    "filemap",      "str_replace_editor", "set_cursors", "exit_forfeit",
        "exit_cost", "exit_context", "exit_format",        "exit_error",  "exit_api"};
    action = tm_text_trim(action);
    TmText word = tm_text_before(tm_text_before(action, "\n"), " ");
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        if (tm_text_is(word, commands[i])) return commands[i];
    return action.length ? "bash" : NULL;
}

/* `step` is an entry of the trajectory, or a reply where there is only a history. */
static void emit_step(TmReader *reader, const TmJson *step, const TmJson *reply,
                      const TmJson *observation, guint number) {
    TmText action = tm_json_text(step, "action");
    const TmJson *function = tm_json_get(reply, "tool_calls.0.function");
    TmToolResult result = TM_TOOL_RESULT;
    result.call_id = tm_arena_printf(reader->arena, "%u", number);
    result.tool = function ? tm_json_string(function, "name") : tool_of(action);
    tm_chat_emit_text(reader, TM_UNKNOWN, "assistant", tm_json_get(step, "thought"));
    if (function)
        tm_emit_call(reader, TM_UNKNOWN, result.call_id, result.tool,
                     tm_json_get(function, "arguments"));
    else
        tm_benchmark_emit_command(reader, TM_UNKNOWN, result.call_id, result.tool, action);
    if (!observation) return;
    double seconds = tm_json_real(step, "execution_time");
    if (seconds > 0 && seconds < G_MAXINT32) result.duration_ms = llround(seconds * 1000);
    result.output = tm_chat_text(reader->arena, observation);
    tm_emit_result(reader, &result);
}

static void emit_steps(TmReader *reader, const TmJson *steps, const TmJson *history) {
    const TmJson *reply = next_with_role(tm_json_first(history), "assistant");
    guint number = 0;
    TM_JSON_EACH (step, steps) {
        /* A reply that was rejected and asked for again is not in the history. */
        gboolean is_its_reply =
            reply && !g_strcmp0(tm_json_string(reply, "action"), tm_json_string(step, "action"));
        emit_step(reader, step, is_its_reply ? reply : NULL, tm_json_get(step, "observation"),
                  ++number);
        if (is_its_reply) reply = next_with_role(reply->next, "assistant");
    }
    for (; !steps && reply; reply = next_with_role(reply->next, "assistant"))
        emit_step(reader, reply, reply, tm_json_get(reply->next, "content"), ++number);
}

/* The file is saved after every step, and an execution time is as good as an id. */
static void identify(TmReader *reader, const TmJson *run, const char *case_id) {
    TM_JSON_EACH (step, tm_json_get(run, "trajectory")) {
        if (!(tm_json_real(step, "execution_time") > 0)) continue;
        tm_emit_id_from(reader, tm_json_get(step, "action"));
        tm_emit_id_from(reader, tm_json_get(step, "response"));
        tm_emit_id_from(reader, tm_json_get(step, "execution_time"));
        return;
    }
    /* Two cases that broke off at once can have the same content. */
    if (!tm_json_any(run, "trajectory.1", "history.1")) tm_emit_id(reader, case_id);
    tm_emit_id_from(reader, run);
}

static void set_labels(TmReader *reader, const TmJson *run, const TmJson *config) {
    TmJson *started = reader->started;
    const TmJson *model = tm_json_get(config, "agent.model");
    tm_set_string(reader, started, "suite", TM_SWE_BENCH_SUITE);
    tm_set_string(reader, started, "harness", "swe-agent");
    tm_set(reader, started, "harness_version", tm_json_get(run, "info.swe_agent_version"));
    tm_set(reader, started, "model", tm_json_get(model, "name"));
    tm_set(reader, started, "task", tm_json_get(config, "problem_statement.text"));
    tm_benchmark_budget(reader, "cost_usd", tm_json_get(model, "per_instance_cost_limit"));
    tm_benchmark_budget(reader, "steps", tm_json_get(model, "per_instance_call_limit"));
    /* Before version 1 a job's folder is <model>__<data>__<config>__t-<temperature>__... */
    TmText job = tm_text(tm_entry_stem(reader->entry, 1, reader->arena));
    if (!config && tm_text_after(job, "__t-").data)
        tm_set_string(reader, reader->defaults, "model",
                      tm_arena_copy(reader->arena, job.data, tm_text_before(job, "__").length));
}

static void set_ending(TmReader *reader, const TmJson *info, const TmJson *last_step) {
    static const char *const own_choices[] = {"submitted",
                                              "skipped",
                                              "exit_forfeit",
                                              "exit_command",
                                              "submitted (exit_forfeit)",
                                              "submitted (exit_command)",
                                              NULL};
    const char *status = tm_json_string(info, "exit_status");
    const TmJson *stats = tm_json_get(info, "model_stats");
    if (!status) return;
    tm_set_string(reader, reader->finished, "exit_status", status);
    tm_set(reader, reader->finished, "diff", tm_json_get(info, "submission"));
    tm_benchmark_add_if_counted(reader, "input_tokens", tm_json_get(stats, "tokens_sent"));
    tm_benchmark_add_if_counted(reader, "output_tokens", tm_json_get(stats, "tokens_received"));
    tm_benchmark_add_if_counted(reader, "cost_usd", tm_json_get(stats, "instance_cost"));
    if (g_strv_contains(own_choices, status)) return;
    TmText last_words = tm_json_text(last_step, "thought");
    tm_benchmark_broke_off(reader, status,
                           tm_text_starts(last_words, "Exit") ? last_words.data : NULL);
}

static void read_run(TmReader *reader, const TmJson *run) {
    const TmJson *steps = tm_json_get(run, "trajectory"), *history = tm_json_get(run, "history");
    if (!tm_json_is(steps ? steps : history, TM_JSON_ARRAY)) {
        tm_reader_problem(reader, TM_PROBLEM_LOSS, "there is no array `trajectory` or `history`");
        return;
    }
    const TmJson *config = tm_json_get(run, "replay_config");
    if (tm_json_is(config, TM_JSON_STRING)) config = tm_json_read(reader->arena, config->as.string);
    identify(reader, run,
             tm_benchmark_place_run(reader, tm_json_string(config, "problem_statement.id")));
    set_labels(reader, run, config);
    const TmJson *prompt = tm_json_get(next_with_role(tm_json_first(history), "user"), "content");
    if (!tm_json_has(reader->started, "task"))
        tm_set_string(reader, reader->started, "task", tm_chat_text(reader->arena, prompt).data);
    tm_chat_emit_text(reader, TM_UNKNOWN, "user", prompt);
    emit_steps(reader, steps, history);
    set_ending(reader, tm_json_get(run, "info"), tm_json_last(steps));
    tm_emit_end(reader);
}

static gboolean read_runs(TmReader *reader, G_GNUC_UNUSED GError **error) {
    for (const TmJson *run; (run = tm_reader_next(reader));) read_run(reader, run);
    return TRUE;
}

const TmFormat tm_format_swe_agent = {.name = "swe-agent",
                                      .summary = "SWE-agent's .traj files",
                                      .recognises = recognises,
                                      .read = read_runs};
