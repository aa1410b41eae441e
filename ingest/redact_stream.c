/* The text goes through a window. Only its middle is written, and what lies before and after that
 * is searched with it, so that no secret is parted from its name or from the rest of itself. */
#include "ingest/redact_stream.h"

#include "base/error.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum { WINDOW_BYTES = 1 << 20, CONTEXT_BYTES = 32 << 10, SILENCE_MS = 250 };

typedef struct {
    char bytes[WINDOW_BYTES];
    gsize length;
    gsize written; /* what is before this offset is only context */
} Window;

static gboolean write_up_to(TmRedactor *redactor, Window *window, gsize end, TmRedactedWriter write,
                            GError **error) {
    if (end <= window->written) return TRUE;
    TmText text = tm_text_of(window->bytes, window->length);
    if (!write(tm_redact_part(redactor, text, window->written, &end), error)) return FALSE;
    gsize dropped = end - MIN(end, CONTEXT_BYTES);
    memmove(window->bytes, window->bytes + dropped, window->length - dropped);
    window->length -= dropped;
    window->written = end - dropped;
    return TRUE;
}

/* The offset after the last `separator` between `from` and `to`, or 0. */
static gsize after_last(const Window *window, char separator, gsize from, gsize to) {
    const char *found = memrchr(window->bytes + from, separator, to - from);
    return found ? (gsize)(found + 1 - window->bytes) : 0;
}

static gsize cut_of_full(const Window *window) {
    gsize latest = WINDOW_BYTES - CONTEXT_BYTES;
    gsize cut = after_last(window, '\n', WINDOW_BYTES / 2, latest);
    if (!cut) cut = after_last(window, ' ', WINDOW_BYTES / 2, latest);
    return cut ? cut : latest;
}

static gboolean is_utf16(const Window *window) {
    TmText text = tm_text_of(window->bytes, window->length);
    return !window->written && text.length >= 4 &&
           ((tm_text_starts(text, "\xFF\xFE") && text.data[2] && !text.data[3]) ||
            (tm_text_starts(text, "\xFE\xFF") && !text.data[2] && text.data[3]));
}

gboolean tm_redact_stream(TmRedactor *redactor, int file, const char *name, TmRedactedWriter write,
                          GError **error) {
    g_autofree Window *window = g_new0(Window, 1);
    for (;;) {
        gssize count = read(file, window->bytes + window->length, WINDOW_BYTES - window->length);
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) return tm_fail_errno(error, name);
        if (!count) return write_up_to(redactor, window, window->length, write, error);
        window->length += count;
        if (is_utf16(window))
            return tm_fail(error, TM_ERROR_PARSE,
                           "%s: is UTF-16; convert it first, with `iconv -f UTF-16 -t UTF-8`",
                           name);
        gsize cut = 0;
        if (window->length == WINDOW_BYTES)
            cut = cut_of_full(window);
        else if (!poll(&(struct pollfd){.fd = file, .events = POLLIN}, 1, SILENCE_MS))
            cut = after_last(window, '\n', window->written, window->length);
        if (!write_up_to(redactor, window, cut, write, error)) return FALSE;
    }
}
