/* Which patterns are worth a proposal, alone or together, and in what order. */
#pragma once
#include "base/config.h"
#include "mine/drafts.h"

/* Of TmMined, which the ranking owns; best first. `remedies` is mine/remedies.yaml. */
GPtrArray *tm_topics(TmRanking *ranking, const TmConfig *remedies, TmDraftLimits limits);
