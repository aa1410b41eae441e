/* Whether runs can be trusted as a sample: what is broken, absent, repeated or mixed up. */
#pragma once
#include "stats/groups.h"

/* One harness and model on one suite in one batch. */
typedef struct {
    const TmCohort *cohort; /* of one of its runs */
    guint cases, runs, invalid, unjudged;
    guint usual_trials;   /* the number that a quarter of its cases reach */
    guint missing_trials; /* those that its cases lack to that number, or to the plan */
    guint missing_cases;  /* those that only another harness or model ran in that batch */
    guint copies;         /* judged trials that did and said just what another of the case did */
} TmNightHealth;

typedef struct {
    const char *harness;
    const char *key;       /* harness_version or workflow_rev */
    const char **versions; /* two or more, then NULL */
} TmMixedHarness;

/* For runs that go by one harness name: whether they are of several versions. */
gboolean tm_harness_is_mixed(TmArena *arena, TmRunList runs, TmMixedHarness *mixed);

typedef struct {
    TmNightHealth *nights;
    guint night_count;
    TmNightHealth total; /* the sums; its cohort and usual_trials are not set */
    TmMixedHarness *mixed;
    guint mixed_count;
    guint changed_cases; /* those that were run in more than one version */
} TmSoundness;

/* `runs` are of `set`. The result is kept in `arena`. */
const TmSoundness *tm_soundness(TmArena *arena, const TmRunSet *set, TmRunList runs);

/* The same for runs that come in parts of whole cases. */
typedef struct TmInspection TmInspection;

TmInspection *tm_inspection_new(TmArena *arena, const TmRunSet *set);
void tm_inspection_free(TmInspection *inspection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmInspection, tm_inspection_free)

void tm_inspection_add(TmInspection *inspection, TmRunList runs);
const TmSoundness *tm_inspection_result(const TmInspection *inspection);
