#include "runner/trial.h"

#include "base/error.h"
#include "runner/adapter.h"

#include <stdio.h>

enum { BYTES_PER_TOKEN = 4 };

/* The same on every shard and after every resume. */
static const char *run_id_of(const TmTrial *trial) {
    const char *parts[] = {trial->night->batch, trial->night->suite->name, trial->item->id,
                           trial->harness->name};
    guint64 hash = (guint64)trial->number << 32 | (guint64)trial->attempt;
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) hash = tm_hash(tm_text(parts[i]), hash);
    return tm_hash_text(trial->arena, hash);
}

static void describe_conditions(const TmTrial *trial, TmJson *started) {
    TmArena *arena = trial->arena;
    const TmHarness *harness = trial->harness;
    TmJson *setup = tm_json_add(arena, started, "setup", TM_JSON_OBJECT);
    tm_json_add_string(arena, setup, "sandbox",
                       trial->night->isolation.confined ? "bubblewrap" : "none");
    tm_json_add_string(arena, setup, "agent",
                       tm_agent_names[harness->adapter ? harness->adapter - tm_adapters + 1 : 0]);
    tm_json_add_string(arena, setup, "agent_version", harness->agent_version);
    tm_json_add_string(arena, started, "image", trial->item->image);
    TmJson *budget = tm_json_add(arena, started, "budget", TM_JSON_OBJECT);
    tm_json_add_real(arena, budget, "timeout_seconds", (double)trial->item->timeout_ms / 1000);
    if (trial->item->max_iterations)
        tm_json_add_integer(arena, budget, "max_iterations", trial->item->max_iterations);
    if (harness->guides->count) tm_json_add_node(arena, started, "guides", harness->guides);
}

static void record_start(TmTrial *trial) {
    TmArena *arena = trial->arena;
    const TmItem *item = trial->item;
    const TmHarness *harness = trial->harness;
    const char *labels[][2] = {{"suite", trial->night->suite->name},
                               {"case_id", item->id},
                               {"case_version", tm_hash_text(arena, item->version)},
                               {"harness", harness->name},
                               {"harness_version", harness->version},
                               {"workflow_rev", harness->commit},
                               {"model", harness->model},
                               {"batch", trial->night->batch},
                               {"category", item->category},
                               {"difficulty", item->difficulty},
                               {"task", item->task}};
    TmJson *started = tm_json_new(arena, TM_JSON_OBJECT);
    for (gsize i = 0; i < G_N_ELEMENTS(labels); i++)
        tm_json_add_string(arena, started, labels[i][0], labels[i][1]);
    tm_json_add_integer(arena, started, "trial", trial->number);
    tm_json_add_integer(arena, started, "attempt", trial->attempt);
    tm_json_add_node(arena, started, "labels", harness->labels);
    tm_json_add_list(arena, started, "tags", item->tags);
    describe_conditions(trial, started);
    started = tm_json_overlay(arena, started, item->labels);
    tm_journal_put(&trial->journal, TM_EVENT_RUN_STARTED,
                   tm_json_overlay(arena, started, trial->night->labels));
}

static void record_context(TmTrial *trial, const TmFiles *files, const char *prefix) {
    for (guint i = 0; i < files->list->len; i++) {
        const TmFile *file = files->list->pdata[i];
        if (S_ISDIR(file->mode) || tm_files_find(files, file->path) != file) continue;
        g_autofree char *name = g_strconcat(prefix, file->path, NULL);
        TmJson *payload = tm_json_new(trial->arena, TM_JSON_OBJECT);
        tm_json_add_string(trial->arena, payload, "name",
                           tm_journal_text(&trial->journal, tm_text(name)));
        tm_json_add_integer(trial->arena, payload, "tokens",
                            (file->size + BYTES_PER_TOKEN - 1) / BYTES_PER_TOKEN);
        tm_json_add_boolean(trial->arena, payload, "estimated", TRUE);
        tm_journal_put(&trial->journal, TM_EVENT_CONTEXT_LOADED, payload);
    }
}

