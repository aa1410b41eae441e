/* Waiting that another thread can cut short. */
#pragma once
#include <gio/gio.h>

/* Returns FALSE, at once, if `stop` is or gets cancelled. `stop` may be NULL. */
gboolean tm_pause(gint64 duration_ms, GCancellable *stop);
