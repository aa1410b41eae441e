#include "runner/case.h"

#include "runner/gates.h"

enum { LEAST_CHECK_TIMEOUT_MS = 30 * 1000 };

static const char **read_patterns(const TmForm *form, const char *key) {
    const char **patterns = tm_form_list(form, key);
    for (const char **pattern = patterns; *pattern; pattern++)
        if (**pattern == '!' || !**pattern)
            tm_form_fault(form, key, "'%s': a pattern is neither empty nor negated", *pattern);
        else if (strstr(*pattern, ", "))
            tm_form_fault(form, key, "'%s': give several patterns as a list", *pattern);
        else if (g_regex_match_simple("\\\\[\\w*.]", *pattern, 0, 0))
            tm_form_fault(form, key, "'%s': folders are separated by /", *pattern);
        else
            tm_form_inner_path(form, key, *pattern + strspn(*pattern, "/"));
    return patterns;
}

static void read_hidden_files(TmSuite *suite, const TmForm *form, TmSuiteCase *entry) {
    entry->hidden = tm_files_new();
    const char **paths = tm_form_paths(form, "hiddenFiles");
    for (const char **path = paths; *path; path++) {
        const char *at = g_file_test(*path, G_FILE_TEST_IS_DIR) ? "" : strrchr(*path, '/') + 1;
        g_autoptr(GError) error = NULL;
        if (tm_files_add(entry->hidden, *path, at, TM_LIST_NO_GIT | TM_LIST_FOLLOW, &error))
            tm_suite_claim(suite, &entry->item, *path);
        else
            tm_form_fault(form, "hiddenFiles", "%s", error->message);
    }
    for (guint i = 0; i < entry->hidden->list->len; i++) {
        const TmFile *file = entry->hidden->list->pdata[i];
        gboolean is_linked = S_ISREG(file->mode) && !tm_path_within_any(file->source, paths);
        if (is_linked) tm_suite_claim(suite, &entry->item, file->source);
    }
}

/* Unless the case says which checks rest on its hidden files, they are those that name one; and if
 * none does, the commands that test behaviour. */
static void mark_hidden_checks(TmSuiteCase *entry) {
    gboolean any = !entry->hidden->list->len;
    for (guint i = 0; i < entry->check_count; i++) {
        entry->checks[i].hidden |= tm_check_names(&entry->checks[i], entry->hidden);
        any |= entry->checks[i].hidden;
    }
    for (TmCheck *check = entry->checks; !any && check < entry->checks + entry->check_count;
         check++)
        check->hidden = check->type == TM_CHECK_COMMAND && !g_strcmp0(check->gate, "behavior");
}

/* Mining takes a check that passes under the name of a failed one for its rerun. */
static void make_names_distinct(TmArena *arena, TmSuiteCase *entry) {
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    if (tm_case_has_scope(entry)) g_hash_table_add(taken, TM_SCOPE_CHECK);
    for (TmGuard guard = 0; guard < TM_GUARDS; guard++)
        if (!entry->waived[guard]) g_hash_table_add(taken, (char *)tm_guard_names[guard]);
    for (TmCheck *check = entry->checks; check < entry->checks + entry->check_count; check++) {
        const char *given = check->name;
        for (guint number = 2; given && !g_hash_table_add(taken, (char *)check->name); number++)
            check->name = tm_arena_printf(arena, "%s (%u)", given, number);
    }
}

static void read_checks(const TmForm *form, TmSuiteCase *entry) {
    const TmJson *list = tm_form_array(form, "requiredChecks");
    entry->checks = tm_arena_new0(form->config->arena, TmCheck, list ? list->count + 1 : 1);
    gboolean any_hard = FALSE;
    TM_JSON_EACH (object, list) {
        TmCheck *check = &entry->checks[entry->check_count++];
        TmForm inner = tm_form_within(form, "requiredChecks", object, entry->check_count);
        tm_check_read(&inner, MAX(entry->item.timeout_ms, LEAST_CHECK_TIMEOUT_MS), check);
        any_hard |= !check->weight;
    }
    if (!any_hard)
        tm_form_fault(form, "requiredChecks", "%s",
                      entry->check_count ? "needs a check without a weight, or any run would pass"
                                         : "needs at least one check");
    mark_hidden_checks(entry);
}

static void read_waivers(const TmForm *form, TmSuiteCase *entry) {
    for (const char **name = tm_form_list(form, "waive"); *name; name++) {
        TmGuard guard = 0;
        while (guard < TM_GUARDS && !tm_config_same_key(*name, tm_guard_names[guard])) guard++;
        g_autofree char *all = g_strjoinv(", ", (char **)tm_guard_names);
        if (guard < TM_GUARDS)
            entry->waived[guard] = TRUE;
        else
            tm_form_fault(form, "waive", "unknown guard '%s'; there are %s", *name, all);
    }
}

