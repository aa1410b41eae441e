#include "base/pause.h"

gboolean tm_pause(gint64 duration_ms, GCancellable *stop) {
    GPollFD stopped;
    gboolean watches = g_cancellable_make_pollfd(stop, &stopped);
    gint64 end_us = g_get_monotonic_time() + duration_ms * 1000;
    /* A signal ends a poll early. */
    for (gint64 left_us;
         !g_cancellable_is_cancelled(stop) && (left_us = end_us - g_get_monotonic_time()) > 0;)
        g_poll(&stopped, watches, (int)MIN(left_us / 1000 + 1, G_MAXINT));
    if (watches) g_cancellable_release_fd(stop);
    return !g_cancellable_is_cancelled(stop);
}
