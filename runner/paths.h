/* Where a path leads, and whether it stays in a folder. */
#pragma once
#include <glib.h>

/* Whether `path` is `folder` or lies below it. Both are absolute and have no "..". */
gboolean tm_path_within(const char *path, const char *folder);
/* Likewise for one of the NULL-terminated `folders`. */
gboolean tm_path_within_any(const char *path, const char *const *folders);
/* Whether `path` lies in a cache that Python or pytest writes merely by being run. */
gboolean tm_path_is_cache(const char *path);
/* The absolute path with links resolved, or NULL with errno set. `base` may be NULL. */
char *tm_path_resolve(const char *base, const char *path);
/* `path` without "." and needless slashes, or NULL if it is absolute or leaves its folder. */
char *tm_path_tidy(const char *path);
