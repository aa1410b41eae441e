/* Model judges within a night. */
#pragma once
#include "runner/rubric.h"
#include "runner/trial.h"

/* The rubric of a question or a case, kept in `arena`; NULL if it has none. */
const TmRubric *tm_item_rubric(const TmItem *item, TmArena *arena);

/* Before a night: fails unless the models that `items` need can be asked. */
gboolean tm_night_check_models(const TmModels *models, const GPtrArray *items, GError **error);

/* Adds the names of those models to `setup`, as they can make two nights differ. */
void tm_night_name_models(const TmModels *models, const GPtrArray *items, TmArena *arena,
                          TmJson *setup);

/* Has the night's judges grade the trial, whose changes have been found. Records the rubric and
 * what they said, and sets the outcome. */
gboolean tm_trial_grade(TmTrial *trial, const TmRubric *rubric, GError **error);

/* For a case that has passed its hard gates, and has its outcome and score. It may change both,
 * unless the trial is not in the sample. An error makes the run invalid. */
gboolean tm_trial_review(TmTrial *trial, const char *const *points, gboolean high_risk,
                         GError **error);
