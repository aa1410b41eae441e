/* A diff within a budget, so that one huge file hides no other. */
#pragma once
#include "base/text.h"

enum { TM_DIFF_CHARACTERS = 40000 };

/* Appends at most TM_DIFF_CHARACTERS. Small files stay whole, large ones get equal shares, and each
 * cut is marked. Where the files are too many for a share of any use, the last ones are counted. */
void tm_append_shared_diff(GString *out, TmText diff);
