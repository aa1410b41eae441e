/* What the commands that compare sides have in common. */
#pragma once
#include "cli/command.h"
#include "report/sides.h"

#define TM_POOL_OPTION                                                                             \
    { "pool", NULL, "Take all batches of a side, not only its latest", 0 }
#define TM_POOL_SUITES_OPTION                                                                      \
    { "pool-suites", NULL, "Count the cases of all suites together", 0 }

/* As tm_call_has(), for an option that the command may lack. */
static inline gboolean tm_call_has_own(const TmCall *call, const char *name) {
    for (const TmOption *option = call->command->options; option && option->name; option++)
        if (g_str_equal(option->name, name)) return tm_call_has(call, name);
    return FALSE;
}

static inline TmRequest tm_call_request(TmCall *call) {
    return (TmRequest){.store = &call->store,
                       .store_path = call->store_path,
                       .settings = call->settings,
                       .selection = call->selection,
                       .pool = tm_call_has_own(call, "pool"),
                       .pool_suites = tm_call_has_own(call, "pool-suites"),
                       .arena = call->result->arena};
}

static inline TmSides *tm_sides_load(TmCall *call, const char *a, const char *b, GError **error) {
    TmRequest request = tm_call_request(call);
    return tm_sides_new(&request, a, b, error);
}

/* Whether people will read the result, and have asked for no table or limit of their own. */
static inline gboolean tm_call_is_brief(const TmCall *call) {
    return (call->output.format == TM_OUTPUT_TABLE || call->output.format == TM_OUTPUT_MARKDOWN) &&
           !call->output.only_table && !tm_call_has(call, "limit");
}
