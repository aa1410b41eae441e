/* What `run` answers: how each harness did tonight, and every trial. */
#pragma once
#include "report/result.h"
#include "store/store.h"

/* Adds a headline and the tables `runs`, `harnesses` and `failures`. `harnesses` is a JSON list of
 * their names. */
gboolean tm_report_night(TmResult *result, TmStore *store, const char *suite, const char *batch,
                         const TmJson *harnesses, GError **error);
