/* An event in words. For steps.c alone. */
#pragma once
#include "report/steps.h"

/* Sets the actor, headline and body of `step` from its event. */
void tm_step_describe(TmStep *step, TmArena *arena);
/* Adds what the result of its call says. */
void tm_step_describe_result(TmStep *step, const TmEvent *result, TmArena *arena);
