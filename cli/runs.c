#include "report/runs.h"
#include "cli/command.h"
#include "cli/terminal.h"

enum { RUNS_ON_A_SCREEN = 15 };

static const TmOption options[] = {
    {"limit", "N", "List at most N (default: 15 for people, all in JSON and CSV; 0 for all)", 'n'},
    {"sort", "date|duration|cost|calls|errors", "What to list the greatest of first", 0},
    {"needs-review", NULL, "Only runs that wait for a person's verdict", 0},
    {0}};

static gboolean run(TmCall *call, GError **error) {
    TmOutputFormat format = call->output.format;
    gboolean for_scripts = format == TM_OUTPUT_JSON || format == TM_OUTPUT_CSV;
    gint64 limit = for_scripts ? G_MAXINT : RUNS_ON_A_SCREEN;
    int order = TM_BY_DATE;
    if (!tm_call_limit(call, &limit, error) || !tm_call_choice(call, "sort", &order, error))
        return FALSE;
    TmRunListing listing = {call->store, call->selection, order, limit,
                            tm_call_has(call, "needs-review")};
    return tm_runs_table(call->result, &listing, format, tm_print, error);
}

const TmCommand tm_command_runs = {
    .name = "runs",
    .flags = TM_READS_STORE | TM_SELECTS_RUNS,
    .summary = "List runs",
    .description = "Lists the selected runs, the newest first, with the suspected cause of each\n"
                   "failure. Of a trial that was tried again it lists the last attempt.",
    .examples = "tracemine runs --batch latest --outcome fail\n"
                "tracemine runs --sort cost --limit 5\n"
                "tracemine runs --where \"tool_errors > 10\" --format csv",
    .options = options,
    .run = run,
};
