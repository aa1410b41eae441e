/* Between inspect.c, which finds a log's samples, and the files that read one sample. */
#pragma once
#include "ingest/readers/chat.h"

/* What holds for all the samples of one log. */
typedef struct {
    const TmJson *header;
    const char *scorer; /* once it is chosen */
    gboolean told_of_values;
    gboolean has_samples;
} TmInspectLog;

/* Emits one run. FALSE, with nothing emitted, if the scorer that was asked for is not there. */
gboolean tm_inspect_emit_sample(TmReader *reader, TmInspectLog *log, const TmJson *sample,
                                GError **error);
/* Its messages and calls. */
void tm_inspect_emit_transcript(TmReader *reader, const TmJson *sample);
/* Its verdict, with the error of tm_inspect_emit_sample(). */
gboolean tm_inspect_emit_scores(TmReader *reader, TmInspectLog *log, const TmJson *sample,
                                GError **error);
