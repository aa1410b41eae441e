/* tau2-bench's simulations: in its results file, in a submitter's wrapper, in a bare array, or one
 * a file under simulations/. The simulated user can call tools too; those are not the agent's. */
#include "base/time.h"
#include "ingest/readers/look_ahead.h"
#include "ingest/readers/tau2_ticks.h"
#include "ingest/readers/tau_actions.h"

enum { OPENING_BYTES = 4 << 10 };

typedef struct {
    const TmJson *results; /* what stands around the simulations, or NULL */
    GHashTable *tasks;     /* by id */
    guint origin_level;
} Job;

static gboolean is_simulation(const TmJson *json) {
    return tm_json_has(json, "task_id") && tm_json_has(json, "termination_reason") &&
           (tm_json_has(json, "reward_info") || tm_json_has(json, "agent_cost"));
}

static gboolean recognises(const TmProbe *probe) {
    const TmJson *first = probe->first;
    return is_simulation(first) || is_simulation(tm_json_get(first, "simulations.0")) ||
           tm_json_get(first, "info.user_info.implementation");
}

static const char *suite_of(TmArena *arena, const Job *job, const TmJson *simulation) {
    static const char *const titles[][2] = {
        {"# Airline", "airline"}, {"# Retail", "retail"}, {"# Telecom", "telecom"}};
    const char *domain = tm_json_string(
        tm_json_any(job->results, "info.environment_info.domain_name", "domain"), NULL);
    for (gsize i = 0; !domain && i < G_N_ELEMENTS(titles); i++)
        if (tm_text_after(tm_json_text(simulation, "policy"), titles[i][0]).data)
            domain = titles[i][1];
    return domain ? tm_arena_printf(arena, "tau2-bench/%s", domain) : NULL;
}

static void set_defaults(TmReader *reader) {
    static const char *const domains[] = {"airline", "retail", "telecom"};
    const char *name = tm_entry_stem(reader->entry, 0, reader->arena);
    tm_set_string(reader, reader->defaults, "harness", "tau2-bench");
    tm_set_string(reader, reader->defaults, "suite", "tau2-bench");
    for (gsize i = 0; i < G_N_ELEMENTS(domains); i++)
        if (strstr(name, domains[i]))
            tm_set_string(reader, reader->defaults, "suite",
                          tm_arena_printf(reader->arena, "tau2-bench/%s", domains[i]));
}

static void set_labels(TmReader *reader, const Job *job, const TmJson *simulation,
                       const char *case_id) {
    TmJson *started = reader->started;
    const TmJson *results = job->results, *task = g_hash_table_lookup(job->tasks, case_id);
    tm_set_string(reader, started, "suite", suite_of(reader->arena, job, simulation));
    tm_set_string(reader, started, "case_id", case_id);
    tm_set_integer(reader, started, "trial", tm_json_integer(simulation, "trial"));
    tm_set(reader, started, "harness",
           tm_json_any(results, "info.agent_info.implementation", "agent"));
    tm_set(reader, started, "model", tm_json_any(results, "info.agent_info.llm", "model"));
    tm_set(reader, started, "workflow_rev", tm_json_get(results, "info.git_commit"));
    tm_set(reader, started, "task",
           tm_json_any(task, "user_scenario.instructions.reason_for_call",
                       "user_scenario.instructions", "ticket"));
    tm_benchmark_budget(reader, "steps", tm_json_get(results, "info.max_steps"));
    tm_benchmark_budget(reader, "errors", tm_json_get(results, "info.max_errors"));
    tm_benchmark_setup(reader, started, "user_model",
                       tm_json_string(results, "info.user_info.llm"));
    set_defaults(reader);
    reader->started_ms = tm_json_time(simulation, "start_time");
    reader->finished_ms = tm_json_time(simulation, "end_time");
}

static void emit_users_turn(TmReader *reader, gint64 time_ms, const TmJson *message) {
    tm_chat_emit_text(reader, time_ms, "user", tm_json_get(message, "content"));
    TM_JSON_EACH (call, tm_json_get(message, "tool_calls")) {
        const char *tool = tm_json_string(call, "name");
        const char *arguments = tm_json_as_string(reader->arena, call, "arguments");
        if (tool)
            tm_emit_message(reader, time_ms, "user",
                            tm_text(tm_arena_printf(reader->arena, "[calls %s %s]", tool,
                                                    arguments ? arguments : "{}")));
    }
}

