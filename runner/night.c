/* Makes ready what the trials of a night share. */
#include "runner/night.h"

#include "base/error.h"
#include "base/regex.h"
#include "runner/review.h"
#include "runner/scratch.h"
#include "runner/view.h"
#include "runner/workers.h"

#include <unistd.h>

enum { VERSION_TIMEOUT_MS = 30 * 1000 };

char *tm_night_kept_folder(const TmStore *store) {
    return g_strconcat(tm_store_path(store), "-workspaces", NULL);
}

static void add_real_path(GHashTable *private, const char *folder, const char *path) {
    char *real = tm_path_resolve(folder, path);
    if (real) g_hash_table_add(private, real);
}

static void add_store(GHashTable *private, const TmStore *store) {
    static const char *const endings[] = {"", "-wal", "-shm", "-workspaces"};
    g_autofree char *real = tm_path_resolve(NULL, tm_store_path(store));
    for (gsize i = 0; real && i < G_N_ELEMENTS(endings); i++)
        g_hash_table_add(private, g_strconcat(real, endings[i], NULL));
    g_autofree char *kept = tm_night_kept_folder(store);
    add_real_path(private, NULL, kept);
}

/* The history of a repository holds whatever its files do, and an older store holds old answers. */
static void add_records_above(GHashTable *private, const char *path) {
    g_autofree char *folder = g_strdup(path);
    for (char *end = strchr(folder, '\0'); end; end = strrchr(folder, '/')) {
        *end = '\0';
        add_real_path(private, *folder ? folder : "/", ".git");
        add_real_path(private, *folder ? folder : "/", ".tracemine");
    }
}

static GHashTable *list_private(const TmNight *night, const TmNightOptions *options,
                                const TmScratch *scratch) {
    GHashTable *private = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, night->suite->private);
    for (void *path; g_hash_table_iter_next(&each, &path, NULL);)
        g_hash_table_add(private, g_strdup(path));
    tm_view_add_private(private);
    add_store(private, options->store);
    g_hash_table_add(private, tm_scratch_parent(scratch));
    add_records_above(private, night->suite->folder);
    for (guint i = 0; i < night->suite->items->len; i++) {
        const TmFixture *fixture = &((const TmItem *)night->suite->items->pdata[i])->fixture;
        if (fixture->path) add_real_path(private, fixture->path, ".git");
    }
    for (guint i = 0; i < options->harnesses->len; i++)
        add_records_above(private, ((const TmHarness *)options->harnesses->pdata[i])->folder);
    return private;
}

static gboolean check_isolation(TmIsolation *isolation, const GPtrArray *items, TmArena *arena,
                                GError **error) {
    const TmItem *with_image = NULL, *without = NULL;
    for (guint i = 0; i < items->len; i++) {
        const TmItem *item = items->pdata[i];
        *(item->image ? &with_image : &without) = item;
    }
    if (with_image) {
        g_autofree char *podman = g_find_program_in_path("podman");
        g_autofree char *docker = g_find_program_in_path("docker");
        if (!(isolation->engine = tm_arena_strdup(arena, podman ? podman : docker)))
            return tm_fail(error, TM_ERROR_NOT_FOUND,
                           "%s: image: neither podman nor docker is on PATH",
                           with_image->config->path);
    }
    return !isolation->confined || !without || tm_isolation_check(isolation, error);
}

/* It stays unknown if the program will not say. */
static void ask_agent_version(const TmNight *night, TmHarness *harness, const TmItem *item) {
    TmArena *arena = harness->config->arena;
    const char *folder = tm_arena_printf(arena, "%s/version", night->isolation.scratch);
    TmSandboxPlan plan = {.workspace = folder,
                          .folder = folder,
                          .image = item->image,
                          .mounts = harness->visible,
                          .path = harness->path};
    g_autoptr(TmSandbox) sandbox = tm_sandbox_new(&night->isolation, &plan, NULL);
    if (!sandbox) return;
    TmLaunch launch = {
        .argv = tm_list_join(arena, harness->command, (const char *[]){"--version", NULL}),
        .timeout_ms = VERSION_TIMEOUT_MS,
        .errors_apart = TRUE};
    g_autoptr(TmProcess) process = tm_process_wait(tm_sandbox_start(sandbox, &launch));
    g_autoptr(TmRegex) number = tm_regex_builtin("\\d+(?:\\.\\d+)+[-+\\w.]*");
    TmMatch match;
    if (tm_process_succeeded(process) &&
        tm_regex_search(number, tm_text(process->output), 0, &match) == TM_REGEX_MATCH)
        harness->agent_version = tm_arena_copy(arena, match.group[0].data, match.group[0].length);
    tm_remove_tree(folder);
}

