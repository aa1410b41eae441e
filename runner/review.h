/* Model judges within a night. */
#pragma once
#include "model/models.h"
#include "runner/rubric.h"
#include "runner/trial.h"

/* The rubric of a question or a case, kept in `arena`; NULL if it has none. */
const TmRubric *tm_item_rubric(const TmItem *item, TmArena *arena);

/* Before a night: fails unless the models that `items` need can be asked. Adds their names to
 * `setup`. */
gboolean tm_night_check_models(const TmModels *models, const GPtrArray *items, TmArena *arena,
                               TmJson *setup, GError **error);

/* Has the night's judges grade the trial, whose changes have been found. Records the rubric and
 * what they said, and sets the outcome. */
gboolean tm_trial_grade(TmTrial *trial, const TmRubric *rubric, GError **error);

/* TmNight's `review`. A trial that is not in the sample keeps its outcome. */
gboolean tm_trial_review(TmTrial *trial, const char *const *points, gboolean high_risk,
                         GError **error);