static gboolean fill_workspace(TmTrial *trial, TmFiles *laid, GError **error) {
    const TmStart *start = trial->workspace.start;
    const char *workspace = trial->workspace.folder;
    const char *home = tm_arena_printf(trial->arena, "%s/home", trial->folder);
    g_autoptr(TmFiles) laid_at_home = tm_files_new();
    for (guint i = 0; i < trial->harness->overlay_count; i++) {
        const TmOverlay *overlay = &trial->harness->overlays[i];
        if (tm_overlay_applies(overlay, trial->item) &&
            !tm_files_add(overlay->in_home ? laid_at_home : laid, overlay->from, overlay->to,
                          TM_LIST_NO_GIT | TM_LIST_FOLLOW, error))
            return FALSE;
    }
    record_context(trial, laid, "");
    record_context(trial, laid_at_home, "~/");
    return tm_files_lay(start->workspace, workspace, TM_KEEP_TIMES, error) &&
           tm_files_lay(laid, workspace, TM_NEW_TIMES, error) &&
           tm_files_lay(start->home, home, TM_KEEP_TIMES, error) &&
           tm_files_lay(laid_at_home, home, TM_NEW_TIMES, error);
}

static gboolean play(TmTrial *trial, TmFiles *laid, GError **error) {
    const TmItem *item = trial->item;
    const TmHarness *harness = trial->harness;
    trial->workspace.start = tm_stock_get(trial->night->stock, item, trial->tries, error);
    if (!trial->workspace.start || !fill_workspace(trial, laid, error)) return FALSE;
    TmSandboxPlan plan = {.workspace = trial->workspace.folder,
                          .folder = trial->folder,
                          .image = item->image,
                          .mounts = tm_list_join(trial->arena, harness->visible, item->mounts),
                          .path = harness->path,
                          .passed = harness->env,
                          .hosts = harness->hosts,
                          .shares_a_loopback = item->shares_a_loopback};
    g_autoptr(TmSandbox) sandbox = tm_sandbox_new(&trial->night->isolation, &plan, error);
    if (!sandbox) return FALSE;
    trial->workspace_inside = tm_sandbox_workspace_inside(sandbox);
    trial->agent.sandbox = trial->sandbox = sandbox;
    gboolean played = (!item->kind->prepare || item->kind->prepare(trial, error)) &&
                      item->kind->play(trial, error);
    trial->agent.sandbox = trial->sandbox = NULL;
    if (!played) return FALSE;
    const TmAgent *agent = &trial->agent;
    gboolean again = agent->state == TM_AGENT_CRASHED && !trial->last_try && !agent->denied;
    return (agent->state != TM_AGENT_OUTAGE && !again) ||
           tm_fail(error, TM_ERROR_IO, "%s", agent->error);
}

const char *tm_trial_say(TmTrial *trial, const char *message) {
    if (trial->agent.turns || g_strcmp0(message, trial->item->task) != 0)
        tm_journal_put_message(&trial->journal, "user", message);
    return tm_agent_turn(&trial->agent, message) ? trial->agent.reply : NULL;
}

gboolean tm_trial_find_changes(TmTrial *trial, const char *const *generated, GError **error) {
    trial->workspace.generated = generated;
    trial->changes = tm_changes_find(&trial->workspace, trial->folder, &trial->journal, error);
    if (!trial->changes) return FALSE;
    tm_json_add_string(trial->arena, trial->finished, "diff", trial->changes->diff);
    return tm_changes_cut_links(trial->changes, trial->workspace.folder, trial->workspace_inside,
                                error);
}

void tm_trial_add_check(TmTrial *trial, TmJson *payload, gboolean passed, const char *output) {
    tm_json_add_string(trial->arena, payload, "output",
                       tm_journal_text(&trial->journal, tm_text(output)));
    tm_journal_put(&trial->journal,
                   passed ? TM_EVENT_VERIFICATION_PASSED : TM_EVENT_VERIFICATION_FAILED, payload);
}

static void keep_workspace(TmTrial *trial) {
    const char *to =
        tm_arena_printf(trial->arena, "%s/%s", trial->night->kept, trial->journal.run_id);
    g_autoptr(GError) error = NULL;
    if (rename(trial->workspace.folder, to) != 0) {
        g_autoptr(TmFiles) files = tm_files_list(trial->workspace.folder, TM_LIST_UNLOCK, &error);
        if (files) tm_files_lay(files, to, TM_KEEP_TIMES, &error);
    }
    tm_json_add_string(trial->arena, trial->finished, error ? "workspace_lost" : "workspace",
                       tm_journal_text(&trial->journal, tm_text(error ? error->message : to)));
}

