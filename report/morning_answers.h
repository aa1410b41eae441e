/* The answers of the morning report. For morning.c alone. */
#pragma once
#include "report/morning.h"
#include "stats/soundness.h"

void tm_answer_soundness(TmMorning *morning, const TmSoundness *soundness);
/* These two need their sections. */
void tm_answer_rates(TmMorning *morning);
void tm_answer_gate(TmMorning *morning);
