/* Several texts within one budget of characters. */
#pragma once
#include "base/text.h"

/* The largest cap under which `lengths` add up to at most `budget`: short texts stay whole, and
 * long ones share the rest equally. G_MAXSIZE if all fit. It sorts `lengths`. */
gsize tm_fair_cap(gsize *lengths, gsize count, gsize budget);

typedef struct {
    TmText head, middle, tail;
} TmCut;

/* Splits valid UTF-8 so that `head` and `tail` have at most `characters` together, with a cut mark
 * between them. `middle` is empty if the text fits. */
TmCut tm_cut_middle(TmText text, gsize characters);
/* Appends `head`, the mark if there is a middle, and `tail`. */
void tm_append_cut(GString *out, TmCut cut);

static inline gsize tm_text_characters(TmText text) {
    return (gsize)g_utf8_strlen(text.data, (gssize)text.length);
}
