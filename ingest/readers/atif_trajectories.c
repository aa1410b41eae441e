#include "ingest/readers/atif.h"

#include "base/time.h"
#include "ingest/readers/look_ahead.h"
#include "ingest/readers/python_text.h"

#define MAIN_FILE "trajectory.json"

/* With sorted keys, the agent's tool definitions come before the version. */
enum { VERSION_WITHIN_BYTES = 256 << 10, MOST_NESTING = 500 };

static const struct {
    const char *field, *of_step, *of_trajectory;
} totals[] = {
    {"input_tokens", "prompt_tokens", "total_prompt_tokens"},
    {"cached_tokens", "cached_tokens", "total_cached_tokens"},
    {"output_tokens", "completion_tokens", "total_completion_tokens"},
    {"cost_usd", "cost_usd", "total_cost_usd"},
};

struct TmAtif {
    TmReader *reader;
    GHashTable *files;                /* the paths that were looked at */
    GHashTable *trajectories, *steps; /* those that were emitted: nodes, and hashes */
    const char *main_agent, *model, *task;
    const TmEntry *only_parts_of; /* if set, other files are runs of their own */
    guint depth;
    double summed[G_N_ELEMENTS(totals)], stated[G_N_ELEMENTS(totals)];
};

typedef struct {
    const TmEntry *file;
    const TmJson *json;
} Trajectory;

static void emit_trajectory(TmAtif *atif, Trajectory trajectory, gboolean is_sub_agent);

TmAtif *tm_atif_new(TmReader *reader) {
    TmAtif *atif = g_new0(TmAtif, 1);
    atif->reader = reader;
    atif->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    atif->trajectories = g_hash_table_new(NULL, NULL);
    atif->steps = g_hash_table_new(NULL, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(totals); i++) atif->summed[i] = atif->stated[i] = NAN;
    return atif;
}

void tm_atif_free(TmAtif *atif) {
    if (!atif) return;
    g_hash_table_unref(atif->files);
    g_hash_table_unref(atif->trajectories);
    g_hash_table_unref(atif->steps);
    g_free(atif);
}

gboolean tm_atif_is_trajectory(const TmJson *json) {
    return tm_text_starts(tm_json_text(json, "schema_version"), "ATIF-v");
}

static const TmJson *trajectory_in(TmReader *reader, const TmEntry *file) {
    if (!tm_file_opens_with(file, VERSION_WITHIN_BYTES, "\"ATIF-v")) return NULL;
    const TmJson *json = tm_reader_json(reader, file);
    return tm_atif_is_trajectory(json) ? json : NULL;
}

/* The file whose run `file` may be a part of: x.json for x.cont-1.json, else trajectory.json. A
 * part must be able to find its whole without reading every file of the folder. */
static TmEntry *possible_whole_of(const TmEntry *file) {
    g_autofree char *name =
        g_strdup_printf("../%.*s.json", (int)strcspn(file->name, "."), file->name);
    const char *const candidates[] = {name, "../" MAIN_FILE};
    for (gsize i = 0; i < G_N_ELEMENTS(candidates); i++) {
        g_autoptr(TmEntry) whole = tm_entry_find(file, candidates[i]);
        if (whole && !g_str_equal(whole->name, file->name)) return g_steal_pointer(&whole);
    }
    return NULL;
}

static void emit_file(TmAtif *atif, const TmEntry *file, gboolean is_sub_agent) {
    if (!g_hash_table_add(atif->files, g_strdup(file->absolute))) return;
    Trajectory trajectory = {file, trajectory_in(atif->reader, file)};
    if (trajectory.json) emit_trajectory(atif, trajectory, is_sub_agent);
}

/* A reference is followed within its own folder only: trace text must not name what is read. */
static void follow(TmAtif *atif, const TmEntry *from, const char *path, gboolean is_sub_agent) {
    if (!path) return;
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(TmEntry) file =
        tm_entry_find(from, tm_arena_printf(atif->reader->arena, "../%s", name));
    if (!file) return;
    g_autoptr(TmEntry) whole = atif->only_parts_of ? possible_whole_of(file) : NULL;
    if (!atif->only_parts_of || (whole && g_str_equal(whole->name, atif->only_parts_of->name)))
        emit_file(atif, file, is_sub_agent);
}

static void emit_sub_agent(TmAtif *atif, Trajectory parent, const TmJson *reference) {
    const char *id = tm_json_string(reference, "trajectory_id");
    TM_JSON_EACH (embedded, id ? tm_json_get(parent.json, "subagent_trajectories") : NULL)
        if (tm_json_equals(embedded, "trajectory_id", id))
            emit_trajectory(atif, (Trajectory){parent.file, embedded}, TRUE);
    follow(atif, parent.file, tm_json_string(reference, "trajectory_path"), TRUE);
}

