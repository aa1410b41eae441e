/* Opens the store for a command, and explains an empty selection. */
#include "cli/command.h"

gboolean tm_call_open_store(TmCall *call, TmStoreMode mode, GError **error) {
    g_clear_pointer(&call->store, tm_store_free);
    call->store = tm_store_open(call->store_path, mode, error);
    return call->store != NULL;
}

TmRunSet *tm_call_select(TmCall *call, GError **error) {
    g_autoptr(TmRunSet) set = tm_run_set_new();
    if (!tm_select(call->store, &call->selection, set, error)) return NULL;
    if (!set->runs->len) {
        g_autofree char *why = tm_selection_explain_empty(call->store, &call->selection, error);
        if (!why) return NULL;
        tm_result_say(call->result, TM_PART_HEADLINE, "%s", why);
    }
    return g_steal_pointer(&set);
}
