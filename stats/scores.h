/* The scores that reviews gave, such as an exam's `overall`. A case counts once, with the mean of
 * its judged trials. */
#pragma once
#include "stats/pairing.h"

/* One score over the cases so far, in a list that is in the order of names. */
typedef struct TmScoreSums {
    struct TmScoreSums *next;
    const char *name;
    TmMoments cases;
} TmScoreSums;

/* Adds whole cases to `*list`, which is kept in `arena`, and takes at most a hundred names. */
void tm_scores_add(TmArena *arena, TmScoreSums **list, TmRunList runs);

TmEstimate tm_score_mean(TmRunList runs, const char *name);

/* Over the paired cases that have the score on both sides. */
typedef struct {
    const char *name;
    double means[TM_SIDES];
    TmEstimate delta;
    double p_value; /* of the sign-flip test */
    double q_value; /* Benjamini-Hochberg, over the scores */
} TmScoreChange;

/* One for each score that has such a case; the last is followed by one without a name. */
const TmScoreChange *tm_score_changes(TmArena *arena, const TmPairing *pairing);
