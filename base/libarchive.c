#include "base/libarchive.h"

struct TmLibarchive tm_libarchive;

gboolean tm_libarchive_load(GError **error) {
    return tm_library_load("libarchive.so.13", TM_LIBARCHIVE(TM_LIBRARY_NAME), &tm_libarchive,
                           error);
}
