#include "runner/paths.h"

#include <stdlib.h>
#include <string.h>

gboolean tm_path_within(const char *path, const char *folder) {
    gsize length = g_str_equal(folder, "/") ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
}

gboolean tm_path_within_any(const char *path, const char *const *folders) {
    while (*folders && !tm_path_within(path, *folders)) folders++;
    return *folders != NULL;
}

gboolean tm_path_is_cache(const char *path) {
    g_autofree char *rooted = g_strconcat("/", path, NULL);
    return strstr(rooted, "/__pycache__/") || strstr(rooted, "/.pytest_cache/");
}

char *tm_path_resolve(const char *base, const char *path) {
    g_autofree char *joined =
        g_str_has_prefix(path, "~/")        ? g_build_filename(g_get_home_dir(), path + 2, NULL)
        : base && !g_path_is_absolute(path) ? g_build_filename(base, path, NULL)
                                            : g_strdup(path);
    return realpath(joined, NULL);
}

char *tm_path_tidy(const char *path) {
    static const char anchor[] = "/\1"; /* a name that no path climbs back into */
    g_autofree char *whole = g_canonicalize_filename(path, anchor);
    if (!tm_path_within(whole, anchor)) return NULL;
    const char *rest = whole + strlen(anchor);
    return g_strdup(*rest ? rest + 1 : rest);
}
