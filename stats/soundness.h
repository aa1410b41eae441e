/* Whether runs can be trusted as a sample: what is broken, absent, repeated or mixed up. */
#pragma once
#include "stats/cases.h"

/* One harness and model on one suite in one batch. */
typedef struct {
    const TmCohort *cohort; /* of one of its runs */
    guint cases, runs, invalid, unjudged;
    guint usual_trials;   /* the number that a quarter of its cases reach */
    guint missing_trials; /* those that its cases lack to that number */
    guint missing_cases;  /* those that only another harness or model ran in that batch */
    guint copies;         /* judged trials that did and said just what another of the case did */
} TmNight;

typedef struct {
    const char *harness;
    const char *key;       /* harness_version or workflow_rev */
    const char **versions; /* two or more, then NULL */
} TmMixedHarness;

typedef struct {
    TmNight *nights;
    guint night_count;
    TmNight total; /* the sums; its cohort and usual_trials are not set */
    TmMixedHarness *mixed;
    guint mixed_count;
    guint changed_cases; /* those that were run in more than one version */
} TmSoundness;

/* `runs` are of `set`. The result is kept in `arena`. */
const TmSoundness *tm_soundness(TmArena *arena, const TmRunSet *set, TmRunList runs);
