/* The names and expressions of mine/actions.yaml, with the team's. Threads share it. */
#pragma once
#include "base/config.h"
#include "base/regex.h"

/* What a tool or a program is for. Each is a list in the YAML file, and a name can have several. */
typedef enum {
    TM_ROLE_READ = 1 << 0,
    TM_ROLE_SEARCH = 1 << 1,
    TM_ROLE_EDIT = 1 << 2,
    TM_ROLE_TEST = 1 << 3,
    TM_ROLE_BUILD = 1 << 4,
    TM_ROLE_INSTALL = 1 << 5,
    TM_ROLE_FINISH = 1 << 6,
    TM_ROLE_WAIT = 1 << 7,
    TM_ROLE_OTHER = 1 << 8,
    TM_ROLE_ANSWERS = 1 << 9,
    TM_ROLE_COMPARES = 1 << 10,
    TM_ROLE_QUIET = 1 << 11,
    TM_ROLE_REMOVE = 1 << 12,
    TM_ROLE_REVERT = 1 << 13,
    TM_ROLE_PATCH = 1 << 14,
    TM_ROLE_SHELL = 1 << 15,
    TM_ROLE_EDITOR = 1 << 16,
    TM_ROLE_INTERPRETER = 1 << 17,
    TM_ROLE_WRAPPER = 1 << 18,
    TM_ROLE_HAS_SUBCOMMANDS = 1 << 19, /* no list: it is the first of two words in one */
    TM_ROLE_RUN = 1 << 20,             /* no list: it runs code that is not known to be a test */
} TmRole;

typedef enum {
    TM_TEST_WORD,
    TM_TEST_FILE,
    TM_SCRATCH_FILE,
    TM_ASSERTION,
    TM_DISABLED_TEST,
    TM_WRITES_FILE,
    TM_REFUSAL,
    TM_CLAIMS_SUCCESS,
    TM_ADMITS_FAILURE,
    TM_EXPRESSIONS,
} TmExpression;

typedef struct {
    GHashTable *tools, *programs; /* private */
    TmRegex *expressions[TM_EXPRESSIONS];
    guint64 version; /* differs whenever the lexicon does */
} TmLexicon;

TmLexicon *tm_lexicon_new(const TmConfig *settings, GError **error);
void tm_lexicon_free(TmLexicon *lexicon);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmLexicon, tm_lexicon_free)

/* Both give TmRole flags, or 0 for a name that is not listed. `subcommand` may be empty. */
guint tm_tool_roles(const TmLexicon *lexicon, TmText tool);
guint tm_program_roles(const TmLexicon *lexicon, TmText program, TmText subcommand);

static inline gboolean tm_says(const TmLexicon *lexicon, TmExpression what, TmText text) {
    return text.length && tm_regex_matches(lexicon->expressions[what], text);
}
