#include "report/sides.h"

#include "base/error.h"
#include "report/baseline.h"
#include "stats/groups.h"
#include "stats/prices.h"

static const char *const name_keys[] = {"harness", "model", "batch"};

typedef struct {
    const TmRequest *request;
    TmRunSet *set;
    GPtrArray *keys;                      /* those that the sides name */
    GStrv names[G_N_ELEMENTS(name_keys)]; /* what a bare name can be, once it is needed */
} Loader;

static void loader_clear(Loader *loader) {
    for (gsize i = 0; i < G_N_ELEMENTS(name_keys); i++) g_strfreev(loader->names[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Loader, loader_clear)

static gboolean select_latest(const TmRequest *request, TmSelection *selection, TmRunSet *set,
                              GError **error) {
    if (!request->pool && !tm_selection_has(selection, "batch") &&
        !tm_selection_add(selection, request->arena, "batch", "latest", error))
        return FALSE;
    guint before = set->runs->len;
    if (!tm_select(*request->store, selection, set, error)) return FALSE;
    if (set->runs->len > before) return TRUE;
    g_autofree char *why = tm_selection_explain_empty(*request->store, selection, error);
    return why && tm_fail(error, TM_ERROR_NOT_FOUND, "%s", why);
}

gboolean tm_select_side(const TmRequest *request, TmRunSet *set, GError **error) {
    TmSelection selection = request->selection;
    return select_latest(request, &selection, set, error);
}

static gboolean narrow(Loader *loader, TmSelection *selection, const char *key, const char *value,
                       GError **error) {
    const TmRequest *request = loader->request;
    g_ptr_array_add(loader->keys, tm_arena_strdup(request->arena, key));
    if (!tm_selection_has(&request->selection, key))
        return tm_selection_add(selection, request->arena, key, value, error);
    /* Two values of a key select either, which would blur the sides. */
    const char *const *shared = tm_selection_values(&request->selection, request->arena, key);
    if (shared[0] && !shared[1] && g_str_equal(shared[0], value)) return TRUE;
    return tm_fail(error, TM_ERROR_USAGE, "both the side and an option choose the %s; keep one",
                   key);
}

static gboolean narrow_by_pairs(Loader *loader, const char *text, TmSelection *selection,
                                GError **error) {
    /* A comma starts a pair only if a key follows, so that values may hold commas. */
    g_auto(GStrv) pairs = g_regex_split_simple(",(?=[^,=]+=)", text, 0, 0);
    for (char **pair = pairs; *pair; pair++) {
        g_auto(GStrv) parts = g_strsplit(*pair, "=", 2);
        if (!parts[0] || !parts[1] || !*g_strstrip(parts[0]) || !*g_strstrip(parts[1]))
            return tm_fail(error, TM_ERROR_USAGE, "expected key=value, such as harness=0.4.0");
        if (!narrow(loader, selection, parts[0], parts[1], error)) return FALSE;
    }
    return TRUE;
}

static gboolean fail_unknown_name(const Loader *loader, const char *name, GError **error) {
    g_autoptr(GPtrArray) all = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (gsize i = 0; i < G_N_ELEMENTS(name_keys); i++)
        for (char **known = loader->names[i]; *known; known++) g_ptr_array_add(all, *known);
    const TmRequest *request = loader->request;
    if (!all->len) {
        g_autofree char *why =
            tm_selection_explain_empty(*request->store, &request->selection, error);
        return why && tm_fail(error, TM_ERROR_NOT_FOUND, "%s", why);
    }
    const char *meant = tm_text_suggest(name, (const char *const *)all->pdata);
    const char *advice = meant ? tm_arena_printf(request->arena, "did you mean '%s'?", meant)
                               : "`tracemine stats --by harness,model,batch` lists them";
    return tm_fail(error, TM_ERROR_NOT_FOUND,
                   "no harness, model, batch or baseline file has this name; %s", advice);
}

static GArray *runs_named(const TmRequest *request, const char *key, const char *name,
                          GError **error) {
    TmSelection selection = request->selection;
    if (!tm_selection_add(&selection, request->arena, key, name, error)) return NULL;
    return tm_select_keys(*request->store, &selection, FALSE, error);
}

/* An imported job may give its name to both harness and batch. That is harmless if both select the
 * same runs. */
static gboolean check_same_runs(const TmRequest *request, const char *name, const char *key,
                                const char *other_key, GError **error) {
    g_autoptr(GArray) runs = runs_named(request, key, name, error);
    g_autoptr(GArray) others = runs ? runs_named(request, other_key, name, error) : NULL;
    if (!others) return FALSE;
    if (runs->len == others->len && !memcmp(runs->data, others->data, runs->len * sizeof(gint64)))
        return TRUE;
    return tm_fail(error, TM_ERROR_USAGE, "this names both a %s and a %s; write %s=%s or %s=%s",
                   key, other_key, key, name, other_key, name);
}

static gboolean is_named(const Loader *loader, gsize key, const char *name) {
    return g_strv_contains((const char *const *)loader->names[key], name);
}

static gboolean narrow_by_name(Loader *loader, const char *name, TmSelection *selection,
                               GError **error) {
    const char *key = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(name_keys); i++) {
        if (!is_named(loader, i, name)) continue;
        if (key && !check_same_runs(loader->request, name, key, name_keys[i], error)) return FALSE;
        if (!key) key = name_keys[i];
    }
    if (!key && g_str_equal(name, "latest")) key = "batch";
    if (key) return narrow(loader, selection, key, name, error);
    return strchr(name, '=') ? narrow_by_pairs(loader, name, selection, error)
                             : fail_unknown_name(loader, name, error);
}

/* A sweep names its jobs like "lr=0.1,steps=50", so names are tried before pairs are. */
static gboolean narrow_by_text(Loader *loader, const char *text, TmSelection *selection,
                               GError **error) {
    const TmRequest *request = loader->request;
    g_auto(GStrv) parts = g_strsplit(text, "=", 2);
    for (gsize i = 0; i < G_N_ELEMENTS(name_keys); i++) {
        if (!loader->names[i])
            loader->names[i] =
                tm_select_values(*request->store, &request->selection, name_keys[i], error);
        if (!loader->names[i]) return FALSE;
        if (!g_strcmp0(parts[0], name_keys[i]) && parts[1] && is_named(loader, i, parts[1]))
            return narrow(loader, selection, name_keys[i], parts[1], error);
    }
    return narrow_by_name(loader, text, selection, error);
}

static gboolean is_among(const char *value, const char *const *chosen) {
    return !*chosen || (value && g_strv_contains(chosen, value));
}

/* The options that choose cases apply to a baseline too, or the rest would be missing from B. */
static gboolean is_selected(const TmCase *eval_case, const void *data) {
    const char *const *const *chosen = data;
    return is_among(eval_case->suite, chosen[0]) && is_among(eval_case->case_id, chosen[1]) &&
           is_among(eval_case->category, chosen[2]);
}

/* A baseline that has none of these models is being held against another model, and stays whole. */
static void keep_to_models(GArray *runs, guint first, const char *const *models) {
    guint kept = first;
    for (guint i = first; i < runs->len; i++)
        if (is_among(g_array_index(runs, TmRun, i).cohort->model, models))
            g_array_index(runs, TmRun, kept++) = g_array_index(runs, TmRun, i);
    if (kept > first) g_array_set_size(runs, kept);
}

static gboolean read_baseline(const Loader *loader, const char *path, GError **error) {
    const TmSelection *selection = &loader->request->selection;
    TmArena *arena = loader->request->arena;
    const char *const *chosen[] = {tm_selection_values(selection, arena, "suite"),
                                   tm_selection_values(selection, arena, "case"),
                                   tm_selection_values(selection, arena, "category")};
    guint first = loader->set->runs->len;
    if (!tm_baseline_read(path, is_selected, chosen, loader->set, error)) return FALSE;
    keep_to_models(loader->set->runs, first, tm_selection_values(selection, arena, "model"));
    return TRUE;
}

static gboolean load_from_store(Loader *loader, const char *text, TmSide *side, GError **error) {
    const TmRequest *request = loader->request;
    if (!g_utf8_validate(text, -1, NULL)) return tm_fail(error, TM_ERROR_USAGE, "not UTF-8 text");
    side->selection = request->selection;
    if (!*request->store)
        *request->store = tm_store_open(request->store_path, TM_STORE_READ, error);
    return *request->store && narrow_by_text(loader, text, &side->selection, error) &&
           select_latest(request, &side->selection, loader->set, error);
}

static gboolean load_runs(Loader *loader, const char *text, TmSide *side, GError **error) {
    if (!g_file_test(text, G_FILE_TEST_IS_REGULAR))
        return load_from_store(loader, text, side, error) ||
               tm_fail_within(error, "side '%s': ", text);
    g_autoptr(GError) as_file = NULL;
    side->is_baseline = read_baseline(loader, text, &as_file);
    if (side->is_baseline)
        return loader->set->runs->len > side->first ||
               tm_fail(error, TM_ERROR_NOT_FOUND, "%s: none of its cases is selected", text);
    /* A batch is often named after the file that it was read from. */
    if (loader->set->runs->len == side->first && load_from_store(loader, text, side, NULL))
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&as_file));
    return FALSE;
}

