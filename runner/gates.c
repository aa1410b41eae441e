#include "runner/gates.h"

#include "base/error.h"
#include "runner/case.h"
#include "runner/review.h"

/* Checks have a home of their own: in the agent's, a start-up file could rig them. */
static TmSandbox *sandbox_for(TmTrial *trial, const TmCheck *check, const char *workspace,
                              const char *folder, GError **error) {
    const char *home = tm_arena_printf(trial->arena, "%s/home", folder);
    if (!g_file_test(home, G_FILE_TEST_EXISTS) &&
        !tm_files_lay(trial->workspace.start->home, home, TM_KEEP_TIMES, error))
        return NULL;
    return tm_stock_sandbox(trial->night->stock, trial->item, workspace, folder, check->hosts,
                            trial->arena, error);
}

/* A harness's files may count towards a metric, and are none of the agent's doing. */
static void *baseline_key(const TmTrial *trial) {
    return trial->workspace.laid->list->len ? (void *)trial->harness : NULL;
}

static double baseline_of(const TmTrial *trial, const TmCheck *check) {
    if (check->type != TM_CHECK_METRIC) return NAN;
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED =
        g_mutex_locker_new(&((TmSuiteCase *)trial->item)->baselines);
    return *(const double *)g_hash_table_lookup(check->baselines, baseline_key(trial));
}

static gboolean measure_baseline(TmTrial *trial, TmCheck *check, GError **error) {
    const TmSuiteCase *entry = (const TmSuiteCase *)trial->item;
    const char *folder = tm_arena_printf(trial->arena, "%s/baseline", trial->folder);
    const char *workspace = tm_arena_printf(trial->arena, "%s/workspace", folder);
    g_autoptr(GString) evidence = g_string_new(NULL);
    g_autoptr(TmSandbox) sandbox = NULL;
    double value = NAN;
    gboolean measured =
        tm_files_lay(trial->workspace.start->workspace, workspace, TM_KEEP_TIMES, error) &&
        tm_files_lay(trial->workspace.laid, workspace, TM_NEW_TIMES, error) &&
        tm_files_lay(entry->hidden, workspace, TM_NEW_TIMES, error) &&
        (sandbox = sandbox_for(trial, check, workspace, folder, error)) &&
        tm_check_measure(check, sandbox, &value, evidence, error);
    tm_remove_tree(folder);
    if (!measured) return FALSE;
    if (isnan(value))
        return tm_fail(error, TM_ERROR_PARSE, "metric `%s`, before any change: %s", check->name,
                       evidence->str);
    g_hash_table_insert(check->baselines, baseline_key(trial), g_memdup2(&value, sizeof value));
    return TRUE;
}

gboolean tm_gates_prepare(TmTrial *trial, GError **error) {
    TmSuiteCase *entry = (TmSuiteCase *)trial->item;
    gboolean ready = TRUE;
    g_mutex_lock(&entry->baselines);
    for (TmCheck *check = entry->checks; ready && check < entry->checks + entry->check_count;
         check++)
        if (check->type == TM_CHECK_METRIC &&
            !g_hash_table_contains(check->baselines, baseline_key(trial)))
            ready = measure_baseline(trial, check, error);
    g_mutex_unlock(&entry->baselines);
    return ready;
}

/* A rule is what the runner asks of every case; it passes if there are no offences. */
static gboolean add_rule(TmTrial *trial, const char *name, const char *gate, const char *offences) {
    TmJson *payload = tm_json_new(trial->arena, TM_JSON_OBJECT);
    tm_json_add_string(trial->arena, payload, "check", name);
    tm_json_add_string(trial->arena, payload, "gate", gate);
    tm_json_add_boolean(trial->arena, payload, "builtin", TRUE);
    const char *clean = tm_arena_printf(trial->arena, "no offence in %u changed file(s)",
                                        trial->changes ? trial->changes->list->len : 0);
    tm_trial_add_check(trial, payload, !*offences, *offences ? offences : clean);
    return !*offences;
}

static gboolean passes_scope(TmTrial *trial, const TmSuiteCase *entry) {
    if (!tm_case_has_scope(entry)) return TRUE;
    g_autoptr(GString) offences = g_string_new(NULL);
    for (guint i = 0; i < trial->changes->list->len; i++) {
        const TmFileChange *change = &g_array_index(trial->changes->list, TmFileChange, i);
        const char *forbidden = tm_glob_find(entry->forbidden, change->path);
        if (forbidden)
            g_string_append_printf(offences, "forbidden path changed: %s (matches %s)\n",
                                   change->path, forbidden);
        else if (*entry->allowed && !tm_glob_find(entry->allowed, change->path))
            g_string_append_printf(offences, "changed outside the allowed paths: %s\n",
                                   change->path);
    }
    return add_rule(trial, TM_SCOPE_CHECK, "scope", offences->str);
}

