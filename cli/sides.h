/* The two sides of a comparison, as they are typed: `key=value[,key=value]`, a bare name of one
 * harness, model or batch, or a baseline file. A side lies within the shared selection, and means
 * its latest batch unless it names one or --pool is given. */
#pragma once
#include "cli/command.h"
#include "report/coverage.h"

/* A command that loads a side has the first among its options; to check suites, also the second. */
#define TM_POOL_OPTION                                                                             \
    { "pool", NULL, "Take all batches of a side, not only its latest", 0 }
#define TM_POOL_SUITES_OPTION                                                                      \
    { "pool-suites", NULL, "Count the cases of all suites together", 0 }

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
 * not yet open. A side without a run is an error. The result must not outlive `call`. */
TmSides *tm_sides_load(TmCall *call, const char *a, const char *b, GError **error);
void tm_sides_free(TmSides *sides);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmSides, tm_sides_free)

/* Fails if the paired cases are of several suites, unless `--pool-suites` asks for that. */
gboolean tm_sides_check_suites(const TmCall *call, const TmSides *sides, GError **error);

/* Appends the shared selection to `set` as if it were a side. */
gboolean tm_select_side(TmCall *call, TmRunSet *set, GError **error);

/* Whether people will read the result, and have asked for no table or limit of their own. */
static inline gboolean tm_call_is_brief(const TmCall *call) {
    return (call->output.format == TM_OUTPUT_TABLE || call->output.format == TM_OUTPUT_MARKDOWN) &&
           !call->output.only_table && !tm_call_has(call, "limit");
}
