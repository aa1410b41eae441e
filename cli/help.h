/* --help, from the command table, and the words that the manual and the reference share with it. */
#pragma once
#include "cli/command.h"

#define TM_PURPOSE "Did the harness change help, why do runs fail, what should change next?"
#define TM_EXIT_STATUS_WORDS                                                                       \
    "0 done; 1 the gate says no; 2 an error, or input that was not\nall read; 3 the gate cannot "  \
    "decide."

/* For one command, or for the program if `command` is NULL. */
void tm_help(GString *out, const TmCommand *command);

/* "tracemine show [OPTION...] RUN" */
char *tm_help_usage(const TmCommand *command);
/* "-f, --file FILE" */
char *tm_help_term(const TmOption *option);
/* The names of the selection options that `command` takes, as "--suite, --harness"; or "". */
char *tm_help_selection(const TmCommand *command);
