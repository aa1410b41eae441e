/* Between swe_bench.c and the files that read each of its two kinds of report. */
#pragma once
#include "ingest/readers/swe_bench.h"

typedef struct {
    const char *name, *model;
    guint64 report;
    const char *form;
    gint64 content;    /* of a run report: a hash */
    gboolean is_named; /* as the harness or sb-cli name a run report, or by --batch */
} TmSweBenchJob;

/* Emits one run. What identifies it, apart from its case, must have been emitted. */
void tm_swe_bench_emit_verdict(TmReader *reader, const TmSweBenchJob *job, const char *case_id,
                               TmOutcome outcome, TmText evidence);
/* A model's name from a path, kept in `arena`. */
const char *tm_swe_bench_model(TmArena *arena, TmText written);

gboolean tm_swe_bench_is_run_report(const TmJson *report);
void tm_swe_bench_read_run_report(TmReader *reader, const TmJson *report);

gboolean tm_swe_bench_is_case_report(const TmJson *report);
/* `report` is one case's, or an object of them by case. Anything else is reported. */
void tm_swe_bench_read_case_reports(TmReader *reader, const TmEntry *file, const TmJson *report);
