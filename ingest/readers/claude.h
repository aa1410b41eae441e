/* What Claude Code's stream and its saved log share: `user` and `assistant` lines. */
#pragma once
#include "ingest/readers/agent.h"

#define TM_CLAUDE_CLI "claude-code"

extern const char *const tm_claude_injected[];

/* Takes a line of either type, and passes over any other. */
void tm_claude_take_message(TmAgentRun *run, const TmJson *record);
/* An error that ended a turn: an outage, unless the context was full. */
void tm_claude_stop(TmAgentRun *run, const char *error);
