/* The entries of mine/remedies.yaml, and their words filled in from the data. */
#pragma once
#include "base/config.h"
#include "mine/evidence.h"

/* `remedies` is that file. Every pattern has an entry. `example` may be NULL. */
const TmJson *tm_remedy_for(const TmConfig *remedies, const TmPattern *pattern,
                            const TmExample *example);

/* `template` with its words in braces replaced. The result is kept in `arena`. */
const char *tm_remedy_fill(const char *template, const TmMined *mined, const TmExample *example,
                           TmArena *arena);