TmSides *tm_sides_new(const TmRequest *request, const char *a, const char *b, GError **error) {
    TmArena *arena = request->arena;
    g_autoptr(TmSides) sides = g_new0(TmSides, 1);
    *sides = (TmSides){.set = tm_run_set_new(), .comparison.names = {a, b}};
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    g_auto(Loader) loader = {.request = request, .set = sides->set, .keys = keys};
    for (int i = 0; i < TM_SIDES; i++) {
        TmSide *side = &sides->sides[i];
        const char *text = sides->comparison.names[i];
        side->first = sides->set->runs->len;
        if (text && !load_runs(&loader, text, side, error)) return NULL;
        side->count = sides->set->runs->len - side->first;
    }
    if (!tm_estimate_costs(request->settings, sides->set, error)) return NULL;
    const char **named = tm_arena_new0(arena, const char *, keys->len + 1);
    for (guint i = 0; i < keys->len; i++) named[i] = keys->pdata[i];
    sides->comparison.keys = named;
    TmRunList runs[TM_SIDES];
    for (int i = 0; i < TM_SIDES; i++)
        runs[i] = tm_run_list(arena, sides->set, sides->sides[i].first, sides->sides[i].count);
    sides->comparison.pairing = tm_pair(arena, runs[TM_A], runs[TM_B]);
    return g_steal_pointer(&sides);
}

