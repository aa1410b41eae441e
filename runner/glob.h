/* Patterns for paths within a workspace: those of a case, and those of .gitignore files. */
#pragma once
#include "runner/files.h"

/* The first of the NULL-terminated `patterns` that matches, or NULL. `*`, `?`, `[a-z]` and `{a,b}`
 * stay within a name; `**` stands for any number of folders, also none. A pattern whose last name
 * is plain covers all below it too. A name also matches itself, whatever signs it holds. */
const char *tm_glob_find(const char *const *patterns, const char *path);

typedef struct TmIgnoreRules TmIgnoreRules;

/* The rules of all .gitignore files among `files`. */
TmIgnoreRules *tm_ignore_rules_new(const TmFiles *files, GError **error);
void tm_ignore_rules_free(TmIgnoreRules *rules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmIgnoreRules, tm_ignore_rules_free)

/* Whether git would ignore a file, not a folder, at `path`. */
gboolean tm_ignored(const TmIgnoreRules *rules, const char *path);
