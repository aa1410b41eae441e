/* The answer of `gate`. */
#pragma once
#include "report/coverage.h"
#include "stats/gate.h"

/* One sentence: the verdict, and the rules that decided it. */
const char *tm_gate_headline(TmArena *arena, const TmGate *gate);

/* Adds that sentence and the tables `rules`, `incidents` and `categories`. */
void tm_add_gate(TmResult *result, const TmComparison *comparison, const TmGate *gate);
