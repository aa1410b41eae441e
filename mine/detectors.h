/* Finds the behaviours of one run, in time that grows with its length alone. docs/mining.md says
 * exactly what each takes. */
#pragma once
#include "mine/hits.h"

/* Loops, long reading, plans that are rewritten, and retries of what was denied. */
void tm_detect_wandering(TmHits *hits);

/* Edits that are undone and redone, weaken tests, or are out of scope. */
void tm_detect_bad_edits(TmHits *hits);

/* Limits, and a finish without a test or against one. `rejection` is the first check that the work
 * finally failed, or NULL. */
void tm_detect_bad_endings(TmHits *hits, const TmFact *rejection);