static void emit_observation(TmAtif *atif, Trajectory trajectory, const TmJson *step,
                             gint64 time_ms) {
    TmReader *reader = atif->reader;
    const TmJson *calls = tm_json_get(step, "tool_calls");
    const TmJson *results = tm_json_get(step, "observation.results");
    guint unanswered = tm_json_first(calls) ? calls->count : 0;
    TM_JSON_EACH (item, results) unanswered -= unanswered && tm_json_get(item, "source_call_id");
    TM_JSON_EACH (item, results) {
        TM_JSON_EACH (reference, tm_json_get(item, "subagent_trajectory_ref"))
            emit_sub_agent(atif, trajectory, reference);
        TmToolResult result = TM_TOOL_RESULT;
        result.time_ms = time_ms;
        result.call_id = tm_json_as_string(reader->arena, item, "source_call_id");
        result.output = tm_python_parts_text(
            reader->arena, tm_chat_text(reader->arena, tm_json_get(item, "content")));
        if (!result.call_id && !unanswered) {
            tm_emit_message(reader, time_ms, TM_HARNESS_ROLE, result.output);
            continue;
        }
        /* Terminus shows the terminal once, after all the commands of a step. */
        if (!result.call_id && results->count == 1)
            result.call_id = tm_json_as_string(reader->arena, tm_json_last(calls), "tool_call_id");
        else if (!result.call_id)
            unanswered--;
        result.exit_code = tm_json_integer(item, "extra.exit_code");
        result.is_error = tm_json_true(item, "extra.is_error") ||
                          tm_json_true(item, "extra.tool_result_is_error") ||
                          (results->count == 1 && tm_json_true(step, "extra.tool_result_is_error"));
        tm_emit_result(reader, &result);
    }
}

/* A copy of a file, or a resumed session, has the same steps again without marking them. */
static gboolean is_new_step(TmAtif *atif, const TmJson *trajectory, const TmJson *step) {
    static const char *const own[] = {"step_id", "timestamp", "message", "tool_calls"};
    guint64 hash = tm_hash(tm_json_text(trajectory, "session_id"), 0);
    hash = tm_hash(tm_json_text(trajectory, "trajectory_id"), hash);
    for (gsize i = 0; i < G_N_ELEMENTS(own); i++)
        hash = tm_hash(tm_text(own[i]), hash ^ tm_json_hash(tm_json_member(step, own[i])));
    return g_hash_table_add(atif->steps, GSIZE_TO_POINTER(hash));
}

static void emit_step(TmAtif *atif, Trajectory trajectory, const TmJson *step) {
    TmReader *reader = atif->reader;
    gint64 time_ms = tm_json_time(step, "timestamp");
    const TmJson *message = tm_json_get(step, "message");
    const char *source = tm_json_string(step, "source");
    if (!atif->model) atif->model = tm_json_string(step, "model_name");
    /* Some agents open with several messages of context; the task is the last of them. */
    if (!g_strcmp0(source, "user") && !reader->agent && !atif->main_agent)
        atif->task = tm_chat_text(reader->arena, message).data;
    if (!g_strcmp0(source, "agent") && !atif->main_agent)
        atif->main_agent = tm_json_string(trajectory.json, "agent.name");
    tm_chat_emit_text(reader, time_ms, g_strcmp0(source, "agent") ? source : "assistant", message);
    TM_JSON_EACH (call, tm_json_get(step, "tool_calls")) tm_chat_emit_call(reader, time_ms, call);
    emit_observation(atif, trajectory, step, time_ms);
    for (gsize i = 0; i < G_N_ELEMENTS(totals); i++) {
        double amount = tm_json_real(tm_json_get(step, "metrics"), totals[i].of_step);
        if (amount >= 0) atif->summed[i] = fmax(atif->summed[i], 0) + amount;
    }
}

static void emit_steps(TmAtif *atif, Trajectory trajectory) {
    /* In a part that is read without its whole, the copies are all there is of those steps. */
    gboolean keeps_copies = atif->only_parts_of && atif->depth == 1;
    const TmJson *steps = tm_json_get(trajectory.json, "steps");
    if (!tm_json_is(steps, TM_JSON_ARRAY))
        tm_reader_problem(atif->reader, TM_PROBLEM_LOSS, "a trajectory has no array of steps");
    TM_JSON_EACH (step, steps)
        if ((keeps_copies || !tm_json_true(step, "is_copied_context")) &&
            is_new_step(atif, trajectory.json, step))
            emit_step(atif, trajectory, step);
}

