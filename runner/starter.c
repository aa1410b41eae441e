#include "runner/starter.h"

#include "base/error.h"
#include "base/resource.h"

#include <errno.h>
#include <stdio.h>

gboolean tm_starter_write(const char *templates, const char *folder, const char *question,
                          GPtrArray *written, GPtrArray *kept, GError **error) {
    if (g_mkdir_with_parents(folder, 0777) != 0) return tm_fail_errno(error, folder);
    g_auto(GStrv) names = tm_resource_list(templates);
    for (char **name = names; *name; name++) {
        g_autofree char *template = g_strconcat(templates, *name, NULL);
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        if (g_str_has_suffix(*name, "/")) {
            if (!tm_starter_write(template, path, question, written, kept, error)) return FALSE;
            continue;
        }
        FILE *file = fopen(path, "wxe");
        if (!file && errno != EEXIST) return tm_fail_errno(error, path);
        if (file) {
            g_autoptr(GString) text = g_string_new(tm_resource(template).data);
            if (question) g_string_replace(text, "@NAME@", question, 0);
            gboolean whole = fputs(text->str, file) >= 0;
            if (fclose(file) != 0 || !whole) return tm_fail_errno(error, path);
        }
        g_ptr_array_add(file ? written : kept, g_steal_pointer(&path));
    }
    return TRUE;
}