/* `turn` is the last message of the agent or the user, which results answer. */
static void emit_messages(TmReader *reader, const TmJson *messages, const TmJson *turn,
                          TmTauActions *actions) {
    TM_JSON_EACH (message, messages) {
        TmToolResult result = TM_TOOL_RESULT;
        result.time_ms = tm_json_time(message, "timestamp");
        if (tm_json_has(message, "tool_messages")) {
            emit_messages(reader, tm_json_get(message, "tool_messages"), turn, actions);
        } else if (tm_chat_result(reader, message, &result)) {
            tm_tau_note_result(actions, tm_json_get(turn, "tool_calls"), &result);
            if (tm_json_equals(turn, "role", "user"))
                tm_emit_message(reader, result.time_ms, TM_HARNESS_ROLE, result.output);
            else
                tm_emit_result(reader, &result);
        } else if (tm_json_equals(turn = message, "role", "user")) {
            emit_users_turn(reader, result.time_ms, message);
        } else {
            tm_chat_emit(reader, result.time_ms, message);
            tm_chat_add_usage(reader, tm_json_get(message, "usage"));
        }
    }
}

/* Every check is run, but only some parts count towards the reward. */
static gboolean counts(const TmJson *reward, const char *part) {
    TM_JSON_EACH (basis, tm_json_get(reward, "reward_basis"))
        if (tm_json_equals(basis, NULL, part)) return TRUE;
    return !tm_json_get(reward, "reward_basis");
}

static void append_unmet(GString *why, const TmJson *checks, const char *flag, const char *heading,
                         const char *subject) {
    TM_JSON_EACH (check, checks)
        if (!tm_json_true(check, flag) && tm_json_string(check, subject))
            g_string_append_printf(why, "%s %s\n", heading, tm_json_string(check, subject));
}

static void explain_rejection(const TmJson *reward, TmTauActions *actions, GString *why) {
    g_autoptr(GString) state = g_string_new(NULL);
    gboolean data_differ = counts(reward, "DB") && tm_json_get(reward, "db_check") &&
                           !tm_json_true(reward, "db_check.db_match");
    if (counts(reward, "ENV_ASSERTION"))
        append_unmet(state, tm_json_get(reward, "env_assertions"), "met", "Unmet condition",
                     "env_assertion.func_name");
    TM_JSON_EACH (check, tm_json_get(reward, "action_checks"))
        tm_tau_expect(actions, tm_json_string(check, "action.name"),
                      tm_json_get(check, "action.arguments"));
    if (data_differ || state->len) tm_tau_explain(actions, data_differ, why);
    if (data_differ && !why->len) g_string_append(why, "The database is not as it should be\n");
    if (counts(reward, "ACTION") && !why->len)
        append_unmet(why, tm_json_get(reward, "action_checks"), "action_match", "Missing call of",
                     "action.name");
    g_string_append(why, state->str);
    TM_JSON_EACH (check, tm_json_get(reward, "communicate_checks"))
        if (counts(reward, "COMMUNICATE") && !tm_json_true(check, "met"))
            tm_tau_explain_output(tm_json_string(check, "info"), why);
    if (counts(reward, "NL_ASSERTION"))
        append_unmet(why, tm_json_get(reward, "nl_assertions"), "met",
                     "Unmet expectation:", "nl_assertion");
}

static void emit_ending(TmReader *reader, const TmJson *simulation, TmTauActions *actions) {
    const TmJson *reward = tm_json_get(simulation, "reward_info");
    const char *reason = tm_json_string(simulation, "termination_reason");
    gboolean broke_off = reason && !g_str_has_suffix(reason, "_stop");
    tm_benchmark_add_if_counted(reader, "cost_usd", tm_json_get(simulation, "agent_cost"));
    tm_set_string(reader, reader->finished, "exit_status", reason);
    if (broke_off) tm_benchmark_broke_off(reader, reason, tm_json_string(simulation, "info.error"));
    if (!g_strcmp0(reason, "timeout")) tm_set_string(reader, reader->finished, "limit", "time");
    tm_emit_score(reader, tm_json_real(reward, "reward"));
    if (!tm_json_equals(reader->finished, "outcome", "fail")) return;
    g_autoptr(GString) why = g_string_new(NULL);
    if (broke_off) g_string_append_printf(why, "The conversation ended early by %s\n", reason);
    explain_rejection(reward, actions, why);
    if (why->len) tm_emit_check(reader, reader->finished_ms, "reward", FALSE, tm_text_in(why));
}

