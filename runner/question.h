/* An exam question: a folder with meta.yaml, task.md, rubric.md, and perhaps env.yaml and
 * fixtures/. */
#pragma once
#include "runner/rubric.h"
#include "runner/stage.h"
#include "runner/user_part.h"

typedef struct {
    TmItem item;
    TmUserPart user;
    TmRubric *rubric;
    TmStage stage;
    gint64 max_turns; /* of the agent */
} TmQuestion;

extern const TmItemKind tm_question_kind;
