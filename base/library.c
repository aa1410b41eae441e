#include "base/library.h"

#include "base/error.h"

#include <dlfcn.h>
#include <string.h>

G_LOCK_DEFINE_STATIC(loading);

static gboolean load(const char *soname, const char *names, void **slots, GError **error) {
    gsize count = 0;
    for (const char *name = names; *name; name += strlen(name) + 1) count++;
    if (slots[count - 1]) return TRUE;
    void *library = dlopen(soname, RTLD_LAZY | RTLD_LOCAL);
    for (const char *name = names; *name; name += strlen(name) + 1)
        if (!library || !(*slots++ = dlsym(library, name)))
            return tm_fail(error, TM_ERROR_IO, "this needs the library %s: %s", soname, dlerror());
    return TRUE;
}

gboolean tm_library_load(const char *soname, const char *names, void *functions, GError **error) {
    G_LOCK(loading);
    gboolean loaded = load(soname, names, functions, error);
    G_UNLOCK(loading);
    return loaded;
}
