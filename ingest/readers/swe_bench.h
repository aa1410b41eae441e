/* What other formats that hold SWE-bench verdicts share with its reader, so that their failures
 * fall into the same patterns. */
#pragma once
#include "ingest/readers/benchmark.h"

#define TM_EMPTY_PATCH "The patch is empty"
#define TM_PATCH_NOT_APPLIED "The patch does not apply"
#define TM_PATCH_NOT_EVALUATED "The evaluation of the patch ended in an error"

/* A test log without the set-up, which prints the environment and the whole patch. */
TmText tm_swe_bench_test_part(TmText log);
