/* Why a tau-bench or tau2-bench run failed. Their judge compares the final database with the one
 * that the expected actions leave, and says only whether the two match. The difference between the
 * expected actions and those that were made says where to look. */
#pragma once
#include "ingest/readers/benchmark.h"

/* Zero but for `arena` at first. */
typedef struct {
    TmArena *arena;
    TmJson expected, made; /* arrays of arguments, each with its tool's name as its key */
} TmTauActions;

/* Here and below, tools that change nothing are passed over. `arguments` may be an object, or JSON
 * in a string. */
void tm_tau_expect(TmTauActions *actions, const char *tool, const TmJson *arguments);

/* Notes the one of `calls` that `result` answers, unless it failed. */
void tm_tau_note_result(TmTauActions *actions, const TmJson *calls, const TmToolResult *result);

/* Appends a line for each difference, with the values on indented lines. It can be asked once. */
void tm_tau_explain(TmTauActions *actions, gboolean extra_ones_matter, GString *out);

/* The lines for an answer that the agent should have given the user. */
void tm_tau_explain_output(const char *output, GString *out);
