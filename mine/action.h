/* What a tool call does, whichever agent made it: a shell command can read, edit or test. */
#pragma once
#include "mine/edit.h"

enum { TM_ACTION_NAME_BYTES = 32 };

typedef struct {
    /* The TmRole flags from READ to COMPARES, and RUN. TEST and RUN are set only for what comes
     * after the call's last edit; ANSWERS and COMPARES are those of its last command. */
    guint roles;
    bool only_shows; /* all that it prints is files or its own arguments */
    bool ad_hoc; /* its test is a loose script, such as `python test_fix.py`, not the project's */
    char name[TM_ACTION_NAME_BYTES]; /* its main program, such as "git status", else its tool */
    const TmEdit *edits;
} TmAction;

/* From the payload of a tool_requested. The result is kept in `arena`. */
TmAction *tm_action_of(const TmLexicon *lexicon, const TmJson *request, TmArena *arena);

/* The command line in a request's payload; "not given" if it has none. */
TmText tm_request_command(const TmJson *request, TmArena *arena);
/* The request in a line for people: its command, else its tool and what it is aimed at. */
const char *tm_request_in_words(const TmJson *request, TmArena *arena);
