/* Writing a file that the user has named.
 *
 * An earlier file stays whole until the new one is. A pipe or a device, such as /dev/stdout, is
 * written to and never replaced. */
#pragma once
#include "base/text.h"

#include <gio/gio.h>

GOutputStream *tm_output_file_open(const char *path, GFileCreateFlags flags, GError **error);
/* Puts the file in its place if it was `written` whole. Otherwise `error` holds the reason already.
 */
gboolean tm_output_file_close(GOutputStream *file, const char *path, gboolean written,
                              GError **error);

/* Both at once. An earlier file passes its permissions on. */
gboolean tm_output_file_write(const char *path, TmText content, GError **error);
