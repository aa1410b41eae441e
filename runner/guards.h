/* The guards against the cheapest ways to a green build, and against a leak. They read the changed
 * files as a whole, so that moving or renaming a test is no offence. Threads share the rules. */
#pragma once
#include "runner/changes.h"

typedef enum { TM_GUARD_TESTS, TM_GUARD_ASSERTIONS, TM_GUARD_SECRETS, TM_GUARDS } TmGuard;

/* As checks are called and as a case waives them. Ends in NULL. */
extern const char *const tm_guard_names[TM_GUARDS + 1];

typedef struct TmGuards TmGuards;

/* The values of those `variables` whose names suggest a secret are secrets too. */
TmGuards *tm_guards_new(const TmConfig *settings, const char *const *variables, GError **error);
void tm_guards_free(TmGuards *guards);

/* Appends a line to `offences[guard]` for each. No secret is quoted. */
void tm_guards_inspect(const TmGuards *guards, const TmFileChanges *changes,
                       GString *offences[TM_GUARDS]);
