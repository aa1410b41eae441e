/* Redacts a file or a pipe of any length in bounded memory. */
#pragma once
#include "ingest/redact.h"

typedef gboolean (*TmRedactedWriter)(TmText text, GError **error);

/* Reads `file` to its end; `name` is for errors. When a pipe falls silent, its whole lines are
 * passed on without waiting for more. UTF-16 is refused, as no rule could match it. */
gboolean tm_redact_stream(TmRedactor *redactor, int file, const char *name, TmRedactedWriter write,
                          GError **error);
