/* --help, from the command table. */
#pragma once
#include "cli/command.h"

/* For one command, or for the program if `command` is NULL. */
void tm_help(GString *out, const TmCommand *command);
