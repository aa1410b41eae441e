/* What a shell script does, from the programs that it runs. */
#pragma once
#include "mine/action.h"

/* Adds to the roles, the name and `only_shows` of `action`, and to `edits`. */
void tm_read_script(TmText script, TmAction *action, TmEdits *edits);
/* The same for code that is handed to an interpreter, and for a patch. */
void tm_read_code(TmText code, TmAction *action, TmEdits *edits);
void tm_read_patch(TmText patch, TmAction *action, TmEdits *edits);

/* Sets the action's name from one or two words. */
void tm_action_set_name(TmAction *action, TmText first, TmText second);