static void read_simulation(TmReader *reader, const Job *job, const TmJson *simulation) {
    const char *case_id = tm_json_as_string(reader->arena, simulation, "task_id");
    if (!case_id) {
        tm_reader_problem(reader, TM_PROBLEM_LOSS, "the simulation has no task_id");
        return;
    }
    const TmJson *id = tm_json_get(simulation, "id");
    tm_emit_id(reader, case_id);
    tm_emit_id_from(reader, id ? id : simulation);
    tm_emit_id_from(reader, tm_json_get(simulation, "start_time"));
    reader->head.rank = job->results != NULL; /* a bare simulation has fewer labels */
    tm_emit_origin(reader, job->origin_level);
    set_labels(reader, job, simulation, case_id);
    TmTauActions actions = {.arena = reader->arena};
    const TmJson *messages = tm_json_get(simulation, "messages");
    if (!tm_json_first(messages))
        messages = tm_tau2_messages_of_ticks(reader->arena, tm_json_get(simulation, "ticks"));
    emit_messages(reader, messages, NULL, &actions);
    emit_ending(reader, simulation, &actions);
    tm_emit_end(reader);
}

static gboolean opens_with_a_simulation(TmReader *reader) {
    TmText head = tm_text_trim(tm_input_peek(reader->records.input, OPENING_BYTES));
    if (tm_text_starts(head, "[")) return TRUE;
    const TmJson *first = tm_first_value(head, reader->file_arena, NULL);
    return !tm_json_has(first, "simulations") &&
           (tm_json_has(first, "termination_reason") || tm_json_has(first, "agent_cost"));
}

/* The settings of a job that keeps each simulation in a file, without its long list of tasks. */
static const TmJson *results_above(TmReader *reader) {
    g_autoptr(TmEntry) file = tm_entry_find(reader->entry, "../../results.json");
    g_autoptr(TmInput) input = file && !file->is_folder ? tm_input_open(file, NULL) : NULL;
    TmRecords records = {.input = input, .parser = reader->records.parser};
    return input ? tm_records_enter(&records, "tasks", reader->file_arena, NULL) : NULL;
}

static gboolean read_simulations(TmReader *reader, GError **error) {
    TmArena *arena = reader->file_arena;
    g_autoptr(GHashTable) tasks = g_hash_table_new(g_str_hash, g_str_equal);
    Job job = {.tasks = tasks,
               .origin_level = g_str_equal(tm_entry_stem(reader->entry, 0, arena), "results")};
    if (!opens_with_a_simulation(reader)) {
        job.results = tm_records_enter(&reader->records, "simulations", arena, error);
        if (!job.results) return FALSE;
        /* Tools that write the file again may put its members in another order. */
        const TmJson *whole = tm_json_has(job.results, "info") && tm_json_has(job.results, "tasks")
                                  ? NULL
                                  : tm_skim_document(reader, "simulations");
        if (whole) job.results = whole;
    } else if (g_str_equal(tm_entry_stem(reader->entry, 1, arena), "simulations")) {
        job.results = results_above(reader);
        job.origin_level = job.results ? 2 : 0;
    }
    TM_JSON_EACH (task, tm_json_get(job.results, "tasks")) {
        const char *id = tm_json_as_string(arena, task, "id");
        if (id) g_hash_table_insert(tasks, (char *)id, (TmJson *)task);
    }
    for (const TmJson *simulation; (simulation = tm_reader_next(reader));)
        read_simulation(reader, &job, simulation);
    return tm_records_leave(&reader->records, arena, error);
}

const TmFormat tm_format_tau2_bench = {.name = "tau2-bench",
                                       .summary = "tau2-bench's simulations",
                                       .recognises = recognises,
                                       .read = read_simulations};
