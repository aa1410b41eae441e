#include "cli/command.h"
#include "report/timeline.h"
#include "store/events.h"

enum { LINES_ON_A_SCREEN = 13 };

static const TmOption options[] = {
    {"step", "N", "Show the step that holds event N, whole", 0},
    {"full", NULL, "Show every step whole, with all the text that is stored", 0},
    {"diff", NULL, "Print the run's final diff", 0},
    {"limit", "N", "Fold a long run to N steps, failures first (default: a screenful; 0 for all)",
     'n'},
    {0}};

static gboolean show_diff(TmCall *call, gint64 key, GError **error) {
    TmText diff;
    if (!tm_final_diff(call->store, key, call->result->arena, &diff, error)) return FALSE;
    TmTable *table =
        tm_result_add_table(call->result, "diff", NULL, (TmColumn[]){{.name = "diff"}, {0}});
    table->flags = TM_FOR_SCRIPTS;
    tm_table_add_row(table);
    tm_table_put(table, "diff", &(TmJson){.type = TM_JSON_STRING, .as.string = diff});
    tm_result_say(call->result, TM_PART_VERBATIM, "%.*s", (int)diff.length, diff.data);
    return TRUE;
}

static gboolean run(TmCall *call, GError **error) {
    TmTimelineView view = {.limit = G_MAXINT,
                           .lines = tm_call_has(call, "limit") ? G_MAXINT : LINES_ON_A_SCREEN,
                           .step = TM_UNKNOWN,
                           .full = tm_call_has(call, "full")};
    gint64 key = 0;
    if (!tm_call_limit(call, &view.limit, error) ||
        !tm_call_integer(call, "step", 0, G_MAXINT64, &view.step, error) ||
        !tm_store_find_run(call->store, call->arguments[0], &key, error))
        return FALSE;
    return tm_call_has(call, "diff")
               ? show_diff(call, key, error)
               : tm_timeline_tables(call->result, call->store, key, view, error);
}

const TmCommand tm_command_show = {
    .name = "show",
    .arguments = "RUN",
    .min_arguments = 1,
    .max_arguments = 1,
    .flags = TM_READS_STORE,
    .summary = "Read one run, step by step",
    .description = "Shows a run's timeline. A failed step is marked with a cross and followed by\n"
                   "its pattern; an arrow marks the evidence for the suspected cause. RUN is a\n"
                   "run's id, or any start of it that is unique. JSON and CSV hold every step.",
    .examples = "tracemine show 3fa9\n"
                "tracemine show 3fa9 --step 41\n"
                "tracemine show 3fa9 --diff > change.patch",
    .options = options,
    .run = run,
};
