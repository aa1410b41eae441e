#include "cli/command.h"
#include "cli/terminal.h"
#include "report/rows.h"
#include "store/adhoc.h"

static gboolean run(TmCall *call, GError **error) {
    return tm_adhoc_begin(call->store, &call->selection, FALSE, error) &&
           tm_rows_stream(call->store, call->arguments[0], NULL, &call->output, tm_print, error);
}

const TmCommand tm_command_sql = {
    .name = "sql",
    .arguments = "QUERY",
    .min_arguments = 1,
    .max_arguments = 1,
    .flags = TM_READS_STORE | TM_SELECTS_RUNS | TM_PRINTS_ITSELF,
    .summary = "Ask the store anything, in SQL",
    .description = "Runs SQL on the store, which it cannot change.",
    .examples = "tracemine sql \"SELECT harness, count(*) FROM runs GROUP BY 1\"",
    .run = run,
};
