#include "base/regex.h"
#include "runner/adapter.h"
#include "runner/turn.h"

#include <sysexits.h>

enum { MAX_LINE_BYTES = 32 << 20, MAX_OUTPUT_BYTES = 1 << 30 };

void tm_agent_begin(TmAgent *agent) {
    agent->input_tokens = agent->cached_tokens = agent->output_tokens = TM_UNKNOWN;
    agent->cost_usd = NAN;
}

/* Drops the rest of a line that has grown too long. Returns how many bytes are left at `bytes`. */
static gsize bound_line(TmTurn *turn, char *bytes, gsize count) {
    const char *first = memchr(bytes, '\n', count);
    if (turn->line_bytes > MAX_LINE_BYTES) {
        if (!first) return 0;
        count -= first - bytes;
        memmove(bytes, first, count);
    }
    const char *last = memrchr(bytes, '\n', count);
    turn->line_bytes = last ? (gsize)(bytes + count - last - 1) : turn->line_bytes + count;
    return count;
}

static gssize read_output(TmSource *source, char *to, gsize room, GError **error G_GNUC_UNUSED) {
    TmTurn *turn = (TmTurn *)source;
    for (gsize count; (count = tm_process_read(turn->process, to, room));) {
        if ((source->raw_bytes += (gint64)count) > MAX_OUTPUT_BYTES) tm_turn_stop(turn, "output");
        if ((count = bound_line(turn, to, count))) return (gssize)count;
    }
    return 0;
}

static void keep_source(TmSource *source G_GNUC_UNUSED) {}

/* A request that the service rightly rejects, such as one for an unknown model, is no outage. */
static gboolean shows_an_outage(const char *failure) {
    static TmRegex *signs;
    if (g_once_init_enter(&signs))
        g_once_init_leave(
            &signs,
            tm_regex_builtin("(?i)\\b(?:40[1238]|429|5\\d\\d)\\b|rate.?limit|overloaded|quota|"
                             "high demand|credit balance|api.?key|authenticat|not logged in|"
                             "unavailable|server.?error|connect|ECONN|ENOTFOUND|EAI_AGAIN|"
                             "fetch failed|timed? ?out|error sending request"));
    return failure && tm_regex_matches(signs, tm_text(failure));
}

static void conclude(TmAgent *agent, TmAgentState state, const char *error) {
    agent->state = state;
    agent->error = tm_arena_strdup(agent->journal->arena, error);
}

static void conclude_limited(TmAgent *agent, const char *limit) {
    TmArena *arena = agent->journal->arena;
    agent->state = TM_AGENT_LIMITED;
    agent->limit = tm_arena_strdup(arena, limit);
    if (g_str_equal(limit, "time"))
        agent->error = tm_arena_printf(arena, "the agent timed out after %g s",
                                       (double)agent->item->timeout_ms / 1000);
    else if (g_str_equal(limit, "steps"))
        agent->error = tm_arena_printf(arena, "the agent passed its limit of %d iterations",
                                       (int)agent->item->max_iterations);
    else
        agent->error = tm_arena_printf(arena, "the agent passed its limit of %s", limit);
}

/* Whether a built-in agent never once heard from its model, though it kept trying. */
static gboolean never_reached_its_model(const TmTurn *turn) {
    return !turn->agent->iterations && shows_an_outage(turn->failure);
}

static void conclude_by_status(TmAgent *agent, const TmTurn *turn) {
    const TmProcess *process = turn->process;
    g_autoptr(GError) error = NULL;
    gboolean started =
        tm_sandbox_check_started(agent->sandbox, *agent->harness->command, process, &error);
    if (started) tm_process_check(process, "the agent", &error);
    const char *cause = turn->failure ? turn->failure : error ? error->message : NULL;
    if (!started || process->ending == TM_STOPPED || process->status == EX_TEMPFAIL)
        conclude(agent, TM_AGENT_OUTAGE, cause);
    else
        conclude(agent, cause ? TM_AGENT_CRASHED : TM_AGENT_ANSWERED, cause);
}

static void conclude_turn(TmAgent *agent, const TmTurn *turn) {
    if (turn->limit)
        conclude_limited(agent, turn->limit);
    else if (turn->process->ending == TM_TIMED_OUT && !never_reached_its_model(turn))
        conclude_limited(agent, "time");
    else if (shows_an_outage(turn->failure))
        conclude(agent, TM_AGENT_OUTAGE, turn->failure);
    else
        conclude_by_status(agent, turn);
}

static void set_number(TmSandbox *sandbox, const char *name, gint64 number) {
    g_autofree char *text = g_strdup_printf("%" G_GINT64_FORMAT, number);
    tm_sandbox_set(sandbox, name, text);
}

static TmProcess *start_program(TmAgent *agent, const char *message, GError **error) {
    const TmItem *item = agent->item;
    const TmHarness *harness = agent->harness;
    set_number(agent->sandbox, "TRACEMINE_TURN", agent->turns);
    set_number(agent->sandbox, "TRACEMINE_MAX_ITERATIONS",
               item->max_iterations ? item->max_iterations : G_MAXINT32);
    if (harness->model) tm_sandbox_set(agent->sandbox, "TRACEMINE_MODEL", harness->model);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, harness->command);
    TmAgentStart start = {harness, agent->sandbox, agent->turns,
                          item->max_iterations ? item->max_iterations - agent->iterations : 0};
    if (harness->adapter && !harness->adapter->configure(&start, words, error)) return NULL;
    g_auto(GStrv) argv = g_strv_builder_end(words);
    return tm_sandbox_start(agent->sandbox,
                            &(TmLaunch){.argv = (const char **)argv,
                                        .input = tm_text(message),
                                        .timeout_ms = MAX(item->timeout_ms - agent->duration_ms, 1),
                                        .errors_apart = TRUE});
}

static void record_aftermath(TmAgent *agent, const TmProcess *process) {
    TmArena *arena = agent->journal->arena;
    g_auto(GStrv) refused = tm_sandbox_take_refused(agent->sandbox);
    for (char **host = refused; *host; host++) {
        TmJson *payload = tm_json_new(arena, TM_JSON_OBJECT);
        tm_json_add_string(arena, payload, "host", tm_journal_text(agent->journal, tm_text(*host)));
        tm_journal_put_other(agent->journal, "network_refused", payload);
    }
    if (!*process->errors) return;
    TmJson *payload = tm_json_new(arena, TM_JSON_OBJECT);
    tm_json_add_string(arena, payload, "text", process->errors);
    tm_journal_put_other(agent->journal, "agent_stderr", payload);
}

gboolean tm_agent_turn(TmAgent *agent, const char *message) {
    agent->turns++;
    agent->reply = "";
    if (agent->item->max_iterations && agent->iterations >= agent->item->max_iterations)
        return conclude_limited(agent, "steps"), FALSE;
    g_autoptr(GError) error = NULL;
    g_autoptr(TmProcess) process = start_program(agent, message, &error);
    if (error) return conclude(agent, TM_AGENT_OUTAGE, error->message), FALSE;
    g_autoptr(TmArena) arena = tm_arena_new();
    TmTurn turn = {.source = {read_output, keep_source, 0}, agent, process, arena};
    g_autoptr(TmInput) output = tm_input_new(&turn.source);
    (agent->harness->adapter ? tm_turn_read_built_in : tm_turn_read_command)(&turn, output);
    tm_process_wait(process);
    agent->duration_ms += process->duration_ms;
    record_aftermath(agent, process);
    conclude_turn(agent, &turn);
    return agent->state == TM_AGENT_ANSWERED;
}
