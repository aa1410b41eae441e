/* Writes the embedded templates that `init` offers. */
#pragma once
#include <glib.h>

/* Copies the embedded folder `templates`, whose name ends in "/", into `folder`. A file that is
 * there already is left alone. Each path is added to `written` or to `kept`. `question` (or NULL)
 * takes the place of @NAME@. */
gboolean tm_starter_write(const char *templates, const char *folder, const char *question,
                          GPtrArray *written, GPtrArray *kept, GError **error);
