#include "runner/harness.h"

#include "runner/adapter.h"
#include "runner/process.h"
#include "runner/view.h"

#include <unistd.h>

gboolean tm_overlay_applies(const TmOverlay *overlay, const TmItem *item) {
    return tm_list_admits(overlay->categories, (const char *[]){item->category, NULL}) &&
           tm_list_admits(overlay->difficulties, (const char *[]){item->difficulty, NULL}) &&
           tm_list_admits(overlay->cases, (const char *[]){item->id, NULL}) &&
           tm_list_admits(overlay->tags, item->tags);
}

gboolean tm_overlay_applies_to_any(const TmOverlay *overlay, const GPtrArray *items) {
    for (guint i = 0; i < items->len; i++)
        if (tm_overlay_applies(overlay, items->pdata[i])) return TRUE;
    return FALSE;
}

static void hash_path(const TmForm *form, const char *key, const char *path, guint64 *hash) {
    g_autoptr(GError) error = NULL;
    if (path && !tm_path_hash(path, TM_LIST_FOLLOW, hash, &error))
        tm_form_fault(form, key, "%s", error->message);
}

static void read_condition(const TmForm *form, TmOverlay *overlay) {
    TmForm when = tm_form_within(form, "when", tm_config_get(form->object, "when"), 0);
    if (!when.object) return;
    tm_form_keys(&when, (const char *[]){"category", "difficulty", "tag", "case", NULL});
    overlay->categories = tm_form_list(&when, "category");
    overlay->difficulties = tm_form_list(&when, "difficulty");
    overlay->tags = tm_form_list(&when, "tag");
    overlay->cases = tm_form_list(&when, "case");
}

static void read_overlay(const TmForm *form, TmOverlay *overlay) {
    if (!tm_form_keys(form, (const char *[]){"from", "to", "when", NULL})) return;
    const char *from = tm_form_required(form, "from"), *to = tm_form_required(form, "to");
    overlay->from = tm_form_path(form, "from", from);
    read_condition(form, overlay);
    if (!overlay->from || !to) return;
    overlay->in_home = g_str_has_prefix(to, "~/");
    gboolean into_folder = (g_str_has_suffix(to, "/") || g_str_equal(to, ".")) &&
                           !g_file_test(overlay->from, G_FILE_TEST_IS_DIR);
    g_autofree char *name = into_folder ? g_path_get_basename(from) : NULL;
    g_autofree char *whole = g_build_filename(overlay->in_home ? to + 2 : to, name, NULL);
    overlay->to = tm_form_inner_path(form, "to", whole);
}

static void list_guides(TmHarness *harness, const TmOverlay *overlay) {
    TmArena *arena = harness->config->arena;
    g_autoptr(TmFiles) files = tm_files_new();
    if (overlay->to)
        tm_files_add(files, overlay->from, overlay->to, TM_LIST_NO_GIT | TM_LIST_FOLLOW, NULL);
    for (guint i = 0; i < files->list->len; i++) {
        const TmFile *file = files->list->pdata[i];
        g_autofree char *name = g_utf8_make_valid(file->path, -1);
        if (!S_ISDIR(file->mode))
            tm_json_add_string(arena, harness->guides, NULL,
                               tm_arena_printf(arena, "%s%s", overlay->in_home ? "~/" : "", name));
    }
}

static void read_overlays(const TmForm *form, TmHarness *harness, guint64 *hash) {
    const TmJson *list = tm_form_array(form, "files");
    harness->overlays = tm_arena_new0(form->config->arena, TmOverlay, list ? list->count : 1);
    harness->guides = tm_json_new(form->config->arena, TM_JSON_ARRAY);
    TM_JSON_EACH (entry, list) {
        TmOverlay *overlay = &harness->overlays[harness->overlay_count++];
        TmForm inner = tm_form_within(form, "files", entry, harness->overlay_count);
        read_overlay(&inner, overlay);
        hash_path(&inner, "from", overlay->from, hash);
        list_guides(harness, overlay);
    }
}

static void show(TmHarness *harness, const char *path) {
    TmArena *arena = harness->config->arena;
    harness->visible =
        tm_list_join(arena, harness->visible, (const char *[]){tm_arena_strdup(arena, path), NULL});
}

/* Returns the real path of a program on the user's PATH, which the sandbox will then see. */
static const char *show_program(TmHarness *harness, const char *name) {
    g_autofree char *found = g_find_program_in_path(name);
    g_autofree char *real = found ? tm_path_resolve(NULL, found) : NULL;
    if (real) show(harness, real);
    return tm_arena_strdup(harness->config->arena, real);
}

/* A program from npm needs the packages beside it, and Node.js. */
static void show_npm_package(TmHarness *harness, const char *program) {
    static const char packages[] = "/node_modules";
    const char *within = strstr(program, "/node_modules/");
    if (!within) return;
    g_autofree char *folder = g_strndup(program, within - program + strlen(packages));
    show(harness, folder);
    const char *node = show_program(harness, "node");
    g_autofree char *bin = node ? g_path_get_dirname(node) : NULL;
    harness->path[0] = tm_arena_strdup(harness->config->arena, bin);
}

/* The system would look for an interpreter whose name ends in a carriage return. */
static gboolean is_a_crlf_script(const char *path) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;
    TmText text = tm_bytes_text(bytes);
    const char *end = tm_text_starts(text, "#!") ? tm_text_find(text, "\n") : NULL;
    return end && end[-1] == '\r';
}

