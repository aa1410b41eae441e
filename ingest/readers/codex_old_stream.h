/* What `codex exec --json` printed before version 0.44: a line of settings, the prompt, and then
 * Codex's own events as {id, msg}. It names no session and has no times. */
#pragma once
#include "ingest/readers/codex.h"

/* Zero at first. */
typedef struct {
    const TmJson *changes; /* of the patch that is being applied */
    double total_tokens;
} TmCodexOldStream;

/* Whether this is the line of settings, which each process starts with. */
gboolean tm_codex_is_old_heading(const TmJson *record);
gboolean tm_codex_is_old_turn_start(const TmJson *record);
/* Takes any line of such a stream, and passes over any other. */
void tm_codex_take_old_line(TmAgentRun *run, TmCodexOldStream *stream, const TmJson *record);
