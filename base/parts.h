/* More runs than memory should hold, a part at a time.
 *
 * Every statistic is a sum over cases, so a part has all runs of some cases, in the order of their
 * keys. Parts follow the cases' numbers, so sums are taken in the order that one set would give.
 * Runs without a case_id are compared with each other, and are all in the last part. Runs that fit
 * into one part never leave memory; others wait in temporary files that have no name. */
#pragma once
#include "base/run.h"

typedef struct {
    const TmRunSet *set;   /* all cohorts and cases, and the runs of the part that is loaded */
    guint count;           /* at least one */
    guint run_count;       /* of all parts */
    guint most_runs;       /* the size that was asked for */
    struct TmSpool *spool; /* private */
} TmParts;

/* A set that is in memory already. The result needs no freeing. */
static inline TmParts tm_one_part(const TmRunSet *set) {
    return (TmParts){.set = set, .count = 1, .run_count = set->runs->len, .most_runs = G_MAXUINT};
}

/* Makes `set` hold that part. Pointers to another part's runs and their details end with it. */
gboolean tm_parts_load(const TmParts *parts, guint part, GError **error);

/* A copy that outlives its part, and so has no detail. */
const TmRun *tm_copy_run(TmArena *arena, const TmRun *run);

/* Changes the runs of a part that has been loaded, allocating from the set's arena. */
typedef gboolean (*TmAmend)(const void *data, TmRunSet *set, GError **error);
/* Has that done to each part from now on, and at once to the one that is loaded. */
gboolean tm_parts_amend(TmParts *parts, TmAmend amend, const void *data, GError **error);

/* Takes over `set`, to which the first `most_runs` are added, and all cohorts and cases. A part has
 * more only if one case has, or if there would be hundreds of parts. */
TmParts *tm_parts_new(TmRunSet *set, guint most_runs);
/* Adds a later run. If `detail` has any text, that is the run's detail, as JSON. */
void tm_parts_spill(TmParts *parts, const TmRun *run, TmText detail);
/* Ends the adding of runs, and loads the first part. */
gboolean tm_parts_close(TmParts *parts, GError **error);

void tm_parts_free(TmParts *parts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmParts, tm_parts_free)
