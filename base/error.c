#include "base/error.h"

#include <errno.h>

GQuark tm_error_quark(void) {
    return g_quark_from_static_string("tracemine-error");
}

gboolean tm_fail_errno(GError **error, const char *path) {
    const char *cause = g_strerror(errno);
    return tm_fail(error, TM_ERROR_IO, "%s: %s", path, cause);
}