void tm_sides_free(TmSides *sides) {
    if (!sides) return;
    tm_run_set_free(sides->set);
    g_free(sides);
}

static gboolean check_suites(const TmRequest *request, const char *whose, const char **suites,
                             GError **error) {
    if (!suites[0] || !suites[1] || request->pool_suites) return TRUE;
    return tm_fail(error, TM_ERROR_USAGE,
                   "%s the suites %s; choose one with --suite, or count them together with "
                   "--pool-suites",
                   whose, tm_format_names(request->arena, suites));
}

gboolean tm_sides_check_suites(const TmRequest *request, const TmSides *sides, GError **error) {
    return check_suites(request, "the sides share",
                        tm_paired_suites(request->arena, sides->comparison.pairing), error);
}

gboolean tm_check_gate_sides(const TmRequest *request, const TmComparison *comparison,
                             const TmPolicy *policy, GError **error) {
    const TmPairing *pairing = comparison->pairing;
    TmArena *arena = request->arena;
    const char *blurred = tm_blurred_side_words(arena, pairing);
    if (blurred)
        return tm_fail(error, TM_ERROR_USAGE, "%s; choose one, as in harness=NAME", blurred);
    guint shared = tm_shared_runs(pairing);
    if (shared && g_strcmp0(comparison->names[TM_A], comparison->names[TM_B]) != 0)
        return tm_fail(
            error, TM_ERROR_USAGE,
            "the sides share %s, so they would look alike; see that B's runs are in the store",
            tm_format_count(arena, shared, "run"));
    return isnan(policy->limits[TM_RULE_PASS_RATE]) ||
           check_suites(request, "B has", tm_distinct_values(arena, pairing->runs[TM_B], "suite"),
                        error);
}
