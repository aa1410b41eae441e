/* The answers of `propose`, `proposals` and `label`. */
#pragma once
#include "mine/propose.h"
#include "mine/verification.h"
#include "report/result.h"

/* The table `proposals`, of which people see `most_shown` rows. */
void tm_add_proposed(TmResult *result, const TmRanking *ranking, const TmProposed *proposed,
                     TmDraftLimits limits, guint most_shown);

/* The table `proposals`, of a list of TmProposal. */
gboolean tm_add_proposals(TmResult *result, TmStore *store, const GPtrArray *proposals,
                          GError **error);

/* A headline, and the tables `verification` and `checks`. */
void tm_add_verification(TmResult *result, const TmProposal *proposal,
                         const TmVerification *verification);

/* The table `labels`: those of the NULL-terminated `targets`, or all if that is NULL. */
TmTable *tm_add_labels(TmResult *result, TmStore *store, const char *const *targets,
                       GError **error);
