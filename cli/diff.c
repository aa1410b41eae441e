#include "cli/sides.h"
#include "mine/alignment.h"
#include "report/run_diff.h"
#include "store/events.h"

enum { ROWS_ON_A_SCREEN = 11 };

static gboolean run(TmCall *call, GError **error) {
    gint64 keys[2] = {0}, limit = tm_call_is_brief(call) ? ROWS_ON_A_SCREEN : G_MAXINT;
    if (!tm_call_limit(call, &limit, error)) return FALSE;
    for (guint i = 0; i < call->argument_count; i++)
        if (!tm_store_find_run(call->store, call->arguments[i], &keys[i], error)) return FALSE;
    if (call->argument_count == 1 && !tm_find_partner(call->store, keys[0], &keys[1], error))
        return FALSE;
    return tm_add_run_diff(call->result, call->store, keys, limit, error);
}

const TmCommand tm_command_diff = {
    .name = "diff",
    .arguments = "RUN [RUN]",
    .min_arguments = 1,
    .max_arguments = 2,
    .flags = TM_READS_STORE,
    .summary = "Show where a failing run parts from a passing one",
    .description =
        "Lines up the tool calls of two runs, A and B. With one RUN, B is the passing\n"
        "trial of its case that is most like it. A call is marked - if only A makes it,\n"
        "+ if only B does, and ! if it fails in one of them alone.",
    .examples = "tracemine diff 3fa9\n"
                "tracemine diff 3fa9 71c0 --limit 0",
    .options =
        (const TmOption[]){{"limit", "N", "Show N rows from where they part; 0 for all", 'n'}, {0}},
    .run = run,
};
