/* One line of output without its presentation, in a buffer that needs no allocation. */
#pragma once
#include "base/regex.h"

enum { TM_LINE_MAX_BYTES = 1200 };

typedef struct {
    gsize length;
    char data[TM_LINE_MAX_BYTES];
} TmLine;

static inline TmText tm_line_text(const TmLine *line) {
    return tm_text_of(line->data, line->length);
}

/* Appends as many whole characters of `text` as fit. */
void tm_line_append(TmLine *line, TmText text);
/* Appends `text`, less its middle if it is longer than `bytes`. */
void tm_line_append_ends(TmLine *line, TmText text, gsize bytes);

/* The line of `text` that holds the byte at `place`, without its LF. */
TmText tm_line_around(TmText text, const char *place);

/* What a terminal would leave of `raw` after carriage returns, less the middle of a very long line.
 * Clipping the result again changes nothing. */
TmText tm_line_clip(TmText raw, TmLine *buffer);

/* `raw`, clipped, without colour, curly quotes, trailing space and what `prefix` matches. */
TmText tm_line_clean(TmText raw, TmRegex *prefix, TmLine *buffer);
