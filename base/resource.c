#include "base/resource.h"

#include <gio/gio.h>
#include <stdlib.h>

TmText tm_resource(const char *name) {
    g_autofree char *path = g_strconcat("/tracemine/", name, NULL);
    g_autoptr(GBytes) bytes = g_resources_lookup_data(path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
    if (!bytes) g_error("%s is not embedded", name);
    /* Nothing is compressed, so the bytes point into the program's own image. */
    return tm_text_of(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GStrv tm_resource_list(const char *folder) {
    g_autofree char *path = g_strconcat("/tracemine/", folder, NULL);
    GStrv names = g_resources_enumerate_children(path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
    if (!names) g_error("%s is not embedded", folder);
    qsort(names, g_strv_length(names), sizeof *names, compare_names);
    return names;
}
