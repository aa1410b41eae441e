/* An error message as tokens, each with what the vocabulary knows of it. */
#pragma once
#include "base/json.h"

/* One for each list under `words` in fingerprints.yaml. */
typedef enum {
    TM_WORD_WORDING = 1 << 0,
    TM_WORD_LEVEL = 1 << 1,
    TM_WORD_KIND = 1 << 2,
    TM_WORD_BEFORE_NAME = 1 << 3,
    TM_WORD_PREPOSITION = 1 << 4,
    TM_WORD_BEFORE_STATUS = 1 << 5,
    TM_WORD_NEAR_HTTP_STATUS = 1 << 6,
    TM_WORD_BEFORE_SYMBOL = 1 << 7,
    TM_WORD_AFTER_NAME = 1 << 8, /* a phrase of that list starts here */
    TM_WORD_MAYBE_NAME = 1 << 9,
} TmWordRole;

typedef struct TmVocabulary TmVocabulary;

TmVocabulary *tm_vocabulary_new(const TmJson *lists);
void tm_vocabulary_free(TmVocabulary *vocabulary);

typedef struct {
    TmText before, core, after; /* a word or a quotation, and the punctuation around it */
    gboolean quoted;
    gboolean subject; /* it overlaps the part that must stay */
    guint roles;
} TmToken;

enum { TM_SENTENCE_MAX_TOKENS = 96 };

typedef struct {
    TmToken tokens[TM_SENTENCE_MAX_TOKENS];
    guint count;
} TmSentence;

/* `subject` is a part of `message`, or empty. Past the limit, only the last token is kept. */
void tm_sentence_split(const TmVocabulary *vocabulary, TmText message, TmText subject,
                       TmSentence *out);

static inline gboolean tm_word_holds(TmText word, char c) {
    for (gsize i = 0; i < word.length; i++)
        if (word.data[i] == c) return TRUE;
    return FALSE;
}

/* Where the run of characters of these GAsciiType `kinds` that starts at `from` ends. */
static inline gsize tm_word_span(TmText word, gsize from, guint16 kinds) {
    while (from < word.length && g_ascii_table[(guchar)word.data[from]] & kinds) from++;
    return from;
}
