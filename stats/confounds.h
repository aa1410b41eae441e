/* What differs between two sides, so that a gain is not credited to the wrong thing. */
#pragma once
#include "stats/pairing.h"

typedef struct {
    /* harness, harness_version, workflow_rev, model, budget, or a part of the set-up, such as judge
     */
    const char *aspect;
    const char **values[TM_SIDES]; /* each has at least one, and ends with NULL */
    gboolean meant;                /* it is what the comparison is about */
} TmConfound;

/* The aspects that both sides state and that differ, and then one without a name. For `budget` the
 * values are those of the first case in which it differs. `named` lists the keys that define the
 * sides, and ends with NULL: those are meant, and so is the harness unless `model` alone is. */
const TmConfound *tm_confounds(TmArena *arena, const TmPairing *pairing, const char *const *named);
