/* Runs a night's trials on a pool of threads. The caller's thread writes to the store, shows
 * progress, and watches the clock and the signals. Private to the night. */
#pragma once
#include "runner/night.h"

gboolean tm_workers_run(const TmNight *night, const TmNightOptions *options, TmNightResult *result,
                        GError **error);