static TmJson *night_labels(const TmNightOptions *options, TmArena *arena) {
    TmJson *labels = tm_json_new(arena, TM_JSON_OBJECT);
    tm_json_add_integer(arena, labels, "trials", options->plan->trials_each);
    tm_json_add_integer(arena, labels, "planned_runs", options->plan->night_size);
    tm_json_add_integer(arena, labels, "planned_trials",
                        options->plan->trials_each * options->plan->items->len);
    TmJson *setup = tm_json_add(arena, labels, "setup", TM_JSON_OBJECT);
    tm_night_name_models(options->models, options->plan->items, arena, setup);
    if (options->request->shards) {
        tm_json_add_integer(arena, setup, "shards", options->request->shards);
        tm_json_add_integer(arena, labels, "shard", options->request->shard);
        tm_json_add_integer(arena, labels, "shard_trials", options->plan->share);
    }
    return labels;
}

static gboolean open_recorder_and_guards(TmNight *night, const TmNightOptions *options,
                                         TmArena *arena, GError **error) {
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) lists = g_ptr_array_new();
    g_ptr_array_add(lists, options->models->key_variables);
    for (guint i = 0; i < options->harnesses->len; i++)
        g_ptr_array_add(lists, ((const TmHarness *)options->harnesses->pdata[i])->env);
    for (guint i = 0; i < options->plan->items->len; i++)
        g_ptr_array_add(lists, ((const TmItem *)options->plan->items->pdata[i])->env);
    for (guint i = 0; i < lists->len; i++)
        for (char **name = lists->pdata[i]; name && *name; name++)
            if (g_getenv(*name)) g_hash_table_add(named, *name);
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(named, NULL);
    const char **values = tm_list_join(arena, names, NULL);
    for (const char **value = values; *value; value++) *value = g_getenv(*value);
    return (night->recorder = tm_recorder_new(options->store, options->settings, values, error)) &&
           (night->guards = tm_guards_new(options->settings, names, error));
}

static gboolean check_name(TmRecorder *recorder, const char *what, const char *name,
                           GError **error) {
    g_autoptr(GString) stored = g_string_new(NULL);
    tm_recorder_redact(recorder, tm_text(name), stored);
    return g_str_equal(stored->str, name) ||
           tm_fail(
               error, TM_ERROR_USAGE,
               "the name of the %s would be stored as %s, since it holds a secret or the value of a variable under `env`; choose another name",
               what, stored->str);
}

/* Runs are found again by these names. Redacted, those of different nights would be the same. */
static gboolean check_names(const TmNight *night, const TmNightOptions *options, GError **error) {
    const GPtrArray *harnesses = options->harnesses, *items = options->plan->items;
    for (guint i = 0; i < items->len; i++)
        if (!check_name(night->recorder, "case", ((const TmItem *)items->pdata[i])->id, error))
            return FALSE;
    for (guint i = 0; i < harnesses->len; i++)
        if (!check_name(night->recorder, "harness", ((const TmHarness *)harnesses->pdata[i])->name,
                        error))
            return FALSE;
    return check_name(night->recorder, "suite", night->suite->name, error) &&
           check_name(night->recorder, "batch", night->batch, error);
}

static gboolean make_kept_folder(TmNight *night, TmArena *arena, GError **error) {
    g_autofree char *kept = tm_night_kept_folder(night->store);
    night->kept = tm_arena_strdup(arena, kept);
    return g_mkdir_with_parents(kept, 0700) == 0 || tm_fail_errno(error, kept);
}

static gboolean run_in(TmNight *night, const TmNightOptions *options, TmArena *arena,
                       TmNightResult *result, GError **error) {
    const GPtrArray *items = options->plan->items;
    if (!check_isolation(&night->isolation, items, arena, error) ||
        !open_recorder_and_guards(night, options, arena, error) ||
        !check_names(night, options, error))
        return FALSE;
    const char **mounts = NULL;
    for (guint i = 0; i < options->harnesses->len; i++) {
        TmHarness *harness = options->harnesses->pdata[i];
        if (harness->adapter) ask_agent_version(night, harness, items->pdata[0]);
        mounts = tm_list_join(arena, mounts, harness->mounts);
    }
    night->stock = tm_stock_new(&night->isolation, mounts);
    night->labels = night_labels(options, arena);
    return tm_workers_run(night, options, result, error);
}

gboolean tm_night_run(const TmNightOptions *options, TmNightResult *result, GError **error) {
    g_autoptr(TmArena) arena = tm_arena_new();
    g_autoptr(TmScratch) scratch = tm_scratch_new(error);
    TmNight night = {.suite = options->suite,
                     .batch = options->plan->batch,
                     .store = options->store,
                     .keep = options->keep,
                     .models = options->models};
    if (!scratch || (options->keep_workspaces && !make_kept_folder(&night, arena, error)))
        return FALSE;
    g_autoptr(GHashTable) private = list_private(&night, options, scratch);
    g_autoptr(GCancellable) stop = g_cancellable_new();
    night.isolation = (TmIsolation){options->confined, scratch->path, private, NULL, stop};
    gboolean ran = run_in(&night, options, arena, result, error);
    if (night.kept) rmdir(night.kept);
    tm_stock_free(night.stock);
    tm_guards_free(night.guards);
    tm_recorder_free(night.recorder);
    return ran;
}
