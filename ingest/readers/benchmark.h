/* What the readers of benchmark jobs share. */
#pragma once
#include "ingest/readers/chat.h"

/* Trajectories and verdicts of all SWE-bench data sets have this suite, so that they pair. */
#define TM_SWE_BENCH_SUITE "swe-bench"

/* Sets and returns the case of a file with one run: `own`, or if that is NULL the file's name. It
 * names the batch after the job's folder, which is above the case's own if there is one. */
const char *tm_benchmark_place_run(TmReader *reader, const char *own);

/* A member of run_started's `budget`. Tools write 0 for no limit, which is left out. */
void tm_benchmark_budget(TmReader *reader, const char *name, const TmJson *limit);
/* A member of the `setup` of run_started or of the defaults. */
void tm_benchmark_setup(TmReader *reader, TmJson *labels, const char *name, const char *value);

/* Says that the run broke off: "status: detail" is its error, and may name a limit. */
void tm_benchmark_broke_off(TmReader *reader, const char *status, const char *detail);

/* Adds to a total, for tools that write 0 where they did not count. */
void tm_benchmark_add_if_counted(TmReader *reader, const char *field, const TmJson *amount);

/* A call whose input is {"command": command}. */
void tm_benchmark_emit_command(TmReader *reader, gint64 time_ms, const char *call_id,
                               const char *tool, TmText command);
