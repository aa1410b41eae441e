/* A case, in JSON or YAML, is either loaded or refused with a reason. */
#include "runner/suite.h"
#include "tests/fuzz/fuzz.h"

#include <glib/gstdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_mkdir_with_parents("suite/cases", 0700);
    const char *file = as_file(size % 2 ? "suite/cases/a.json" : "suite/cases/a.yaml", data, size);
    g_autoptr(GError) error = NULL;
    g_autoptr(TmSuite) suite = tm_suite_load("suite", &error);
    g_assert_true((suite != NULL) == (error == NULL));
    g_remove(file);
    return 0;
}