static void read_case(TmSuite *suite, const TmForm *form) {
    // clang-format off
    static const char *const keys[] = {
        TM_ITEM_KEYS, "task", "workspaceFixture", "allowedPaths", "forbiddenPaths",
        "generatedPaths", "hiddenFiles", "requiredChecks", "waive", "costBudgetUsd", "stepBudget",
        "semanticRubric", "risk", "$schema", NULL};
    // clang-format on
    enum { HIGH = 2 };
    if (!tm_form_keys(form, keys)) return;
    TmSuiteCase *entry = (TmSuiteCase *)tm_suite_add_item(suite, &tm_case_kind, form);
    TmItem *item = &entry->item;
    g_mutex_init(&entry->baselines);
    item->task = tm_form_required(form, "task");
    tm_suite_set_fixture(suite, item, tm_fixture_read(form, "workspaceFixture"));
    entry->allowed = read_patterns(form, "allowedPaths");
    entry->forbidden = read_patterns(form, "forbiddenPaths");
    entry->generated = read_patterns(form, "generatedPaths");
    read_hidden_files(suite, form, entry);
    read_checks(form, entry);
    read_waivers(form, entry);
    make_names_distinct(form->config->arena, entry);
    entry->cost_budget_usd = tm_form_positive(form, "costBudgetUsd", 0);
    entry->step_budget = tm_form_count(form, "stepBudget");
    entry->rubric = tm_form_list(form, "semanticRubric");
    entry->high_risk =
        tm_form_choice(form, "risk", (const char *[]){"low", "medium", "high", NULL}, 0) == HIGH;
    tm_json_add_list(form->config->arena, item->labels, "allowed_paths", entry->allowed);
    tm_json_add_list(form->config->arena, item->labels, "forbidden_paths", entry->forbidden);
}

/* A file holds one case or a list of them. */
static void read_file(TmSuite *suite, const char *path) {
    TmForm form = tm_suite_open(suite, path);
    if (!form.config) return;
    g_autofree char *real = tm_path_resolve(suite->folder, path);
    g_hash_table_add(suite->private, g_steal_pointer(&real));
    if (!tm_json_is(form.object, TM_JSON_ARRAY)) {
        read_case(suite, &form);
        return;
    }
    guint number = 0;
    TM_JSON_EACH (object, form.object) {
        TmForm inner = tm_form_within(&form, "the file", object, ++number);
        read_case(suite, &inner);
    }
}

static gboolean is_case_file(const TmFile *file) {
    g_autofree char *name = g_ascii_strdown(strrchr(file->path, '/') + 1, -1);
    return !S_ISDIR(file->mode) && *name != '.' && !strstr(file->path, "/.") &&
           (g_str_has_suffix(name, ".json") || g_str_has_suffix(name, ".yaml") ||
            g_str_has_suffix(name, ".yml"));
}

/* A fixture or hidden files may lie among the cases, and so may an exam question. */
static gboolean belongs_to_an_item(const TmSuite *suite, const TmFiles *all, const TmFile *file) {
    g_autofree char *path = g_strdup(file->path);
    for (char *slash; (slash = strrchr(path, '/'));) {
        *slash = '\0';
        const char *real = tm_files_find(all, path)->source;
        g_autofree char *question = g_build_filename(path, "meta.yaml", NULL);
        if (g_hash_table_contains(suite->hashes, real) || tm_files_find(all, question)) return TRUE;
    }
    return FALSE;
}

static guint depth_of(const TmFile *file) {
    guint depth = 0;
    for (const char *at = file->path; *at; at++) depth += *at == '/';
    return depth;
}

static int shallow_first(const void *a, const void *b) {
    return (int)depth_of(*(TmFile *const *)a) - (int)depth_of(*(TmFile *const *)b);
}

static void load(TmSuite *suite) {
    char *folder = tm_path_resolve(suite->folder, "cases");
    if (!folder) return;
    g_hash_table_add(suite->private, g_strdup(folder));
    g_autoptr(TmFiles) all = tm_files_new();
    g_autoptr(GError) error = NULL;
    if (!tm_files_add(all, folder, "cases", TM_LIST_NO_GIT | TM_LIST_FOLLOW, &error))
        g_ptr_array_add(suite->faults, g_strdup(error->message));
    g_free(folder);
    g_ptr_array_sort(all->list, shallow_first);
    for (guint i = 1; i < all->list->len; i++) {
        const TmFile *file = all->list->pdata[i];
        if (is_case_file(file) && !belongs_to_an_item(suite, all, file))
            read_file(suite, file->path);
    }
}

static gboolean play(TmTrial *trial, GError **error G_GNUC_UNUSED) {
    tm_trial_say(trial, trial->item->task);
    return TRUE;
}

static void clear(TmItem *item) {
    TmSuiteCase *entry = (TmSuiteCase *)item;
    for (guint i = 0; i < entry->check_count; i++) tm_check_clear(&entry->checks[i]);
    tm_files_free(entry->hidden);
    g_mutex_clear(&entry->baselines);
}

const TmItemKind tm_case_kind = {sizeof(TmSuiteCase), load, tm_gates_prepare, play,
                                 tm_gates_judge,      clear};
