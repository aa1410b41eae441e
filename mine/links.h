/* How far the data ties each pattern of a list to failure.
 *
 * Every part of the runs is shown twice. The first time, trials are compared within their cases.
 * The second time, patterns for which that settles nothing are compared across cases. */
#pragma once
#include "mine/population.h"

/* The trials of the part at hand. */
typedef struct TmTrialsOfPart TmTrialsOfPart;

TmTrialsOfPart *tm_trials_of_part_new(const TmRunSet *set);
void tm_trials_of_part_free(TmTrialsOfPart *trials);

/* Adds the cases that have a verdict, and those with both outcomes of one harness and model. */
void tm_count_judged_cases(TmTrialsOfPart *trials, guint *judged, guint *mixed);

/* A number for each run, the same for trials of one case version, harness and model. */
guint *tm_group_trials(const TmRunSet *set);

typedef struct TmLinker TmLinker;

/* `list`, of TmMined, may grow until the first showing ends, and must keep its order. */
TmLinker *tm_linker_new(GPtrArray *list);
void tm_linker_free(TmLinker *linker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmLinker, tm_linker_free)

void tm_linker_add_within(TmLinker *linker, TmTrialsOfPart *trials);
/* Sets the q-values and the strong links. Returns whether a second showing is needed. */
gboolean tm_linker_end_within(TmLinker *linker);
void tm_linker_add_across(TmLinker *linker, const TmRunSet *set);
/* Sets the weak links. */
void tm_linker_end_across(TmLinker *linker);

/* For a link that is known to be strong: sets it, with the failures that it costs in `trials`. */
void tm_link_strongly(TmMined *mined, TmTrialsOfPart *trials);
