/* Writes the embedded templates that `init` offers. */
#pragma once
#include <glib.h>

/* Copies the embedded folder `templates`, whose name ends in "/", into `folder`. A file that is
 * there already is left alone. Each path is added to `written` or to `kept`. */
gboolean tm_starter_write(const char *templates, const char *folder, GPtrArray *written,
                          GPtrArray *kept, GError **error);
