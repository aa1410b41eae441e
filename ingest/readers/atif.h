/* The Agent Trajectory Interchange Format, alone or within a Harbor trial.
 *
 * One run can be spread over files: a trajectory, its continuations, and those of sub-agents, which
 * repeat earlier steps as their context. Each step is emitted once, whichever files hold it. */
#pragma once
#include "ingest/readers/benchmark.h"

/* The trajectories of the run that `reader` is at. */
typedef struct TmAtif TmAtif;

TmAtif *tm_atif_new(TmReader *reader);
void tm_atif_free(TmAtif *atif);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmAtif, tm_atif_free)

gboolean tm_atif_is_trajectory(const TmJson *json);
/* Whether reading another file of the folder takes the reader's own in. */
gboolean tm_atif_is_part_of_another(TmReader *reader);

/* Emits a trajectory of the reader's own file, with the files that are parts of it. */
void tm_atif_emit_own_file(TmAtif *atif, const TmJson *trajectory);
/* Emits the trajectories at any depth below `folder`, which may be NULL. */
void tm_atif_emit_folder(TmAtif *atif, const TmEntry *folder);

/* Gives the run the task, the model and the totals that it does not have yet. */
void tm_atif_fill_in(TmAtif *atif);
