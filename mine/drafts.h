/* Turns a ranking into Harness Change Proposals. Nothing here writes. */
#pragma once
#include "mine/ranking.h"

typedef struct {
    guint least_runs, least_cases;
    guint most; /* drafts */
} TmDraftLimits;

#define TM_DRAFT_DEFAULTS ((TmDraftLimits){TM_LEAST_RUNS, TM_LEAST_CASES, G_MAXUINT})

typedef struct {
    const TmMined *mined; /* what it is about: a pattern, or several that one change cures */
    const char *slug;     /* its failurePattern, the same in every store */
    const char *change;   /* the main change, in a sentence or two */
    const char *gain;     /* what to expect, in a few words */
    /* The file's fields, less proposalId: title, rootCause, change.guide and the rest of
     * docs/proposals.md. */
    const TmJson *body;
} TmDraft;

/* Of TmDraft, best first. What they point to is kept in the ranking. */
GArray *tm_draft_proposals(TmStore *store, TmRanking *ranking, TmDraftLimits limits,
                           GError **error);