/* A word that names a file beside the harness file, such as agent.py, is made absolute. */
static void resolve_word(const TmForm *form, TmHarness *harness, const char **word, guint64 *hash) {
    gboolean is_program = word == harness->command;
    g_autofree char *real = tm_path_resolve(form->base, *word);
    if (!real || !g_file_test(real, G_FILE_TEST_IS_REGULAR)) {
        if (is_program && strchr(*word, '/'))
            tm_form_fault(form, "command", "%s: no such program", *word);
        return;
    }
    if (is_program && access(real, X_OK) != 0)
        tm_form_fault(form, "command", "%s is not executable; try chmod +x", *word);
    if (is_program && is_a_crlf_script(real))
        tm_form_fault(form, "command", "%s cannot start with CRLF line ends; save it with LF",
                      *word);
    if (!g_path_is_absolute(*word) || tm_path_within(real, form->base))
        hash_path(form, "command", real, hash);
    /* A link keeps its name where it can be seen: a virtual environment's interpreter needs it. */
    if (!tm_path_within_any(*word, harness->mounts) &&
        !tm_path_within_any(*word, tm_system_folders))
        *word = tm_arena_strdup(form->config->arena, real);
    if (is_program) show(harness, real);
}

static void read_command(const TmForm *form, TmHarness *harness, guint64 *hash) {
    TmArena *arena = form->config->arena;
    const char *line = tm_json_string(tm_config_get(form->object, "command"), NULL);
    g_auto(GStrv) words = NULL;
    harness->command = tm_form_list(form, "command");
    if (line && g_shell_parse_argv(line, NULL, &words, NULL)) {
        harness->command = tm_list_join(arena, (const char **)words, NULL);
        for (const char **word = harness->command; *word; word++)
            *word = tm_arena_strdup(arena, *word);
    }
    for (const char **word = harness->command; *word; word++)
        resolve_word(form, harness, word, hash);
    if (!*harness->command && !harness->adapter) tm_form_fault(form, "command", "is missing");
    if (!harness->adapter) return;
    if (!*harness->command)
        harness->command =
            tm_list_join(arena, (const char *[]){harness->adapter->program, NULL}, NULL);
    const char *name = *harness->command;
    const char *program = strchr(name, '/') ? name : show_program(harness, name);
    if (!program) {
        tm_form_fault(form, "agent", "%s is not on PATH; install %s from npm, or give `command`",
                      name, harness->adapter->package);
        return;
    }
    *harness->command = program;
    show_npm_package(harness, program);
}

static void read_harness(const TmForm *form, TmHarness *harness) {
    TmArena *arena = form->config->arena;
    guint faults_before = form->faults->len;
    int agent = tm_form_choice(form, "agent", tm_agent_names, 0);
    gboolean known_agent = form->faults->len == faults_before;
    harness->adapter = agent ? &tm_adapters[agent - 1] : NULL;
    harness->name = tm_form_required(form, "name");
    harness->model = tm_form_text(form, "model");
    harness->env = tm_form_names(form, "env");
    harness->hosts = tm_form_hosts(form, "network");
    if (!harness->hosts && harness->adapter)
        harness->hosts = tm_adapter_hosts(harness->adapter, harness->env, arena);
    harness->mounts = tm_form_paths(form, "mounts");
    harness->visible = tm_list_join(arena, harness->mounts, (const char *[]){form->base, NULL});
    harness->path = tm_arena_new0(arena, const char *, 2);
    harness->labels = tm_config_get(form->object, "labels");
    if (harness->labels && harness->labels->type != TM_JSON_OBJECT)
        tm_form_fault(form, "labels", "expected keys with values");

    guint64 hash = tm_json_hash(form->object);
    if (known_agent) read_command(form, harness, &hash);
    read_overlays(form, harness, &hash);
    for (const char **source = tm_form_paths(form, "sources"); *source; source++)
        hash_path(form, "sources", *source, &hash);
    harness->version = tm_hash_text(arena, hash);
    g_autofree char *commit = tm_process_ask(
        (const char *[]){"git", "rev-parse", "--verify", "HEAD", NULL}, form->base, NULL);
    harness->commit = tm_arena_strdup(arena, commit);
}

TmHarness *tm_harness_load(const char *path, GPtrArray *faults) {
    static const char *const keys[] = {"name",    "agent",  "command",     "model",
                                       "files",   "env",    "mounts",      "network",
                                       "sources", "labels", "description", NULL};
    GError *error = NULL;
    g_autoptr(TmConfig) config = tm_config_load(path, &error);
    TmForm form = {.config = config, .object = config ? config->root : NULL, .faults = faults};
    tm_form_note(&form, &error);
    if (!config || !tm_form_keys(&form, keys)) return NULL;
    g_autofree char *folder = g_path_get_dirname(path), *real = tm_path_resolve(NULL, folder);
    form.base = tm_arena_strdup(config->arena, real);
    TmHarness *harness = tm_arena_new0(config->arena, TmHarness, 1);
    harness->config = g_steal_pointer(&config);
    harness->folder = form.base;
    if (g_str_equal(real, "/"))
        tm_form_fault(&form, "name", "the agent may read this file's folder, so that cannot be /");
    read_harness(&form, harness);
    return harness;
}

void tm_harness_free(TmHarness *harness) {
    if (harness) tm_config_free(harness->config);
}

TmJson *tm_harness_names(TmArena *arena, const GPtrArray *harnesses) {
    TmJson *names = tm_json_new(arena, TM_JSON_ARRAY);
    for (guint i = 0; i < harnesses->len; i++)
        tm_json_add_string(arena, names, NULL, ((const TmHarness *)harnesses->pdata[i])->name);
    return names;
}
