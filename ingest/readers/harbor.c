/* A trial of a Harbor job: a folder with result.json, the agent's trajectories and the verifier's
 * output. A multi-step trial has the latter two for each step, under steps/NAME/. */
#include "base/time.h"
#include "ingest/readers/atif.h"
#include "ingest/readers/look_ahead.h"

enum { HEAD_BYTES = 4 << 10, SHORTEST_HIDDEN_VALUE = 8 };

static gboolean is_trial_result(const TmJson *json) {
    return tm_json_has(json, "trial_name") && tm_json_has(json, "task_name");
}

static gboolean recognises(const TmProbe *probe) {
    return is_trial_result(probe->first) &&
           (tm_json_has(probe->first, "task_checksum") || tm_json_has(probe->first, "agent_info"));
}

/* A trial that is under way has only its config.json. Its trajectory must not become a run. */
static gboolean claims(const TmEntry *folder) {
    g_autoptr(TmEntry) result = tm_entry_find(folder, "result.json");
    /* Older jobs list their trials within their own result. */
    if (tm_file_opens_with(result, HEAD_BYTES, "\"n_total_trials\"")) return FALSE;
    if (tm_file_opens_with(result, HEAD_BYTES * 16, "\"trial_name\"", "\"task_name\"")) return TRUE;
    g_autoptr(TmEntry) config = tm_entry_find(folder, "config.json");
    return tm_file_opens_with(config, HEAD_BYTES, "\"trial_name\"", "\"trials_dir\"");
}

static void name_batch(TmReader *reader, const TmJson *trial) {
    const TmEntry *entry = reader->entry;
    tm_emit_origin(reader, entry->is_folder);
    g_autoptr(TmEntry) file = entry->is_folder ? tm_entry_find(entry, "../config.json") : NULL;
    if (tm_file_opens_with(file, HEAD_BYTES, "\"job_name\"")) {
        const char *name = tm_json_string(tm_reader_json(reader, file), "job_name");
        if (name && *name) reader->head.origin.name = name;
    }
    TmText job_id = tm_json_text(trial, "config.job_id");
    if (job_id.length) reader->head.origin.key = tm_hash(job_id, 0);
}

static void set_labels(TmReader *reader, const TmJson *trial) {
    TmJson *started = reader->started;
    const TmJson *config = tm_json_get(trial, "config");
    tm_set_string(reader, started, "suite", "harbor");
    tm_set(reader, started, "suite", tm_json_any(trial, "source", "config.task.source"));
    tm_set(reader, started, "case_id", tm_json_get(trial, "task_name"));
    tm_set(reader, started, "case_version", tm_json_get(trial, "task_checksum"));
    tm_set(reader, started, "harness", tm_json_any(trial, "agent_info.name", "config.agent.name"));
    tm_set(reader, started, "harness_version", tm_json_get(trial, "agent_info.version"));
    tm_set(reader, started, "model",
           tm_json_any(trial, "agent_info.model_info.name", "config.agent.model_name"));
    tm_benchmark_budget(reader, "time_multiplier",
                        tm_json_any(config, "agent_timeout_multiplier", "timeout_multiplier"));
    tm_benchmark_budget(reader, "seconds", tm_json_get(config, "agent.override_timeout_sec"));
    tm_benchmark_budget(reader, "most_seconds", tm_json_get(config, "agent.max_timeout_sec"));
    tm_benchmark_budget(reader, "steps",
                        tm_json_any(config, "agent.kwargs.max_turns", "agent.kwargs.max_episodes"));
    tm_benchmark_setup(reader, started, "environment", tm_json_string(config, "environment.type"));
    reader->started_ms = tm_json_time(trial, "started_at");
    reader->finished_ms = tm_json_time(trial, "finished_at");
}

static void add_usage(TmReader *reader, const TmJson *usage) {
    tm_benchmark_add_if_counted(reader, "input_tokens", tm_json_get(usage, "n_input_tokens"));
    tm_benchmark_add_if_counted(reader, "output_tokens", tm_json_get(usage, "n_output_tokens"));
    tm_benchmark_add_if_counted(reader, "cost_usd", tm_json_get(usage, "cost_usd"));
    if (tm_json_real(usage, "n_input_tokens") > 0)
        tm_add_total(reader, "cached_tokens", tm_json_real(usage, "n_cache_tokens"));
}

/* The reward that the user chose, else the one named "reward", else the first. */
static const TmJson *chosen_reward(const TmReader *reader, const TmJson *stage) {
    const TmJson *rewards = tm_json_get(stage, "verifier_result.rewards");
    if (!tm_json_is(rewards, TM_JSON_OBJECT)) return NULL;
    if (reader->options->scorer) return tm_json_member(rewards, reader->options->scorer);
    const TmJson *usual = tm_json_member(rewards, "reward");
    return usual || tm_json_has(rewards, "reward") ? usual : tm_json_first(rewards);
}

/* Publishers rename these files, as in test-stdout.redacted.txt. */
static TmEntry *file_starting(const TmEntry *folder, const char *prefix) {
    g_auto(GStrv) names = folder && folder->is_folder ? tm_entry_names(folder, NULL) : NULL;
    for (char **name = names; name && *name; name++)
        if (g_str_has_prefix(*name, prefix)) return tm_entry_find(folder, *name);
    return NULL;
}

static TmText failed_tests_in(TmReader *reader, const TmJson *ctrf) {
    g_autoptr(GString) failed = g_string_new(NULL);
    TM_JSON_EACH (test, tm_json_get(ctrf, "results.tests")) {
        const char *name = tm_json_string(test, "name"), *trace = tm_json_string(test, "trace");
        const char *message = tm_json_string(test, "message");
        if (!name || !tm_json_equals(test, "status", "failed")) continue;
        if (trace) g_string_append_printf(failed, "%s\n", trace);
        g_string_append_printf(failed, "FAILED %s%s%s\n", name, message ? " - " : "",
                               message ? message : "");
    }
    return tm_text(failed->len ? tm_arena_strdup(reader->arena, failed->str) : NULL);
}

