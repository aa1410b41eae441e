/* Which single cases really got worse. Of 300 cases with five trials, dozens look worse by luck. */
#pragma once
#include "stats/pairing.h"

typedef struct {
    /* One of each for every paired case, in the pairing's order. */
    double *p_values; /* Fisher's exact test, one-sided: is B worse? */
    double *q_values; /* the false-discovery rate at which the case would be named */
    guint confirmed;  /* the cases with a q-value below 5% */
    double by_chance; /* how many would look worse if the sides were alike */
} TmRegressions;

TmRegressions tm_regressions(TmArena *arena, const TmPairing *pairing);
