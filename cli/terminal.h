/* Standard output and standard error. Nothing else in the program writes to them. */
#pragma once
#include "base/config.h"
#include "report/render.h"

/* The width and colour that suit standard output. */
void tm_terminal_describe(TmOutput *output);

/* Writes to standard output. A full disk is an error; a closed pipe ends the program quietly. */
gboolean tm_print(TmText text, GError **error);
gboolean tm_print_flush(GError **error);

/* One message on standard error, redacted and with control codes made harmless. Any thread. */
void tm_warn(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Has tm_warn() apply the team's redaction rules too. `settings` is borrowed until NULL is set. */
void tm_warn_use_settings(const TmConfig *settings);

/* A bar on standard error, if that is a terminal and the work has lasted long enough to need one.
 * `total` is 0 when unknown. Any thread may call it as often as it likes. */
void tm_progress(const char *words, gint64 done, gint64 total);
void tm_progress_end(void);
