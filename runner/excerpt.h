/* Output of any length in bounded memory: its start and its end. */
#pragma once
#include "base/text.h"

/* Starts as {0}. */
typedef struct {
    GString *text;
    gsize cut_at, cut_bytes;
} TmExcerpt;

void tm_excerpt_add(TmExcerpt *excerpt, TmText text);
/* What was kept, with the cut marked, as valid UTF-8. It leaves the excerpt empty. */
char *tm_excerpt_take(TmExcerpt *excerpt);
