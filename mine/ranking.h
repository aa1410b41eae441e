/* Which patterns cost passes, how sure that is, and which way each is going. */
#pragma once
#include "mine/links.h"

typedef struct TmRanking {
    TmCatalog *catalog;
    struct TmRanking *past; /* what the trends were taken from, if not from these runs alone */
    TmPeriods *batches;     /* of the part at hand */
    guint judged_cases;
    guint mixed_cases; /* with a pass and a failure of one harness and model: links rest on these */

    /* The rest is private. */
    guint *period_of_cohort;
    TmTrialsOfPart *trials;
} TmRanking;

/* Loads the patterns of `set`, which must outlive the result, finds their links and trends, rolls
 * them up into families, and puts both lists best first. It only reads, and needs no rules. */
TmRanking *tm_rank(TmStore *store, const TmRunSet *set, GError **error);
/* The same for runs in parts, of which the ranking then has the last at hand. */
TmRanking *tm_rank_parts(TmStore *store, const TmParts *parts, GError **error);
/* As tm_catalog_turn(). */
gboolean tm_ranking_turn(TmRanking *ranking, guint part, GError **error);
void tm_ranking_free(TmRanking *ranking);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmRanking, tm_ranking_free)

/* Takes the trends from `history`, which ends with the ranking's runs and must outlive it. */
gboolean tm_ranking_look_back(TmRanking *ranking, TmStore *store, const TmParts *history,
                              GError **error);

/* As tm_catalog_join(), for members whose links are strong, with the failures that they cost
 * together. The runs must be in one part. */
TmMined *tm_ranking_join_strong(TmRanking *ranking, GPtrArray *members, const char *title);

/* Whether it says that something the agent needs is not installed or not working. */
gboolean tm_mined_is_environment(const TmMined *mined);
/* Whether it says so, recurs, and is not gone. */
gboolean tm_is_open_environment_fault(const TmMined *family);
/* Whether a third or more of the runs show it. */
gboolean tm_is_widespread(const TmRanking *ranking, const TmMined *mined);
/* The most widespread family that shows the environment to be broken, or NULL. */
const TmMined *tm_ranking_broken_environment(const TmRanking *ranking);
