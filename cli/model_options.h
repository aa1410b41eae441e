/* The options that say which models `run` and `judge` ask. */
#pragma once
#include "cli/command.h"
#include "model/models.h"

// clang-format off
#define TM_JUDGE_OPTIONS \
    {"judge-url", "URL", "Where the judge is: a base such as .../v1, or the whole address", 0}, \
    {"judge-model", "NAME", "The judge's model", 0}, \
    {"judge-api", "openai|anthropic", "The API that it speaks (default openai)", 0}, \
    {"judge-key-variable", "NAME", "The variable that holds its key", 0}, \
    {"judge-timeout", "SECONDS", "How long one request may take (default 180)", 0}

#define TM_EXAM_OPTIONS \
    {"examiner-url", "URL", "Where the examiner is (default: where the judge is)", 0}, \
    {"examiner-model", "NAME", "The examiner's model (default: the judge's)", 0}, \
    {"examiner-api", "openai|anthropic", "The API that it speaks", 0}, \
    {"examiner-key-variable", "NAME", "The variable that holds its key", 0}, \
    {"examiner-timeout", "SECONDS", "How long one request may take", 0}, \
    {"review-sample", "SHARE", "Review this share of the runs, such as 0.2 or 20% (default all)", 0}
// clang-format on

/* The settings' models, with whichever of these options the command has and was given. */
TmModels *tm_call_models(TmCall *call, GError **error);
