/* The deterministic judge of a case. Scope, the guards and the hard checks must all pass; only then
 * is there a score, and perhaps a review. Both functions are those of TmItemKind. */
#pragma once
#include "runner/trial.h"

/* Measures the case's metrics on the untouched fixture, once a night. */
gboolean tm_gates_prepare(TmTrial *trial, GError **error);
gboolean tm_gates_judge(TmTrial *trial, GError **error);
