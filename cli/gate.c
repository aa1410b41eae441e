#include "base/error.h"
#include "cli/sides.h"
#include "report/gate_tables.h"

static gboolean run(TmCall *call, GError **error) {
    const char *path = tm_call_text(call, "policy");
    if (!path)
        return tm_fail(error, TM_ERROR_USAGE,
                       "gate needs --policy FILE; `tracemine gate --help` shows one");
    g_autoptr(TmConfig) config = tm_config_load(path, error);
    TmPolicy policy;
    if (!config || !tm_policy_read(config, &policy, error)) return FALSE;
    const char *a = call->argument_count == 2 ? call->arguments[0] : NULL;
    if (!a && tm_policy_compares(&policy))
        return tm_fail(error, TM_ERROR_USAGE, "%s has rules that compare two sides; give A and B",
                       path);
    TmRequest request = tm_call_request(call);
    g_autoptr(TmSides) sides = tm_sides_new(&request, a, call->arguments[a != NULL], error);
    if (!sides || !tm_sides_check_suites(&request, sides, error) ||
        !tm_check_gate_sides(&request, &sides->comparison, &policy, error))
        return FALSE;
    const TmGate *gate = tm_gate(call->result->arena, sides->comparison.pairing, &policy);
    tm_add_gate(call->result, &sides->comparison, gate);
    if (gate->verdict != TM_GATE_PASS)
        call->status = gate->verdict == TM_GATE_FAIL ? TM_EXIT_GATE_FAILED : TM_EXIT_GATE_UNDECIDED;
    return TRUE;
}

const TmCommand tm_command_gate = {
    .name = "gate",
    .arguments = "[A] B",
    .min_arguments = 1,
    .max_arguments = 2,
    .flags = TM_SELECTS_RUNS,
    .summary = "Decide by a policy whether B may replace A",
    .description = "Exits 0 if every rule passes, 1 if any fails, and else 3 if any is undecided.\n"
                   "Sides are as for `compare`; passRateMin alone needs no A. Every rule is\n"
                   "optional:\n"
                   "\n"
                   "  releaseGate:\n"
                   "    hard: {safetyRegression: 0, escapedDefectRegression: 0}\n"
                   "    quality:\n"
                   "      overallSuccessDeltaMin: -0.05     # no worse than 5 points\n"
                   "      criticalCategoryRegressionMax: 0\n"
                   "      criticalCategories: [bug-fix]     # default: all\n"
                   "      passRateMin: 0.8\n"
                   "    efficiency: {medianCostIncreaseMax: 0.15, p95LatencyIncreaseMax: 0.20}\n"
                   "    validity: {invalidRateMax: 0.1}     # the default",
    .examples = "tracemine gate 0.3.0 0.4.0 --policy gate.yaml\n"
                "tracemine gate baseline.json 0.4.0 --policy gate.yaml --format markdown",
    .options = (const TmOption[]){{"policy", "FILE", "The rules, in YAML", 0},
                                  TM_POOL_OPTION,
                                  TM_POOL_SUITES_OPTION,
                                  {0}},
    .run = run,
};
