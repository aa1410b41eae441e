/* The paired cases by category and by difficulty. */
#pragma once
#include "stats/pairing.h"

typedef struct {
    const char *key; /* "category" or "difficulty" */
    const char *value;
    const TmPair **pairs; /* difference.cases of them */
    double rates[TM_SIDES];
    TmDifference difference;
    double q_value;          /* Benjamini-Hochberg, over all the slices */
    TmConclusion conclusion; /* after that correction */
} TmSlice;

typedef struct {
    TmSlice *slices; /* categories first, each kind in the order of names */
    guint count;
} TmSlices;

/* A case that has no category, or no difficulty, is in no slice of that kind. */
TmSlices tm_slices(TmArena *arena, const TmPairing *pairing);
