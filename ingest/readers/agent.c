/* Splits a file into sessions, and makes a run of each. */
#include "ingest/readers/agent_internal.h"

/* A file that a script saved is named after its case, or lies in a folder that is. One that the
 * CLI saved is named after the session. */
static void name_after_path(const TmAgentRun *run) {
    static const char *const kinds[] = {".stream", ".session", ".stdout", ".log", ".out"};
    static const char *const plain_names[] = {
        "agent",  "claude", "claude-code", "codex",      "events",  "gemini",  "gemini-cli",
        "log",    "out",    "output",      "run",        "rollout", "session", "stdout",
        "stream", "trace",  "trajectory",  "transcript", NULL};
    enum { SHORT_ID_BYTES = 8 };
    TmReader *reader = run->reader;
    tm_emit_origin_of_single_run(reader);
    if (!reader->entry->absolute || reader->head.rank == TM_ACCOUNT_PART) return;
    g_autofree char *name = g_strdup(tm_entry_stem(reader->entry, 0, reader->arena));
    g_autofree char *short_id = g_strndup(run->session, SHORT_ID_BYTES);
    if (short_id && strstr(name, short_id)) return;
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_has_suffix(name, kinds[i])) name[strlen(name) - strlen(kinds[i])] = '\0';
    gboolean is_plain = g_strv_contains(plain_names, name);
    if (is_plain) tm_emit_origin(reader, reader->alone ? 1 : 2);
    tm_set_string(reader, reader->defaults, "case_id",
                  is_plain ? tm_entry_stem(reader->entry, 1, reader->arena) : name);
}

static void start_session(TmAgentRun *run) {
    TmReader *reader = run->reader;
    reader->id_space = run->format->cli;
    reader->head.rank = run->format->account;
    tm_set_string(reader, reader->started, "harness", run->format->cli);
    run->session = run->error = run->limit = NULL;
    run->time_ms = TM_UNKNOWN;
    run->is_identified = FALSE;
    run->state = tm_arena_alloc0(reader->arena, run->format->state_bytes);
    run->shared->plan = run->shared->calls = 0;
}

/* A log may not tell that the session broke off. Kept beside the stream's events, this outlasts
 * them, and holds unless the log has gone on from there. */
static void note_stream_end(const TmAgentRun *run) {
    TmReader *reader = run->reader;
    TmJson *end = tm_json_add(reader->arena, reader->defaults, "stream_end", TM_JSON_OBJECT);
    TmOutcome outcome = run->limit   ? TM_OUTCOME_FAIL
                        : run->error ? TM_OUTCOME_INVALID
                                     : TM_OUTCOME_UNJUDGED;
    tm_set_string(reader, end, "outcome", tm_outcome_names[outcome]);
    tm_set_integer(reader, end, "calls", run->shared->calls);
    tm_set_integer(reader, end, "time_ms", reader->finished_ms);
}

static void end_session(TmAgentRun *run, const TmJson *next, gboolean is_whole_file) {
    TmReader *reader = run->reader;
    reader->agent = NULL;
    if (run->format->finish) run->format->finish(run, next);
    tm_agent_read_adopted_until(run, G_MAXINT64);
    g_hash_table_remove_all(run->shared->notes);
    tm_set_string(reader, reader->finished, "limit", run->limit);
    tm_set_string(reader, reader->finished, "error", run->error);
    tm_set_string(reader, reader->started, "session_id", run->session);
    if (run->format->account == TM_ACCOUNT_STREAM) note_stream_end(run);
    if (is_whole_file) name_after_path(run);
    if (run->session) {
        reader->identity = 0;
        tm_emit_id(reader, run->session);
    }
    tm_emit_end(reader);
}

/* A stream is often saved together with what the CLI wrote to standard error. */
static void skip_plain_lines(TmReader *reader, gint64 *skipped) {
    TmInput *input = reader->records.input;
    while (reader->records.layout == TM_LAYOUT_LINES) {
        TmText held = tm_input_peek(input, 1), line = {0};
        while (held.length && g_ascii_isspace(*held.data)) {
            tm_input_take(input, 1);
            held = tm_input_peek(input, 1);
        }
        if (!held.length || *held.data == '{' || *held.data == '\xEF') return;
        tm_input_line(input, &line);
        ++*skipped;
    }
}

static const TmJson *next_record(const TmAgentRun *run, gint64 *skipped) {
    if (run->format->account == TM_ACCOUNT_STREAM) skip_plain_lines(run->reader, skipped);
    return tm_reader_next(run->reader);
}

static gboolean has_begun(const TmAgentRun *run) {
    return run->session || run->reader->sequence || run->error;
}

gboolean tm_agent_read(TmReader *reader, const TmAgentFormat *format) {
    g_autoptr(GHashTable) notes = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GArray) waiting = tm_agent_waiting_logs_new();
    TmAgentShared shared = {.notes = notes, .waiting = waiting};
    TmAgentRun run = {
        .reader = reader, .format = format, .entry = reader->entry, .shared = &shared};
    gint64 skipped = 0, sessions = 0;
    start_session(&run);
    for (const TmJson *record; (record = next_record(&run, &skipped));) {
        const char *session = format->session_of(&run, record);
        if (session && *session && g_strcmp0(session, run.session) != 0) {
            if (sessions++) end_session(&run, record, FALSE), start_session(&run);
            run.session = tm_arena_strdup(reader->arena, session);
            if (format->begin && !format->begin(&run, record)) return TRUE;
        } else if (format->starts_unnamed && format->starts_unnamed(record)) {
            if (has_begun(&run)) end_session(&run, record, FALSE), start_session(&run);
            sessions++;
        }
        /* Without an id, as when it lacks its first line, a stream is known by its content. */
        if (!run.session && !run.is_identified) tm_emit_id_from(reader, record);
        format->take(&run, record);
        reader->head.records++;
    }
    if (has_begun(&run)) end_session(&run, NULL, sessions <= 1);
    reader->records.line = 0;
    if (skipped)
        tm_reader_problem(reader, TM_PROBLEM_WARNING,
                          "lines that are not JSON were passed over: %" G_GINT64_FORMAT, skipped);
    return TRUE;
}
