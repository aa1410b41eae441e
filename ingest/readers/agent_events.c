/* Messages, calls, edits and tokens of an agent CLI, each counted once. */
#include "ingest/readers/agent_internal.h"

static guint64 key_of(const char *kind, const char *id) {
    return tm_hash(tm_text(id), tm_hash(tm_text(kind), 0));
}

static void *find_note(const TmAgentRun *run, const char *kind, const char *id) {
    guint64 key = key_of(kind, id);
    return g_hash_table_lookup(run->shared->notes, &key);
}

/* Zeroed `bytes` that take the place of any earlier note. */
static void *add_note(TmAgentRun *run, const char *kind, const char *id, gsize bytes) {
    guint64 *key = tm_arena_alloc0(run->reader->arena, sizeof *key + bytes);
    *key = key_of(kind, id);
    if (id) g_hash_table_insert(run->shared->notes, key, key + 1);
    return key + 1;
}

gboolean tm_agent_is_new(TmAgentRun *run, const char *kind, const char *id) {
    return !id || (!find_note(run, kind, id) && add_note(run, kind, id, 0));
}

void tm_agent_label(TmAgentRun *run, const char *label, const TmJson *value) {
    TmReader *reader = run->reader;
    gboolean speaks_for_run = !reader->agent || reader->head.rank == TM_ACCOUNT_PART;
    if (speaks_for_run && !tm_json_member(reader->started, label))
        tm_set(reader, reader->started, label, value);
}

void tm_agent_stop(TmAgentRun *run, const char *limit, const char *error) {
    if (run->reader->agent) return;
    run->limit = limit;
    run->error = limit ? NULL : tm_arena_strdup(run->reader->arena, error);
}

TmUsage tm_usage_since(TmUsage usage, TmUsage before) {
    return (TmUsage){usage.input - fmax(before.input, 0), usage.cached - fmax(before.cached, 0),
                     usage.output - fmax(before.output, 0),
                     usage.cost_usd - fmax(before.cost_usd, 0)};
}

void tm_agent_count(TmAgentRun *run, const char *id, TmUsage usage) {
    TmUsage more = usage;
    if (id) {
        TmUsage *most = find_note(run, "usage", id);
        if (!most) most = add_note(run, "usage", id, sizeof *most);
        more = tm_usage_since(usage, *most);
        *most = (TmUsage){fmax(most->input, usage.input), fmax(most->cached, usage.cached),
                          fmax(most->output, usage.output), fmax(most->cost_usd, usage.cost_usd)};
    }
    tm_add_totals(run->reader, more);
}

static const TmJson *without_injected(const TmAgentRun *run, const TmJson *content) {
    TmArena *arena = run->reader->arena;
    gboolean is_list = tm_json_is(content, TM_JSON_ARRAY);
    TmJson *kept = tm_json_new(arena, TM_JSON_ARRAY);
    for (const TmJson *part = is_list ? tm_json_first(content) : content; part;
         part = is_list ? part->next : NULL)
        if (!tm_text_starts_any(tm_text_trim(tm_chat_text(arena, part)), run->format->injected))
            tm_json_add_node(arena, kept, NULL, part);
    return kept;
}

void tm_agent_say(TmAgentRun *run, const char *role, const TmJson *content) {
    if (!g_strcmp0(role, "user")) {
        content = without_injected(run, content);
        TmText text = tm_chat_text(run->reader->arena, content);
        if (text.length) tm_agent_label(run, "task", TM_JSON_OF_TEXT(text));
    }
    tm_chat_emit_text(run->reader, run->time_ms, role, content);
}

void tm_agent_plan(TmAgentRun *run, const TmJson *list, const char *field) {
    if (!tm_json_first(list)) return;
    TmArena *arena = run->reader->arena;
    TmJson *payload = tm_json_new(arena, TM_JSON_OBJECT);
    TmJson *steps = tm_json_add(arena, payload, "steps", TM_JSON_ARRAY);
    TM_JSON_EACH (step, list) tm_json_add_text(arena, steps, NULL, tm_json_text(step, field));
    guint64 hash = tm_json_hash(steps);
    if (!steps->count || hash == run->shared->plan) return;
    run->shared->plan = hash;
    tm_emit(run->reader, TM_EVENT_PLAN_CREATED, run->time_ms, payload);
}

TmAgentCall *tm_agent_call(TmAgentRun *run, const char *id, const char *tool, const TmJson *input) {
    tm_emit_call(run->reader, run->time_ms, id, tool, input);
    run->shared->calls++;
    TmAgentCall *call = add_note(run, "call", id, sizeof *call);
    call->tool = tm_arena_strdup(run->reader->arena, tool);
    return call;
}

TmAgentCall *tm_agent_find_call(const TmAgentRun *run, const char *id) {
    return id ? find_note(run, "call", id) : NULL;
}

const char *tm_agent_result(TmAgentRun *run, TmToolResult *result) {
    const TmAgentCall *call = tm_agent_find_call(run, result->call_id);
    result->time_ms = run->time_ms;
    if (call) {
        result->tool = call->tool;
        result->denied |= call->denied;
        result->is_error |= call->failed;
    }
    tm_emit_result(run->reader, result);
    gboolean worked = !result->denied && !result->is_error &&
                      (result->exit_code == 0 || result->exit_code == TM_UNKNOWN);
    return call && worked ? call->edit : NULL;
}

void tm_agent_changed(TmAgentRun *run, const char *path, const TmLineCounts *lines) {
    if (!path) return;
    TmArena *arena = run->reader->arena;
    TmJson *payload = tm_json_new(arena, TM_JSON_OBJECT);
    tm_json_add_string(arena, payload, "path", path);
    tm_json_add_integer(arena, payload, "added", lines ? lines->added : TM_UNKNOWN);
    tm_json_add_integer(arena, payload, "removed", lines ? lines->removed : TM_UNKNOWN);
    tm_emit(run->reader, TM_EVENT_FILE_CHANGED, run->time_ms, payload);
}

void tm_count_diff_line(TmLineCounts *lines, TmText line) {
    lines->added += tm_text_starts(line, "+");
    lines->removed += tm_text_starts(line, "-");
}