static void emit_trajectory(TmAtif *atif, Trajectory trajectory, gboolean is_sub_agent) {
    TmReader *reader = atif->reader;
    if (!g_hash_table_add(atif->trajectories, (void *)trajectory.json)) return;
    if (atif->depth == MOST_NESTING) {
        tm_reader_problem(reader, TM_PROBLEM_LOSS,
                          "trajectories refer to each other past the limit of %d levels",
                          MOST_NESTING);
        return;
    }
    const char *outer = reader->agent, *name = tm_json_string(trajectory.json, "agent.name");
    gboolean is_other_agent = name && atif->main_agent && !g_str_equal(name, atif->main_agent);
    if (is_sub_agent || is_other_agent) reader->agent = name ? name : "sub-agent";
    if (!atif->model) atif->model = tm_json_string(trajectory.json, "agent.model_name");
    atif->depth++;
    emit_steps(atif, trajectory);
    TM_JSON_EACH (embedded, tm_json_get(trajectory.json, "subagent_trajectories"))
        emit_trajectory(atif, (Trajectory){trajectory.file, embedded}, TRUE);
    follow(atif, trajectory.file, tm_json_string(trajectory.json, "continued_trajectory_ref"),
           FALSE);
    atif->depth--;
    reader->agent = outer;
    const TmJson *stated = tm_json_get(trajectory.json, "final_metrics");
    for (gsize i = 0; i < G_N_ELEMENTS(totals); i++)
        atif->stated[i] = fmax(atif->stated[i], tm_json_real(stated, totals[i].of_trajectory));
}

void tm_atif_emit_folder(TmAtif *atif, const TmEntry *folder) {
    static const char *const own_files[] = {"result.json", "config.json", "lock.json", "ctrf.json",
                                            NULL};
    if (!folder) return;
    g_autoptr(GPtrArray) files = tm_entry_files(folder);
    /* Main files go first, so that their parts come where they are referred to. */
    for (int wants_main = TRUE; wants_main >= FALSE; wants_main--)
        for (guint i = 0; i < files->len; i++) {
            const TmEntry *file = files->pdata[i];
            if (g_str_has_prefix(file->name, MAIN_FILE) == wants_main &&
                strstr(file->name, ".json") && !strstr(file->name, ".jsonl") &&
                !g_strv_contains(own_files, file->name))
                emit_file(atif, file, FALSE);
        }
}

void tm_atif_fill_in(TmAtif *atif) {
    TmReader *reader = atif->reader;
    tm_set_string(reader, reader->started, "task", atif->task);
    if (!tm_json_has(reader->started, "model"))
        tm_set_string(reader, reader->started, "model", atif->model);
    /* A stated total may or may not take in sub-agents and earlier segments. */
    for (gsize i = 0; i < G_N_ELEMENTS(totals); i++)
        if (!tm_json_has(reader->finished, totals[i].field))
            tm_add_total(reader, totals[i].field, fmax(atif->summed[i], atif->stated[i]));
}

static void emit_run(TmAtif *atif, Trajectory trajectory) {
    atif->only_parts_of = trajectory.file;
    if (trajectory.file->absolute)
        g_hash_table_add(atif->files, g_strdup(trajectory.file->absolute));
    emit_trajectory(atif, trajectory, FALSE);
}

void tm_atif_emit_own_file(TmAtif *atif, const TmJson *trajectory) {
    emit_run(atif, (Trajectory){atif->reader->entry, trajectory});
}

static void ignore_event(G_GNUC_UNUSED TmSink *sink, G_GNUC_UNUSED const TmEvent *event,
                         G_GNUC_UNUSED gint64 line) {}

static void ignore_problem(G_GNUC_UNUSED TmSink *sink, G_GNUC_UNUSED TmProblemLevel level,
                           G_GNUC_UNUSED const char *path, G_GNUC_UNUSED gint64 line,
                           G_GNUC_UNUSED const char *cause) {}

/* A dry run of the other file tells. */
gboolean tm_atif_is_part_of_another(TmReader *reader) {
    g_autoptr(TmEntry) whole = reader->alone ? NULL : possible_whole_of(reader->entry);
    if (!whole) return FALSE;
    TmSink *sink = reader->sink, silent = {.event = ignore_event, .problem = ignore_problem};
    reader->sink = &silent;
    g_autoptr(TmAtif) atif = tm_atif_new(reader);
    Trajectory trajectory = {whole, trajectory_in(reader, whole)};
    if (trajectory.json) emit_run(atif, trajectory);
    reader->sink = sink;
    tm_emit_drop(reader);
    return g_hash_table_contains(atif->files, reader->entry->absolute);
}