/* `stage` is the trial or one step of it, and `folder` is its own, or NULL. */
static void emit_verification(TmReader *reader, const TmJson *stage, const TmEntry *folder) {
    double reward = tm_json_real(chosen_reward(reader, stage), NULL);
    if (!folder || isnan(reward)) return;
    g_autoptr(TmEntry) verifier = tm_entry_find(folder, "verifier");
    g_autoptr(TmEntry) log = file_starting(verifier, "test-stdout");
    TmText output = tm_text_trim(tm_reader_text(reader, log));
    g_autoptr(TmEntry) ctrf = output.length ? NULL : file_starting(verifier, "ctrf");
    if (ctrf) output = failed_tests_in(reader, tm_reader_json(reader, ctrf));
    const char *step = tm_json_string(stage, "step_name");
    if (output.length)
        tm_emit_check(reader, tm_json_time(stage, "verifier.finished_at"), step ? step : "verifier",
                      tm_score_passes(reader->options, reward), output);
}

/* An exception can quote the command that started the agent, with its environment. */
static void set_exception(TmReader *reader, const TmJson *trial, const TmJson *exception) {
    static const char *const places[] = {"config.agent.env", "config.environment.env",
                                         "config.verifier.env"};
    if (!exception) return;
    g_autoptr(GString) message = g_string_new(tm_json_string(exception, "exception_message"));
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++)
        TM_JSON_EACH (variable, tm_json_get(trial, places[i]))
            if (variable->key &&
                tm_text(tm_json_string(variable, NULL)).length >= SHORTEST_HIDDEN_VALUE)
                g_string_replace(message, tm_json_string(variable, NULL), "[REDACTED:environment]",
                                 0);
    tm_benchmark_broke_off(reader, tm_json_string(exception, "exception_type"), message->str);
}

static void emit_work(TmReader *reader, const TmJson *trial, const TmEntry *folder) {
    g_autoptr(TmAtif) atif = tm_atif_new(reader);
    const TmJson *exception = NULL;
    add_usage(reader, tm_json_get(trial, "agent_result"));
    gboolean has_usage = tm_json_has(reader->finished, "input_tokens");
    TM_JSON_EACH (step, tm_json_get(trial, "step_results")) {
        const char *name = tm_json_string(step, "step_name");
        g_autoptr(TmEntry) own =
            folder && name && !strchr(name, '/') && *name != '.'
                ? tm_entry_find(folder, tm_arena_printf(reader->arena, "steps/%s", name))
                : NULL;
        tm_atif_emit_folder(atif, own);
        emit_verification(reader, step, own);
        if (!has_usage) add_usage(reader, tm_json_get(step, "agent_result"));
        if (tm_json_get(step, "exception_info")) exception = tm_json_get(step, "exception_info");
    }
    tm_atif_emit_folder(atif, folder);
    tm_atif_fill_in(atif);
    emit_verification(reader, trial, folder);
    if (tm_json_get(trial, "exception_info")) exception = tm_json_get(trial, "exception_info");
    set_exception(reader, trial, exception);
}

static void read_trial(TmReader *reader, const TmJson *trial, const TmEntry *folder) {
    const TmJson *rewards = tm_json_get(trial, "verifier_result.rewards");
    const TmJson *reward = chosen_reward(reader, trial);
    if (!is_trial_result(trial)) {
        tm_reader_problem(reader, TM_PROBLEM_LOSS, "the result has no trial_name and task_name");
        return;
    }
    if (reader->options->scorer && tm_json_is(rewards, TM_JSON_OBJECT) && rewards->count &&
        !tm_json_has(rewards, reader->options->scorer)) {
        tm_reader_problem(reader, TM_PROBLEM_LOSS,
                          "the trial has no reward '%s'; --scorer takes %s",
                          reader->options->scorer, tm_reader_scorer_names(reader, rewards));
        return;
    }
    tm_emit_id_from(reader, tm_json_any(trial, "id", "started_at"));
    tm_emit_id_from(reader, tm_json_get(trial, "trial_name"));
    reader->head.rank = folder != NULL;
    name_batch(reader, trial);
    set_labels(reader, trial);
    emit_work(reader, trial, folder);
    if (reward) {
        tm_emit_score(reader, tm_json_real(reward, NULL));
        tm_set_string(reader, reader->finished, "scorer", reward->key);
        tm_reader_note_scorer(reader, rewards, reward->key);
        if (rewards->count > 1) tm_set(reader, reader->finished, "scores", rewards);
    }
    tm_emit_end(reader);
}

static gboolean read_trials(TmReader *reader, G_GNUC_UNUSED GError **error) {
    if (!reader->entry->is_folder) {
        for (const TmJson *trial; (trial = tm_reader_next(reader));)
            read_trial(reader, trial, NULL);
        return TRUE;
    }
    g_autoptr(TmEntry) file = tm_entry_find(reader->entry, "result.json");
    const TmJson *trial = tm_reader_json(reader, file);
    if (trial) read_trial(reader, trial, reader->entry);
    if (!file)
        tm_reader_problem(reader, TM_PROBLEM_WARNING,
                          "the trial has no result.json yet, and was left for the next time");
    return TRUE;
}

const TmFormat tm_format_harbor = {.name = "harbor",
                                   .summary = "the trials of a Harbor job",
                                   .recognises = recognises,
                                   .claims = claims,
                                   .read = read_trials,
                                   .joins_folder = TRUE};
