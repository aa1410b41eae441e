/* What fixing a pattern should bring, and where. */
#pragma once
#include "mine/ranking.h"

typedef struct {
    const TmJson *expected; /* a proposal's expectedImpact */
    const TmJson *cases;    /* its affectedCases */
    const char *in_words;
    const TmRun *newest;    /* of the runs that it applies to */
    double share_of_passes; /* of the passing runs there, those that show it too; or NAN */
} TmImpact;

/* What the result points to is kept in the catalog. */
TmImpact tm_impact_of(const TmCatalog *catalog, const TmMined *mined);

/* The error or behaviour that comes with most of its runs, and is far rarer in other failed runs;
 * or NULL. It may be the cause behind it. `shared` gets the number of runs that show both. */
const TmMined *tm_companion_of(const TmCatalog *catalog, const TmMined *mined, guint *shared);

/* Adds a number rounded for people to read, or null for NAN. */
void tm_json_add_estimate(TmArena *arena, TmJson *object, const char *key, double value);
