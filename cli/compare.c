#include "cli/sides.h"
#include "report/compare_tables.h"
#include "report/pattern_tables.h"

enum { ROWS_ON_A_SCREEN = 3 };

/* A baseline holds no traces, and so no patterns. */
static gboolean add_patterns(TmCall *call, const TmSides *sides, guint limit, GError **error) {
    if (!sides->sides[TM_A].is_baseline && !sides->sides[TM_B].is_baseline)
        return tm_add_pattern_differences(call->result, call->store, sides->set,
                                          sides->sides[TM_A].count, limit, error);
    tm_result_add_table(call->result, "patterns", NULL, NULL);
    return TRUE;
}

static gboolean run(TmCall *call, GError **error) {
    gboolean brief = tm_call_is_brief(call);
    gint64 limit = brief ? ROWS_ON_A_SCREEN : G_MAXINT;
    if (!tm_call_limit(call, &limit, error)) return FALSE;
    TmRequest request = tm_call_request(call);
    g_autoptr(TmSides) sides =
        tm_sides_new(&request, call->arguments[0], call->arguments[1], error);
    if (!sides || !tm_sides_check_suites(&request, sides, error)) return FALSE;
    tm_add_comparison(call->result, &sides->comparison, limit, brief);
    if (!add_patterns(call, sides, (guint)limit, error)) return FALSE;
    if (brief && sides->comparison.pairing->paired)
        tm_result_say(call->result, TM_PART_HINT,
                      "More: --limit 0, or --table slices, cases, left_out, changes or patterns.");
    return TRUE;
}

const TmCommand tm_command_compare = {
    .name = "compare",
    .arguments = "A B",
    .min_arguments = 2,
    .max_arguments = 2,
    .flags = TM_SELECTS_RUNS,
    .summary = "Tell whether B is better than A, case by case",
    .description = "A side is key=value[,key=value], the name of one harness, model or batch, or\n"
                   "a file from `tracemine export --baseline`. It means its latest batch.\n"
                   "\n"
                   "Only cases that both sides ran, in the same version, are compared. A win is a\n"
                   "case in which B's pass rate is higher. q is a p-value that allows for the\n"
                   "number of slices or cases tested; below 0.05, a change is more than chance.",
    .examples = "tracemine compare 0.3.0 0.4.0\n"
                "tracemine compare harness=0.3.0 harness=0.4.0 --pool --table slices\n"
                "tracemine compare baseline.json 0.4.0 --format markdown",
    .options =
        (const TmOption[]){TM_POOL_OPTION,
                           TM_POOL_SUITES_OPTION,
                           {"limit", "N", "Show every table, with this many rows; 0 for all", 'n'},
                           {0}},
    .run = run,
};