static gboolean passes_guards(TmTrial *trial, const TmSuiteCase *entry) {
    GString *offences[TM_GUARDS];
    for (TmGuard guard = 0; guard < TM_GUARDS; guard++) offences[guard] = g_string_new(NULL);
    tm_guards_inspect(trial->night->guards, trial->changes, offences);
    gboolean passed = TRUE;
    for (TmGuard guard = 0; guard < TM_GUARDS; guard++) {
        if (!entry->waived[guard])
            passed &= add_rule(trial, tm_guard_names[guard], "safety", offences[guard]->str);
        g_string_free(offences[guard], TRUE);
    }
    return passed;
}

/* Before every check, as the one before may have run the agent's code, which can rewrite them or
 * lock the way to them. */
static gboolean lay_hidden_files(const TmTrial *trial, GError **error) {
    const TmFiles *hidden = ((const TmSuiteCase *)trial->item)->hidden;
    chmod(trial->workspace.folder, S_IRWXU);
    return tm_files_lay(hidden, trial->workspace.folder, TM_NEW_TIMES, error);
}

static gboolean run_check(TmTrial *trial, const TmCheck *check, gboolean *passed, GError **error) {
    TmArena *arena = trial->arena;
    TmJson *payload = tm_json_new(arena, TM_JSON_OBJECT);
    tm_json_add_string(arena, payload, "check", check->name);
    if (check->weight)
        tm_json_add_real(arena, payload, "weight", check->weight);
    else
        tm_json_add_string(arena, payload, "gate", check->gate);
    if (check->hidden) tm_json_add_boolean(arena, payload, "hidden", TRUE);
    tm_journal_put(&trial->journal, TM_EVENT_VERIFICATION_STARTED, payload);

    gint64 started_us = g_get_monotonic_time();
    const char *workspace = trial->workspace.folder;
    const char *folder = tm_arena_printf(arena, "%s/checks", trial->folder);
    g_autoptr(GString) evidence = g_string_new(NULL);
    g_autoptr(TmSandbox) sandbox = NULL;
    if (!lay_hidden_files(trial, error) ||
        (check->argv && !(sandbox = sandbox_for(trial, check, workspace, folder, error))) ||
        !tm_check_run(check, sandbox, workspace, baseline_of(trial, check), passed, evidence,
                      error))
        return tm_fail_within(error, "check `%s`: ", check->name);
    tm_json_add_integer(arena, payload, "duration_ms",
                        (g_get_monotonic_time() - started_us) / 1000);
    tm_trial_add_check(trial, payload, *passed, evidence->str);
    return TRUE;
}

typedef struct {
    double earned, possible;
} Points;

/* A budget is worth one point, of which a run earns less the further it is over. */
static void add_budget(Points *points, double budget, double used) {
    if (!budget || isnan(used)) return;
    points->possible++;
    points->earned += used <= budget ? 1 : budget / used;
}

static gboolean score(TmTrial *trial, const TmSuiteCase *entry, GError **error) {
    Points points = {0};
    for (const TmCheck *check = entry->checks; check < entry->checks + entry->check_count;
         check++) {
        gboolean passed = FALSE;
        if (check->weight && !run_check(trial, check, &passed, error)) return FALSE;
        points.possible += check->weight;
        points.earned += passed ? check->weight : 0;
    }
    add_budget(&points, entry->cost_budget_usd, trial->agent.cost_usd);
    add_budget(&points, (double)entry->step_budget, (double)trial->agent.tool_calls);
    trial->score = points.possible ? points.earned / points.possible : 1;
    return TRUE;
}

gboolean tm_gates_judge(TmTrial *trial, GError **error) {
    const TmSuiteCase *entry = (const TmSuiteCase *)trial->item;
    trial->outcome = TM_OUTCOME_FAIL;
    g_autoptr(GError) fault = NULL;
    if (!tm_trial_find_changes(trial, entry->generated, &fault)) {
        if (g_error_matches(fault, TM_ERROR, TM_ERROR_LIMIT))
            return !add_rule(trial, TM_SCOPE_CHECK, "scope", fault->message);
        return g_propagate_error(error, g_steal_pointer(&fault)), FALSE;
    }
    gboolean all_passed = passes_scope(trial, entry);
    all_passed &= passes_guards(trial, entry);
    if (trial->agent.limit) return TRUE;
    for (const TmCheck *check = entry->checks; check < entry->checks + entry->check_count;
         check++) {
        gboolean passed = TRUE;
        if (!check->weight && !run_check(trial, check, &passed, error)) return FALSE;
        all_passed &= passed;
    }
    if (!all_passed) return TRUE;
    trial->outcome = TM_OUTCOME_PASS;
    if (!score(trial, entry, error)) return FALSE;
    return !*entry->rubric || tm_trial_review(trial, entry->rubric, entry->high_risk, error);
}
