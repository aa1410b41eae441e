/* The text of a workspace's changes. */
#pragma once
#include "runner/changes.h"

/* A diff in git's form of `changes` (of TmFileChange), whose counts of lines it sets. It is valid
 * UTF-8 and at most a few megabytes. Files are staged under `scratch`. */
char *tm_diff(GArray *changes, const char *scratch, GError **error);

/* Whether the bytes are no text. */
gboolean tm_looks_binary(TmText content);
