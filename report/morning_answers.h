/* The answers of the morning report. For morning.c alone. */
#pragma once
#include "report/morning.h"
#include "stats/soundness.h"

/* Whether a run other than A's shows it: what B has cured needs no fix. */
gboolean tm_morning_concerns_b(const TmMorning *morning, const TmMined *mined);

/* Each needs the ranking and its own section. */
void tm_answer_soundness(TmMorning *morning, const TmSoundness *soundness);
void tm_answer_rates(TmMorning *morning);
void tm_answer_gate(TmMorning *morning);
