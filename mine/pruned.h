/* A run that has lost its texts to `prune` can no longer be derived from them, so what they gave is
 * part of its record, as sql/upkeep/prune_texts.sql writes it. Its labels and verdicts can still
 * change. */
#pragma once
#include "mine/findings.h"

/* Puts back what `pruned` holds. The results point into it and `arena`. */
void tm_restore_pruned(const TmJson *pruned, TmArena *arena, TmSummary *summary,
                       TmFindings *findings);
