/* What tools print, picked apart by the marks in it. Parts are borrowed from the text. */
#pragma once
#include "base/arena.h"
#include "base/text.h"

/* `starts` ends in NULL. */
gboolean tm_text_starts_any(TmText text, const char *const *starts);
/* If `text` starts with `prefix`, takes that off it. */
gboolean tm_text_skip(TmText *text, const char *prefix);
/* The whole number that `text` starts with, or TM_UNKNOWN. A NUL must follow somewhere. */
gint64 tm_text_leading_integer(TmText text);

/* What follows the first `mark`; `data` is NULL if there is none. */
TmText tm_text_after(TmText text, const char *mark);
/* What comes before the first `mark`, or all if there is none. */
TmText tm_text_before(TmText text, const char *mark);

/* `second` on a line after `first`, kept in `arena`. If one is empty, the other. */
TmText tm_text_join_lines(TmArena *arena, TmText first, TmText second);
