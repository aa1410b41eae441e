/* How much of a side tells nothing: what has no verdict, is missing, or is of a stale case. */
#pragma once
#include "stats/pairing.h"

typedef struct {
    guint runs, without_verdict; /* invalid and unjudged */
    guint missing_cases;         /* those of A that B lacks; 0 for A */
    guint stale_cases;           /* those that A ran, but not in B's version; 0 for B */
    guint unrun_trials;          /* those that `run` planned and the store lacks */
    guint absent_model_runs;     /* those of the other side, by a model that this one lacks */
    /* A missing or stale case counts as many runs as the side's cases have on average. NAN for a
     * side that should have none. */
    double rate;
} TmValidity;

TmValidity tm_validity(const TmPairing *pairing, int side);
