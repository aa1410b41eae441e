/* The two sides of a comparison, as they are typed: `key=value[,key=value]`, a bare name of one
 * harness, model or batch, or a baseline file. A side lies within the shared selection, and means
 * its latest batch unless it names one or --pool is given. */
#pragma once
#include "base/config.h"
#include "report/coverage.h"
#include "stats/policy.h"
#include "store/select.h"

/* What a command was asked, beside the sides. */
typedef struct {
    TmStore **store; /* which may be NULL yet: baselines alone need none */
    const char *store_path;
    const TmConfig *settings;
    TmSelection selection;
    gboolean pool, pool_suites;
    TmArena *arena;
} TmRequest;

typedef struct {
    gboolean is_baseline;
    TmSelection selection; /* what selects its runs from the store, unless it is a baseline */
    guint first, count;    /* its runs in the set */
} TmSide;

typedef struct {
    TmRunSet *set; /* A's runs and then B's, with costs estimated from the team's prices */
    TmSide sides[TM_SIDES];
    TmComparison comparison;
} TmSides;

/* Loads and pairs both sides; `a` may be NULL for none. It opens the store if that is needed and
 * not yet open. A side without a run is an error. The result must not outlive the request's arena.
 */
TmSides *tm_sides_new(const TmRequest *request, const char *a, const char *b, GError **error);
void tm_sides_free(TmSides *sides);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmSides, tm_sides_free)

/* Fails if the paired cases are of several suites, unless the request asks for that. */
gboolean tm_sides_check_suites(const TmRequest *request, const TmSides *sides, GError **error);

/* Fails for sides on which a gate could pass whatever the change did: they share runs under two
 * names, one mixes harnesses, or the policy's pass rate would be over several suites unasked. */
gboolean tm_check_gate_sides(const TmRequest *request, const TmComparison *comparison,
                             const TmPolicy *policy, GError **error);

/* Appends the shared selection to `set` as if it were a side. */
gboolean tm_select_side(const TmRequest *request, TmRunSet *set, GError **error);
