/* What a run took: money, tokens, steps and time. */
#pragma once
#include "base/run.h"

typedef enum {
    TM_MEASURE_COST,
    TM_MEASURE_TOKENS, /* input and output */
    TM_MEASURE_STEPS,  /* tool calls */
    TM_MEASURE_DURATION,
    TM_MEASURES,
} TmMeasure;

/* NAN if the run does not say. */
static inline double tm_run_measure(const TmRun *run, TmMeasure measure) {
    if (measure == TM_MEASURE_COST) return run->cost_usd;
    if (measure == TM_MEASURE_TOKENS)
        return run->input_tokens < 0 && run->output_tokens < 0
                   ? NAN
                   : (double)MAX(run->input_tokens, 0) + (double)MAX(run->output_tokens, 0);
    gint64 amount = measure == TM_MEASURE_STEPS ? run->tool_calls : run->duration_ms;
    return amount < 0 ? NAN : (double)amount;
}
