/* Opens the store for a command, and explains an empty selection. */
#include "base/error.h"
#include "cli/command.h"

enum { USUAL_RUNS_IN_MEMORY = 300000 };

gboolean tm_call_open_store(TmCall *call, TmStoreMode mode, GError **error) {
    g_clear_pointer(&call->store, tm_store_free);
    call->store = tm_store_open(call->store_path, mode, error);
    return call->store != NULL;
}

gboolean tm_call_check_output(const TmCall *call, const char *path, GError **error) {
    return !path || !tm_store_is_at(call->store, path) ||
           tm_fail(error, TM_ERROR_USAGE, "%s is the store itself; name another file to write",
                   path);
}

static gboolean explain_empty(TmCall *call, GError **error) {
    g_autofree char *why = tm_selection_explain_empty(call->store, &call->selection, error);
    if (why) tm_result_say(call->result, TM_PART_HEADLINE, "%s", why);
    return why != NULL;
}

TmRunSet *tm_call_select(TmCall *call, GError **error) {
    g_autoptr(TmRunSet) set = tm_run_set_new();
    if (!tm_select(call->store, &call->selection, set, error)) return NULL;
    return set->runs->len || explain_empty(call, error) ? g_steal_pointer(&set) : NULL;
}

TmParts *tm_call_select_parts(TmCall *call, GError **error) {
    static const char variable[] = "TRACEMINE_RUNS_IN_MEMORY";
    guint64 most_runs = USUAL_RUNS_IN_MEMORY;
    const char *given = g_getenv(variable);
    if (given && !g_ascii_string_to_unsigned(given, 10, 1, G_MAXINT, &most_runs, error))
        return g_prefix_error(error, "%s: ", variable), NULL;
    g_autoptr(TmParts) parts = tm_select_parts(call->store, &call->selection, most_runs, error);
    return parts && (parts->run_count || explain_empty(call, error)) ? g_steal_pointer(&parts)
                                                                     : NULL;
}

GArray *tm_call_select_keys(TmCall *call, GError **error) {
    g_autoptr(GArray) keys = tm_select_keys(call->store, &call->selection, TRUE, error);
    return keys && (keys->len || explain_empty(call, error)) ? g_steal_pointer(&keys) : NULL;
}
