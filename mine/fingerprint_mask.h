/* Turns an error message into its fixed wording, with * for the user's names, numbers and ids. */
#pragma once
#include "mine/fingerprint_line.h"
#include "mine/fingerprint_words.h"

typedef struct {
    TmText kept;         /* a part of the message that stays as it is, or none */
    const char *instead; /* if not NULL, it stands for that part */
    gboolean prose;      /* a person's sentence: no plain word of it is taken for a name */
} TmMaskOptions;

/* `message` is at most TM_LINE_MAX_BYTES long. `out` is empty if no wording is left. */
void tm_mask(const TmVocabulary *vocabulary, TmText message, TmMaskOptions options, TmLine *out);
