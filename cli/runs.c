#include "report/runs.h"
#include "base/error.h"
#include "cli/command.h"

static const TmOption options[] = {
    {"limit", "N", "List at most N (default: 15 for people, all in JSON and CSV; 0 for all)", 0},
    {"sort", "date|duration|cost|calls|errors", "What to list the greatest of first", 0},
    {"needs-review", NULL, "Only runs that wait for a person's verdict", 0},
    {0}};

static gboolean parse_order(const char *name, TmRunOrder *order, GError **error) {
    for (TmRunOrder each = TM_BY_DATE; tm_run_order_names[each]; each++)
        if (!name || !g_ascii_strcasecmp(name, tm_run_order_names[each]))
            return *order = each, TRUE;
    return tm_fail(error, TM_ERROR_USAGE,
                   "--sort: '%s' is not date, duration, cost, calls or errors", name);
}

static gboolean run(TmCall *call, GError **error) {
    gboolean for_scripts =
        call->output.format == TM_OUTPUT_JSON || call->output.format == TM_OUTPUT_CSV;
    TmRunListing listing = {.limit = for_scripts ? 0 : 15,
                            .needs_review = tm_call_has(call, "needs-review")};
    if (!tm_call_limit(call, &listing.limit, error) ||
        !parse_order(tm_call_text(call, "sort"), &listing.order, error))
        return FALSE;
    g_autoptr(TmRunSet) set = tm_call_select(call, error);
    return set && tm_runs_table(call->result, call->store, set, listing, error);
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
