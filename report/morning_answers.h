/* The answers of the morning report. For morning.c alone. */
#pragma once
#include "report/morning.h"
#include "stats/soundness.h"

/* Each needs the ranking and its own section. */
void tm_answer_soundness(TmMorning *morning, const TmSoundness *soundness);
void tm_answer_rates(TmMorning *morning);
void tm_answer_gate(TmMorning *morning);
