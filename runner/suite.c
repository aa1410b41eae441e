#include "runner/suite.h"

#include "base/error.h"
#include "runner/case.h"
#include "runner/files.h"
#include "runner/question.h"

enum { DEFAULT_TIMEOUT_MS = 900 * 1000, DEFAULT_SETUP_TIMEOUT_MS = 1800 * 1000 };

static const TmItemKind *const kinds[] = {&tm_case_kind, &tm_question_kind};

TmForm tm_suite_open(TmSuite *suite, const char *path) {
    g_autofree char *shown = g_build_filename(suite->path, path, NULL);
    GError *error = NULL;
    TmConfig *config = tm_config_load(shown, &error);
    TmForm form = {config, config ? config->root : NULL, suite->folder, NULL, suite->faults};
    tm_form_note(&form, &error);
    if (config) g_ptr_array_add(suite->configs, config);
    return form;
}

static guint64 hash_of_substance(const TmJson *object) {
    static const char *const descriptive[] = {"title", "description", "category", "difficulty",
                                              "tags",  "wave",        "$schema"};
    guint64 hash = 0;
    TM_JSON_EACH (member, object) {
        gboolean counts = TRUE;
        for (gsize i = 0; i < G_N_ELEMENTS(descriptive); i++)
            counts &= !tm_config_same_key(member->key, descriptive[i]);
        if (counts) hash += tm_hash(tm_json_key(member), tm_json_hash(member));
    }
    return hash;
}

TmItem *tm_suite_add_item(TmSuite *suite, const TmItemKind *kind, const TmForm *form) {
    TmItem *item = tm_arena_alloc0(form->config->arena, kind->size);
    item->kind = kind;
    item->config = form->config;
    item->id = tm_form_required(form, "id");
    item->category = tm_form_text(form, "category");
    item->difficulty = tm_form_text(form, "difficulty");
    item->tags = tm_form_list(form, "tags");
    item->version = hash_of_substance(form->object);
    item->labels = tm_json_new(form->config->arena, TM_JSON_OBJECT);
    item->setup = tm_form_list(form, "setup");
    item->setup_timeout_ms = tm_form_timeout(form, "setupTimeoutSeconds", DEFAULT_SETUP_TIMEOUT_MS);
    item->mounts = tm_form_paths(form, "mounts");
    item->image = tm_form_text(form, "image");
    item->env = tm_form_names(form, "env");
    item->timeout_ms = tm_form_timeout(form, "timeoutSeconds", DEFAULT_TIMEOUT_MS);
    item->max_iterations = tm_form_count(form, "maxIterations");
    tm_json_add_string(form->config->arena, item->labels, "title", tm_form_text(form, "title"));
    g_ptr_array_add(suite->items, item);
    return item;
}

/* The folders above it count too, for when a harness file lies in the suite's own folder. */
static void keep_private(TmSuite *suite, const char *path) {
    g_hash_table_add(suite->private, g_strdup(path));
    if (!tm_path_within(path, suite->folder) || g_str_equal(path, suite->folder)) return;
    for (const char *slash = path + strlen(suite->folder); (slash = strchr(slash + 1, '/'));)
        g_hash_table_add(suite->private, g_strndup(path, slash - path));
}

void tm_suite_claim(TmSuite *suite, TmItem *item, const char *path) {
    if (!path) return;
    guint64 *hash = g_hash_table_lookup(suite->hashes, path);
    if (!hash) {
        hash = tm_arena_new0(suite->arena, guint64, 1);
        g_hash_table_insert(suite->hashes, tm_arena_strdup(suite->arena, path), hash);
        keep_private(suite, path);
        g_autoptr(GError) error = NULL;
        if (!tm_path_hash(path, TM_LIST_ALL, hash, &error))
            g_ptr_array_add(suite->faults,
                            g_strdup_printf("%s: %s", item->config->path, error->message));
    }
    item->version = tm_hash(tm_text("content"), item->version ^ *hash);
}

void tm_suite_set_fixture(TmSuite *suite, TmItem *item, TmFixture fixture) {
    item->fixture = fixture;
    if (!fixture.commit) {
        tm_suite_claim(suite, item, fixture.path);
        return;
    }
    keep_private(suite, fixture.path);
    item->version = tm_hash(tm_text(fixture.commit), item->version);
}

static int by_id(const void *a, const void *b) {
    return g_strcmp0((*(TmItem *const *)a)->id, (*(TmItem *const *)b)->id);
}

static void note_repeated_ids(TmSuite *suite) {
    for (guint i = 1; i < suite->items->len; i++) {
        const TmItem *before = suite->items->pdata[i - 1], *item = suite->items->pdata[i];
        if (before->id && g_str_equal(before->id, item->id))
            g_ptr_array_add(suite->faults,
                            g_strdup_printf("%s: id: %s is repeated; %s has it too",
                                            item->config->path, item->id, before->config->path));
    }
}

TmSuite *tm_suite_load(const char *path, GError **error) {
    g_autofree char *folder = tm_path_resolve(NULL, path);
    if (!folder) return tm_fail_errno(error, path), NULL;
    g_autoptr(TmSuite) suite = g_new(TmSuite, 1);
    TmArena *arena = tm_arena_new();
    g_autofree char *name = g_filename_display_basename(folder);
    *suite = (TmSuite){.name = tm_arena_strdup(arena, name),
                       .path = tm_arena_strdup(arena, path),
                       .folder = tm_arena_strdup(arena, folder),
                       .items = g_ptr_array_new(),
                       .faults = g_ptr_array_new_with_free_func(g_free),
                       .private = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       .configs = g_ptr_array_new_with_free_func((GDestroyNotify)tm_config_free),
                       .hashes = g_hash_table_new(g_str_hash, g_str_equal),
                       .arena = arena};
    keep_private(suite, folder);
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) kinds[i]->load(suite);
    g_ptr_array_sort(suite->items, by_id);
    note_repeated_ids(suite);
    if (suite->items->len || suite->faults->len) return g_steal_pointer(&suite);
    tm_fail(error, TM_ERROR_NOT_FOUND,
            "%s: no cases; a suite is a folder with its cases under cases/, and `tracemine init` "
            "writes one",
            path);
    return NULL;
}

void tm_suite_free(TmSuite *suite) {
    if (!suite) return;
    for (guint i = 0; i < suite->items->len; i++) {
        TmItem *item = suite->items->pdata[i];
        if (item->kind->clear) item->kind->clear(item);
    }
    g_ptr_array_unref(suite->items);
    g_ptr_array_unref(suite->faults);
    g_hash_table_unref(suite->private);
    g_ptr_array_unref(suite->configs);
    g_hash_table_unref(suite->hashes);
    tm_arena_free(suite->arena);
    g_free(suite);
}
