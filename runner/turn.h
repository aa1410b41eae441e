/* One turn of an agent, while its output is being read. Private to the agent. */
#pragma once
#include "ingest/input.h"
#include "runner/agent.h"

typedef struct {
    TmSource source; /* the program's standard output */
    TmAgent *agent;
    TmProcess *process;
    TmArena *arena;
    gsize line_bytes;
    TmEventType last_type; /* of the events that tell where a model call began */
    const char *limit;     /* that it ran into */
    const char *failure;   /* as its program reports it */
    const char *last_said; /* the last assistant message */
} TmTurn;

/* Ends the program, because it has passed this limit. */
void tm_turn_stop(TmTurn *turn, const char *limit);
/* Notes a model call if one began with this event. Returns whether there are now too many. */
gboolean tm_turn_count(TmTurn *turn, const TmEvent *event);

/* Puts an event in the journal, as a mere claim if it is the runner's to give. */
void tm_turn_record(TmTurn *turn, const TmEvent *event);
/* Takes tokens and cost from a run_finished. They are of this turn, or of all so far. */
void tm_turn_take_totals(TmTurn *turn, const TmJson *finished, gboolean of_all_turns);

/* Each reads the output to its end, and sets the agent's `reply`. */
void tm_turn_read_command(TmTurn *turn, TmInput *output);
void tm_turn_read_built_in(TmTurn *turn, TmInput *output);
