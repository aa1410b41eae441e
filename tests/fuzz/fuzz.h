/* What the fuzzers share. tests/fuzz/run.py builds their seeds and runs them. */
#pragma once
#include "base/config.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const TmConfig no_settings = {0};

/* For loaders that take a path: the input as the file `name` in the working folder. */
static inline const char *as_file(const char *name, const uint8_t *data, size_t size) {
    g_assert_true(g_file_set_contents_full(name, (const char *)data, (gssize)size,
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return name;
}
