/* One sample and epoch of an Inspect log as a run: what it is, what it used and how it ended. */
#include "base/time.h"
#include "ingest/readers/benchmark.h"
#include "ingest/readers/inspect.h"

static const char *harness_of(TmArena *arena, const TmJson *header) {
    const char *solver = tm_json_string(header, "eval.solver");
    const char *plan = tm_json_string(header, "plan.name");
    if (solver || (plan && !g_str_equal(plan, "plan"))) return solver ? solver : plan;
    const char *chain = NULL;
    TM_JSON_EACH (step, tm_json_get(header, "plan.steps")) {
        const char *name = tm_json_string(step, "solver");
        if (name) chain = chain ? tm_arena_printf(arena, "%s+%s", chain, name) : name;
    }
    return chain;
}

static void set_budget(TmReader *reader, const TmJson *config) {
    static const char *const names[][2] = {
        {"time_limit", "seconds"},     {"working_limit", "working_seconds"},
        {"message_limit", "messages"}, {"max_messages", "messages"},
        {"turn_limit", "steps"},       {"token_limit", "tokens"},
        {"cost_limit", "cost_usd"}};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        tm_benchmark_budget(reader, names[i][1], tm_json_get(config, names[i][0]));
}

static void set_labels(TmReader *reader, const TmJson *header, const TmJson *sample) {
    const TmJson *eval = tm_json_get(header, "eval");
    TmJson *started = reader->started;
    tm_set(reader, started, "suite", tm_json_get(eval, "task"));
    tm_set_string(reader, started, "case_id", tm_json_as_string(reader->arena, sample, "id"));
    tm_set_string(reader, started, "case_version",
                  tm_json_as_string(reader->arena, eval, "task_version"));
    tm_set_integer(reader, started, "trial", tm_json_integer(sample, "epoch"));
    tm_set_string(reader, started, "harness", harness_of(reader->arena, header));
    tm_set(reader, started, "harness_version", tm_json_get(eval, "packages.inspect_ai"));
    tm_set(reader, started, "model", tm_json_get(eval, "model"));
    tm_set_string(reader, started, "category", tm_json_string(sample, "metadata.category"));
    tm_set_string(reader, started, "difficulty", tm_json_string(sample, "metadata.difficulty"));
    set_budget(reader, tm_json_get(eval, "config"));
    /* A retry copies finished samples into a new log, perhaps at another commit. */
    tm_set(reader, reader->defaults, "workflow_rev", tm_json_get(eval, "revision.commit"));
    tm_set_integer(reader, reader->defaults, "date_ms", tm_json_time(eval, "created"));
}

/* A retried task keeps its task_id, so its logs are one batch. There a sample that was carried over
 * is the same run, and one that ran again is a later attempt. */
static void identify(TmReader *reader, const TmJson *eval, const TmJson *sample) {
    const TmJson *job = tm_json_any(eval, "task_id", "run_id", "created");
    const TmJson *start = tm_json_any(sample, "started_at", "events.0.timestamp");
    reader->started_ms = tm_json_time(start, NULL);
    tm_emit_id_from(reader, job);
    tm_emit_id_from(reader, tm_json_get(sample, "id"));
    tm_emit_id_from(reader, tm_json_get(sample, "epoch"));
    if (tm_json_string(sample, "uuid"))
        tm_emit_id(reader, tm_json_string(sample, "uuid"));
    else
        tm_emit_id_from(reader,
                        &(TmJson){.type = TM_JSON_INTEGER, .as.integer = reader->started_ms});
    tm_set_integer(reader, reader->defaults, "attempt", reader->started_ms);
    const char *task = tm_json_string(eval, "task"), *task_id = tm_json_string(eval, "task_id");
    if (task && task_id)
        reader->head.origin =
            (TmOrigin){tm_arena_printf(reader->arena, "%s_%s", task, task_id), tm_json_hash(job)};
}

static gboolean only_grades(const TmJson *eval, const char *model) {
    if (tm_json_equals(eval, "model", model)) return FALSE;
    TM_JSON_EACH (scorer, tm_json_get(eval, "scorers"))
        if (tm_json_equals(scorer, "options.model", model)) return TRUE;
    return tm_json_equals(eval, "model_roles.grader.model", model);
}

/* Whether input takes in cached tokens, and output reasoning, depends on provider and version.
 * The total tells. */
static void add_usage(TmReader *reader, const TmJson *usage) {
    double input = tm_json_real(usage, "input_tokens"),
           output = tm_json_real(usage, "output_tokens");
    double read = tm_json_real(usage, "input_tokens_cache_read");
    double cache = fmax(read, 0) + fmax(tm_json_real(usage, "input_tokens_cache_write"), 0);
    double reasoning = fmax(tm_json_real(usage, "reasoning_tokens"), 0);
    double apart = tm_json_real(usage, "total_tokens") - input - output;
    gboolean cache_is_apart =
        isnan(apart) || cache > input || apart == cache || apart == cache + reasoning;
    if (apart == reasoning + (cache_is_apart ? cache : 0)) output += reasoning;
    if (cache_is_apart) input += cache;
    tm_add_totals(reader, (TmUsage){input, read, output, tm_json_real(usage, "total_cost")});
}

static void set_limit(TmReader *reader, const char *type) {
    static const char *const limits[][2] = {{"time", "time"},
                                            {"working", "time"},
                                            {"message", "steps"},
                                            {"turn", "steps"},
                                            {"token", "cost"}};
    if (!g_strcmp0(type, "operator")) {
        tm_set_string(reader, reader->finished, "error", "stopped by the operator");
        return;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(limits); i++)
        if (!g_strcmp0(type, limits[i][0])) type = limits[i][1];
    tm_set_string(reader, reader->finished, "limit", type);
}

static void set_ending(TmReader *reader, const TmJson *eval, const TmJson *sample) {
    TM_JSON_EACH (usage, tm_json_get(sample, "model_usage"))
        if (usage->key && !only_grades(eval, usage->key)) add_usage(reader, usage);
    tm_add_total(reader, "duration_ms", tm_json_real(sample, "total_time") * 1000);
    const TmJson *end = tm_json_get(sample, "completed_at");
    if (!end) end = tm_json_get(tm_json_last(tm_json_get(sample, "events")), "timestamp");
    reader->finished_ms = MAX(reader->finished_ms, tm_json_time(end, NULL));
    set_limit(reader, tm_json_string(tm_json_any(sample, "limit.type", "limit"), NULL));
    tm_set_string(reader, reader->finished, "error",
                  tm_json_string(tm_json_any(sample, "error.message", "error"), NULL));
}

gboolean tm_inspect_emit_sample(TmReader *reader, TmInspectLog *log, const TmJson *sample,
                                GError **error) {
    const TmJson *eval = tm_json_get(log->header, "eval");

    if (!tm_json_get(sample, "id")) {
        tm_reader_problem(reader, TM_PROBLEM_LOSS, "a sample has no id");
        return TRUE;
    }
    identify(reader, eval, sample);
    set_labels(reader, log->header, sample);
    tm_inspect_emit_transcript(reader, sample);
    set_ending(reader, eval, sample);
    if (!tm_inspect_emit_scores(reader, log, sample, error)) return FALSE;
    if (tm_json_get(sample, "invalidation")) {
        tm_emit_outcome(reader, TM_OUTCOME_INVALID);
        tm_set_string(reader, reader->finished, "error", "the sample was invalidated");
    }
    tm_emit_end(reader);
    return TRUE;
}
