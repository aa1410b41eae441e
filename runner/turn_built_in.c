/* A built-in agent's turn, through the readers that import its logs.
 *
 * Codex's stream drops denied calls and Gemini's shows a failed command as a success. Their streams
 * are therefore read for the limits and held back, and the turn is recorded from the log that they
 * save. The stream stands in if there is none. */
#include "base/time.h"
#include "ingest/reader.h"
#include "runner/adapter.h"
#include "runner/turn.h"

#include <glob.h>

typedef struct {
    TmSink sink;
    TmTurn *turn;
    GArray *held; /* of TmEvent; NULL to record at once */
    gboolean is_log;
    gint64 seen;
    const TmJson *finished;
} Listener;

/* The first that was saved is the main agent's. A link would lead outside the sandbox. */
static char *find_log(const TmAgent *agent) {
    const char *home = tm_sandbox_home(agent->sandbox);
    g_autofree char *pattern = g_build_filename(home, agent->harness->adapter->log_pattern, NULL);
    glob_t found = {0};
    g_autofree char *path =
        glob(pattern, 0, NULL, &found) == 0 ? tm_path_resolve(NULL, found.gl_pathv[0]) : NULL;
    globfree(&found);
    return path && tm_path_within(path, home) && g_file_test(path, G_FILE_TEST_IS_REGULAR)
               ? g_steal_pointer(&path)
               : NULL;
}

/* A stream shows parallel calls one after another, so its count is only an upper bound. */
static void recount_from_log(TmAgent *agent) {
    const char *mark = agent->harness->adapter->iteration_mark;
    g_autofree char *path = mark ? find_log(agent) : NULL;
    g_autoptr(TmEntry) entry = path ? tm_entry_new(path, NULL) : NULL;
    g_autoptr(TmInput) input = entry ? tm_input_open(entry, NULL) : NULL;
    gint64 count = 0;
    for (TmText line; input && tm_input_line(input, &line);)
        count += tm_text_find(line, mark) != NULL;
    if (count) agent->iterations = count;
}

static void enforce_iterations(TmTurn *turn) {
    TmAgent *agent = turn->agent;
    if (!agent->harness->adapter->iteration_mark) return;
    recount_from_log(agent);
    if (agent->item->max_iterations && agent->iterations > agent->item->max_iterations)
        tm_turn_stop(turn, "steps");
}

static void hold(Listener *listener, const TmEvent *event) {
    TmEvent copy = *event;
    if (copy.timestamp_ms == TM_UNKNOWN) copy.timestamp_ms = tm_time_now();
    copy.other_type = tm_arena_strdup(listener->turn->arena, event->other_type);
    copy.payload = tm_json_copy(listener->turn->arena, event->payload);
    g_array_append_val(listener->held, copy);
}

static void on_event(TmSink *sink, const TmEvent *event, gint64 line G_GNUC_UNUSED) {
    Listener *listener = (Listener *)sink;
    TmTurn *turn = listener->turn;
    TmAgent *agent = turn->agent;
    if (event->type == TM_EVENT_RUN_STARTED) {
        const char *model = tm_json_string(event->payload, "model");
        if (model) agent->model = tm_arena_strdup(agent->journal->arena, model);
    } else if (event->type == TM_EVENT_RUN_FINISHED) {
        listener->finished = tm_json_copy(turn->arena, event->payload);
    } else if (event->type == TM_EVENT_FILE_CHANGED ||
               (tm_json_equals(event->payload, "role", "user") &&
                !tm_json_member(event->payload, "agent"))) {
        return; /* the runner records both itself */
    } else if (listener->is_log) {
        if (++listener->seen > agent->logged_events) tm_turn_record(turn, event);
    } else {
        if (tm_turn_count(turn, event)) enforce_iterations(turn);
        if (listener->held)
            hold(listener, event);
        else
            tm_turn_record(turn, event);
    }
}

static void on_close(TmSink *sink G_GNUC_UNUSED, const TmRunHead *head G_GNUC_UNUSED) {}

/* A program that is killed leaves half a line; how it ended tells more than that. */
static void on_problem(TmSink *sink G_GNUC_UNUSED, TmProblemLevel level G_GNUC_UNUSED,
                       const char *path G_GNUC_UNUSED, gint64 line G_GNUC_UNUSED,
                       const char *cause G_GNUC_UNUSED) {}

static void listen_to(Listener *listener, const char *format, const TmEntry *entry,
                      TmInput *input) {
    listener->sink = (TmSink){on_event, on_close, on_problem};
    const TmReadOptions options = {.pass_at = 1};
    g_autoptr(TmReader) reader = tm_reader_new(&listener->sink, &options);
    tm_reader_read(reader, tm_format_named(format, NULL), entry, input, TM_LAYOUT_LINES);
}

/* The log holds every turn so far. Returns whether it had anything of this one. */
static gboolean record_from_log(TmTurn *turn) {
    TmAgent *agent = turn->agent;
    g_autofree char *path = find_log(agent);
    g_autoptr(TmEntry) entry = path ? tm_entry_new(path, NULL) : NULL;
    g_autoptr(TmInput) input = entry ? tm_input_open(entry, NULL) : NULL;
    if (!input) return FALSE;
    Listener log = {.turn = turn, .is_log = TRUE};
    listen_to(&log, agent->harness->adapter->log_format, entry, input);
    if (log.seen <= agent->logged_events) return FALSE;
    agent->logged_events = log.seen;
    tm_turn_take_totals(turn, log.finished, TRUE);
    return TRUE;
}

void tm_turn_read_built_in(TmTurn *turn, TmInput *output) {
    TmAgent *agent = turn->agent;
    const TmAdapter *adapter = agent->harness->adapter;
    g_autoptr(GArray) held = g_array_new(FALSE, FALSE, sizeof(TmEvent));
    g_autoptr(TmEntry) entry = tm_entry_new_stream(adapter->program, NULL);
    Listener stream = {.turn = turn, .held = adapter->log_format ? held : NULL};
    listen_to(&stream, adapter->stream_format, entry, output);
    tm_process_wait(turn->process);
    tm_turn_take_totals(turn, stream.finished, TRUE);
    if (adapter->log_format && !record_from_log(turn))
        for (guint i = 0; i < held->len; i++)
            tm_turn_record(turn, &g_array_index(held, TmEvent, i));
    enforce_iterations(turn);
    if (!turn->limit) turn->limit = tm_json_string(stream.finished, "limit");
    turn->failure = tm_json_string(stream.finished, "error");
    agent->reply = tm_arena_strdup(agent->journal->arena, turn->last_said ? turn->last_said : "");
}