static const char *model_of(const TmTrial *trial) {
    return trial->harness->model ? trial->harness->model : trial->agent.model;
}

/* Returns the payload of its run_finished. */
static const TmJson *record_finish(TmTrial *trial, const char *error) {
    TmArena *arena = trial->arena;
    const TmAgent *agent = &trial->agent;
    if (agent->model && !trial->harness->model) {
        TmJson *more = tm_json_new(arena, TM_JSON_OBJECT);
        tm_json_add_string(arena, more, "model", agent->model);
        tm_journal_put(&trial->journal, TM_EVENT_RUN_STARTED, more);
    }
    TmJson *finished = tm_json_new(arena, TM_JSON_OBJECT);
    tm_json_add_string(arena, finished, "outcome", tm_outcome_names[trial->outcome]);
    tm_json_add_real(arena, finished, "score", trial->score);
    if (error)
        tm_json_add_string(arena, finished, "error",
                           tm_journal_text(&trial->journal, tm_text(error)));
    tm_json_add_string(arena, finished, "limit", agent->limit);
    if (agent->turns) tm_json_add_integer(arena, finished, "duration_ms", agent->duration_ms);
    if (agent->iterations) tm_json_add_integer(arena, finished, "iterations", agent->iterations);
    tm_json_add_integer(arena, finished, "input_tokens", agent->input_tokens);
    tm_json_add_integer(arena, finished, "cached_tokens", agent->cached_tokens);
    tm_json_add_integer(arena, finished, "output_tokens", agent->output_tokens);
    tm_json_add_real(arena, finished, "cost_usd", agent->cost_usd);
    finished = tm_json_overlay(arena, finished, trial->finished);
    tm_journal_put(&trial->journal, TM_EVENT_RUN_FINISHED, finished);
    return finished;
}

static void begin(TmTrial *trial, TmArena *arena, const TmFiles *laid) {
    trial->arena = arena;
    TmKeep keep = MAX(trial->night->keep, trial->item->keep);
    trial->journal = (TmJournal){.recorder = trial->night->recorder,
                                 .run_id = run_id_of(trial),
                                 .keep = keep,
                                 .arena = arena};
    trial->folder =
        tm_arena_printf(arena, "%s/%s", trial->night->isolation.scratch, trial->journal.run_id);
    trial->workspace = (TmWorkspace){
        .folder = tm_arena_printf(arena, "%s/workspace", trial->folder), .laid = laid};
    trial->agent =
        (TmAgent){.harness = trial->harness, .item = trial->item, .journal = &trial->journal};
    tm_agent_begin(&trial->agent);
    trial->finished = tm_json_new(arena, TM_JSON_OBJECT);
    trial->outcome = TM_OUTCOME_UNJUDGED;
    trial->score = NAN;
}

TmTrialResult tm_trial_run(TmTrial *trial) {
    g_autoptr(TmArena) arena = tm_arena_new();
    g_autoptr(TmFiles) laid = tm_files_new();
    g_autoptr(GError) error = NULL;
    begin(trial, arena, laid);
    record_start(trial);
    const TmAgent *agent = &trial->agent;
    gboolean played = play(trial, laid, &error);
    gboolean judged = played && trial->item->kind->judge(trial, &error);
    if (agent->limit || !judged) {
        trial->outcome = agent->limit ? TM_OUTCOME_FAIL : TM_OUTCOME_INVALID;
        trial->score = NAN;
    }
    if (trial->night->kept && played && trial->outcome != TM_OUTCOME_PASS) keep_workspace(trial);
    const TmJson *finished =
        record_finish(trial, error && !agent->limit ? error->message : agent->error);
    g_clear_pointer(&trial->changes, tm_changes_free);
    tm_remove_tree(trial->folder);
    return (TmTrialResult){
        .outcome = trial->outcome,
        .worth_retrying = !played && !agent->limit,
        .spent = tm_spending_of(finished, model_of(trial), trial->night->models->prices)};
}
