/* Whether the night was sound, in words and as a table. */
#pragma once
#include "report/result.h"
#include "stats/soundness.h"

/* One sentence. It is kept in `arena`. */
const char *tm_soundness_words(TmArena *arena, const TmSoundness *soundness);

/* Adds that sentence, and the table `soundness` for scripts. */
void tm_add_soundness(TmResult *result, const TmSoundness *soundness);
