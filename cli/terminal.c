#include "cli/terminal.h"

#include "base/error.h"
#include "ingest/redact.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_DELAY_US = 300 * 1000, BAR_REDRAW_US = 80 * 1000, BAR_CELLS = 24 };

/* Standard error is one place, so its state is one too. */
static struct {
    GMutex lock;
    gint64 next_draw_us;
    gboolean bar_shown;
    const TmConfig *settings;
    TmSecretRules *rules; /* loaded for the first message: most commands have none */
} messages;

static guint terminal_width(int descriptor) {
    struct winsize size = {0};
    if (ioctl(descriptor, TIOCGWINSZ, &size) != 0) return 0;
    return size.ws_col ? size.ws_col : 80;
}

static gboolean takes_control_codes(int descriptor) {
    return isatty(descriptor) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void tm_terminal_describe(TmOutput *output) {
    const char *columns = g_getenv("COLUMNS"), *no_colour = g_getenv("NO_COLOR");
    guint64 width = 0;
    if (!columns || !g_ascii_string_to_unsigned(columns, 10, 20, 10000, &width, NULL))
        width = terminal_width(STDOUT_FILENO);
    output->width = width;
    output->colour = takes_control_codes(STDOUT_FILENO) && !(no_colour && *no_colour);
}

gboolean tm_print(TmText text, GError **error) {
    return !text.length || fwrite(text.data, 1, text.length, stdout) == text.length ||
           tm_fail_errno(error, "cannot write to standard output");
}

gboolean tm_print_flush(GError **error) {
    return fflush(stdout) == 0 || tm_fail_errno(error, "cannot write to standard output");
}

static void erase_bar(void) {
    if (messages.bar_shown) fputs("\r\033[K", stderr);
    messages.bar_shown = FALSE;
}

void tm_warn_use_settings(const TmConfig *settings) {
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&messages.lock);
    g_clear_pointer(&messages.rules, tm_secret_rules_free);
    messages.settings = settings;
}

void tm_warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&messages.lock);
    if (!messages.rules && messages.settings)
        messages.rules = tm_secret_rules_new(messages.settings, NULL);
    /* The message may be about faulty settings. */
    static const TmConfig no_settings = {0};
    if (!messages.rules) messages.rules = tm_secret_rules_new(&no_settings, NULL);
    g_autoptr(TmRedactor) redactor = messages.rules ? tm_redactor_new(messages.rules) : NULL;
    g_autoptr(GString) line = g_string_new(NULL);
    tm_text_append_harmless(
        line, redactor ? tm_redact(redactor, tm_text(message)) : tm_text(message), TRUE);
    erase_bar();
    fprintf(stderr, "%s\n", line->str);
}

void tm_progress(const char *words, gint64 done, gint64 total) {
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&messages.lock);
    gint64 now_us = g_get_monotonic_time();
    if (!messages.next_draw_us)
        messages.next_draw_us =
            takes_control_codes(STDERR_FILENO) ? now_us + BAR_DELAY_US : G_MAXINT64;
    if (now_us < messages.next_draw_us) return;
    messages.next_draw_us = now_us + BAR_REDRAW_US;

    g_autoptr(GString) line = g_string_new(NULL);
    if (total > 0) {
        double share = MIN(1, (double)done / (double)total);
        for (int cell = 0; cell < BAR_CELLS; cell++)
            g_string_append(line, cell < share * BAR_CELLS ? "█" : "░");
        g_string_append_printf(line, " %3.0f%% ", floor(share * 100));
    }
    tm_text_append_harmless(line, tm_text(words), FALSE);
    TmText shown = tm_text_head(tm_text_in(line), terminal_width(STDERR_FILENO) - 1);
    fprintf(stderr, "\r%.*s\033[K", (int)shown.length, shown.data);
    messages.bar_shown = TRUE;
}

void tm_progress_end(void) {
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&messages.lock);
    erase_bar();
    messages.next_draw_us = 0;
}
