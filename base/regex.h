/* PCRE2 with its JIT. A regex is shared between threads; text is matched as bytes. */
#pragma once
#include "base/text.h"

typedef struct TmRegex TmRegex;

enum { TM_REGEX_GROUPS = 16 };

typedef struct {
    TmText group[TM_REGEX_GROUPS]; /* 0 is the whole match; `data` is NULL if it took no part */
} TmMatch;

typedef enum {
    TM_REGEX_GAVE_UP = -1, /* a limit was hit, so nothing is known */
    TM_REGEX_NO_MATCH,
    TM_REGEX_MATCH,
} TmRegexResult;

/* For a user's pattern. Flags go inside it, as in (?i). */
TmRegex *tm_regex_new(const char *pattern, GError **error);
/* For a pattern of our own, compiled on first use: most rules never fire. */
TmRegex *tm_regex_builtin(const char *pattern);
void tm_regex_free(TmRegex *regex);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmRegex, tm_regex_free)

/* Searches from the offset `from`; lookbehind sees what is before it. `match` may be NULL. */
TmRegexResult tm_regex_search(TmRegex *regex, TmText text, gsize from, TmMatch *match);

static inline gboolean tm_regex_matches(TmRegex *regex, TmText text) {
    return tm_regex_search(regex, text, 0, NULL) == TM_REGEX_MATCH;
}

/* The number of a named group, or -1. */
int tm_regex_group(TmRegex *regex, const char *name);
