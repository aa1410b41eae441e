/* Splits a shell script into its simple commands, in one pass and without allocating. It knows
 * quotes, substitutions, comments, redirections and here-documents, and expands nothing. Any text
 * can be split: a quote that is never closed runs to the end. */
#pragma once
#include "base/text.h"

enum { TM_SHELL_MOST_WORDS = 32 };

typedef struct {
    TmText words[TM_SHELL_MOST_WORDS]; /* the first ones, without the quotes around a whole word */
    guint count;
    TmText target; /* the file that standard output goes to, if any */
    gboolean appends;
    TmText document; /* the here-document, if any */
} TmShellCommand;

typedef struct {
    const char *at, *end;
    const char *after_documents; /* private */
} TmShell;

static inline TmShell tm_shell(TmText script) {
    return (TmShell){script.data, script.data + script.length, NULL};
}

/* FALSE when no command is left. The texts point into the script. */
gboolean tm_shell_next(TmShell *shell, TmShellCommand *command);
