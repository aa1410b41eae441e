/* What `report` covers when it is not told: the latest batch, and the obvious two sides. */
#pragma once
#include "report/sides.h"

typedef struct {
    TmRunSet *set;      /* every run of the store that the report covers, each once */
    TmSides *sides;     /* NULL if nothing is compared */
    const char *choice; /* why these sides, or why none; NULL if they were typed */
} TmScope;

/* Both fill `scope` from zero. The second takes over `set`, which is what the request selects. */
gboolean tm_scope_of_sides(const TmRequest *request, const char *a, const char *b, TmScope *scope,
                           GError **error);
gboolean tm_scope_of_set(const TmRequest *request, TmRunSet *set, TmScope *scope, GError **error);
void tm_scope_clear(TmScope *scope);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmScope, tm_scope_clear)

/* The selected runs of the batches of `parts`, which have runs, and of a few before them, in their
 * suites. The parts are of the same size. */
TmParts *tm_scope_history(const TmRequest *request, const TmParts *parts, GError **error);
