#include "runner/stock.h"

#include "base/error.h"

/* A fixture as it came, or as one list of commands leaves it. */
typedef struct {
    GMutex lock;
    char *folder;
    guint failures;
    GError *last_failure;
    TmStart start; /* `workspace` is set once it is ready */
    TmFiles *workspace, *home;
    TmIgnoreRules *ignored;
} Shelf;

struct TmStock {
    const TmIsolation *isolation;
    const char *const *mounts;
    GMutex lock;
    GHashTable *shelves;
};

static void shelf_clear(Shelf *shelf) {
    g_clear_pointer(&shelf->workspace, tm_files_free);
    g_clear_pointer(&shelf->home, tm_files_free);
    g_clear_pointer(&shelf->ignored, tm_ignore_rules_free);
}

static void shelf_free(void *data) {
    Shelf *shelf = data;
    shelf_clear(shelf);
    g_clear_error(&shelf->last_failure);
    g_mutex_clear(&shelf->lock);
    g_free(shelf->folder);
    g_free(shelf);
}

TmStock *tm_stock_new(const TmIsolation *isolation, const char *const *mounts) {
    TmStock *stock = g_new0(TmStock, 1);
    stock->isolation = isolation;
    stock->mounts = mounts;
    stock->shelves = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, shelf_free);
    g_mutex_init(&stock->lock);
    return stock;
}

void tm_stock_free(TmStock *stock) {
    if (!stock) return;
    g_hash_table_unref(stock->shelves);
    g_mutex_clear(&stock->lock);
    g_free(stock);
}

TmSandbox *tm_stock_sandbox(const TmStock *stock, const TmItem *item, const char *workspace,
                            const char *folder, const char *const *hosts, TmArena *arena,
                            GError **error) {
    TmSandboxPlan plan = {.workspace = workspace,
                          .folder = folder,
                          .image = item->image,
                          .mounts = tm_list_join(arena, item->mounts, stock->mounts),
                          .passed = item->env,
                          .hosts = hosts};
    return tm_sandbox_new(stock->isolation, &plan, error);
}

static gboolean unpack(Shelf *shelf, const TmItem *item, GError **error) {
    if (!tm_fixture_unpack(&item->fixture, shelf->folder, error) ||
        !(shelf->workspace = tm_files_list(shelf->folder, TM_LIST_UNLOCK, error)) ||
        !(shelf->ignored = tm_ignore_rules_new(shelf->workspace, error)))
        return FALSE;
    shelf->home = tm_files_new();
    shelf->start = (TmStart){shelf->workspace, shelf->ignored, shelf->workspace, shelf->home};
    return TRUE;
}

static gboolean set_up(const TmStock *stock, Shelf *shelf, const TmItem *item,
                       const TmStart *unpacked, GError **error) {
    static const char *const whole_network[] = {TM_WHOLE_NETWORK, NULL};
    g_autoptr(TmArena) arena = tm_arena_new();
    const char *workspace = tm_arena_printf(arena, "%s/workspace", shelf->folder);
    if (!tm_files_lay(unpacked->workspace, workspace, TM_KEEP_TIMES, error)) return FALSE;
    g_autoptr(TmSandbox) sandbox =
        tm_stock_sandbox(stock, item, workspace, shelf->folder, whole_network, arena, error);
    if (!sandbox) return FALSE;
    for (const char **command = item->setup; *command; command++) {
        const char *argv[] = {"/bin/sh", "-c", *command, NULL};
        g_autoptr(TmProcess) process = tm_sandbox_run(sandbox, argv, item->setup_timeout_ms, error);
        if (!process ||
            !tm_process_check(process, tm_arena_printf(arena, "setup `%s`", *command), error))
            return FALSE;
    }
    if (!(shelf->workspace = tm_files_list(workspace, TM_LIST_UNLOCK, error)) ||
        !(shelf->home = tm_files_list(tm_sandbox_home(sandbox), TM_LIST_UNLOCK, error)))
        return FALSE;
    shelf->start = (TmStart){unpacked->original, unpacked->ignored, shelf->workspace, shelf->home};
    return TRUE;
}

static Shelf *shelf_for(TmStock *stock, const TmItem *item, gboolean with_setup) {
    g_autoptr(TmArena) arena = tm_arena_new();
    TmJson *what = tm_json_new(arena, TM_JSON_OBJECT);
    tm_json_add_string(arena, what, "path", item->fixture.path);
    tm_json_add_string(arena, what, "commit", item->fixture.commit);
    if (with_setup) {
        tm_json_add_list(arena, what, "setup", item->setup);
        tm_json_add_list(arena, what, "mounts", item->mounts);
        tm_json_add_list(arena, what, "env", item->env);
        tm_json_add_string(arena, what, "image", item->image);
    }
    g_autofree char *folder = g_strdup_printf("%s/start-%016" G_GINT64_MODIFIER "x",
                                              stock->isolation->scratch, tm_json_hash(what));
    g_mutex_lock(&stock->lock);
    Shelf *shelf = g_hash_table_lookup(stock->shelves, folder);
    if (!shelf) {
        shelf = g_new0(Shelf, 1);
        g_mutex_init(&shelf->lock);
        shelf->folder = g_strdup(folder);
        g_hash_table_insert(stock->shelves, g_steal_pointer(&folder), shelf);
    }
    g_mutex_unlock(&stock->lock);
    return shelf;
}

/* Without `unpacked`, it is the fixture that is wanted. */
static const TmStart *get(TmStock *stock, const TmItem *item, const TmStart *unpacked, guint tries,
                          GError **error) {
    Shelf *shelf = shelf_for(stock, item, unpacked != NULL);
    g_mutex_lock(&shelf->lock);
    if (!shelf->start.workspace && shelf->failures < tries) {
        g_clear_error(&shelf->last_failure);
        shelf_clear(shelf);
        tm_remove_tree(shelf->folder);
        shelf->failures += !(unpacked ? set_up(stock, shelf, item, unpacked, &shelf->last_failure)
                                      : unpack(shelf, item, &shelf->last_failure));
    }
    const TmStart *start = shelf->start.workspace ? &shelf->start : NULL;
    if (!start) g_propagate_error(error, g_error_copy(shelf->last_failure));
    g_mutex_unlock(&shelf->lock);
    return start;
}

const TmStart *tm_stock_get(TmStock *stock, const TmItem *item, guint tries, GError **error) {
    const TmStart *unpacked = get(stock, item, NULL, tries, error);
    if (!unpacked || !item->setup || !*item->setup) return unpacked;
    return get(stock, item, unpacked, tries, error);
}
