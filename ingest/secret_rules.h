/* The rules of secrets.yaml and tracemine.yaml as the search uses them. Private to redaction. */
#pragma once
#include "base/prefilter.h"
#include "base/regex.h"
#include "ingest/redact.h"

/* What confirms a rule's trigger. secrets.yaml explains each. */
typedef enum {
    TM_FIND_WORD,
    TM_FIND_LINE,
    TM_FIND_TEXT,
    TM_FIND_NAME,
    TM_FIND_KEY_AFTER,
    TM_FIND_KEY_BEFORE,
    TM_FIND_ENCODED,
    TM_FIND_INSERT,
    TM_FIND_GRID,
    TM_FIND_COPY,
} TmSecretFinder;

typedef struct {
    const char *kind;
    TmSecretFinder finder;
    TmSecretSign sign;
    TmRegex *regex;
    gboolean crosses_lines; /* a match may hold a line end */
} TmSecretRule;

typedef struct {
    const char *kind;
    char *text;
} TmSecretValue;

/* The lists under `words` in secrets.yaml, in its order. A word may be in several. */
typedef enum {
    TM_WORD_PASSWORD = 1 << 0,
    TM_WORD_TOKEN = 1 << 1,
    TM_WORD_FAINT = 1 << 2,
    TM_WORD_GUARDING = 1 << 3,
    TM_WORD_HARMLESS = 1 << 4,
    TM_WORD_VARIANT = 1 << 5,
    TM_WORD_ABOUT = 1 << 6,
    TM_WORD_PLAIN = 1 << 7,
    TM_WORD_ID_PREFIX = 1 << 8,
    TM_WORD_KEY_PREFIX = 1 << 9,
    TM_WORD_SCHEME = 1 << 10,
    TM_WORD_FILLER = 1 << 11,
} TmWordLists;

/* The expressions under `syntax` in secrets.yaml, in its order. */
typedef enum {
    TM_SYNTAX_LINK,
    TM_SYNTAX_STAND_IN,
    TM_SYNTAX_CODE,
    TM_SYNTAX_LOOKUP_KEY,
    TM_SYNTAX_PASSWORD_FIELD,
    TM_SYNTAX_COUNT,
} TmSecretSyntax;

enum { TM_REMEMBERED_TEXTS = 1 << 14 };

struct TmSecretRules {
    TmConfig *file;
    TmPrefilter *prefilter;
    GArray *builtin, *team; /* of TmSecretRule; the first in the prefilter's order */
    guint first_unmarked;   /* of `builtin`; from there on the rules have no trigger */
    GArray *values;         /* of TmSecretValue */
    GPtrArray *allowed;     /* of TmRegex */
    GHashTable *words;
    TmRegex *syntax[TM_SYNTAX_COUNT];
    guint64 version;
    TmHashSlot *clean_texts;
};

/* The TmWordLists that hold `word`, whatever its letter case. */
guint tm_secret_word(const TmSecretRules *rules, TmText word);
