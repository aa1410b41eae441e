/* What Gemini CLI's stream and its saved log share. */
#pragma once
#include "ingest/readers/agent.h"

#define TM_GEMINI_CLI "gemini"

void tm_gemini_call(TmAgentRun *run, const char *id, const char *tool, const TmJson *arguments);
/* `display`, which may be NULL, is what the CLI showed of the result. */
void tm_gemini_result(TmAgentRun *run, TmToolResult *result, const TmJson *display);
