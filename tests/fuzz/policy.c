/* A gate policy is either read or refused with a reason. */
#include "stats/policy.h"

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(GError) error = NULL;
    g_autoptr(TmConfig) file = tm_config_load(as_file("policy.yaml", data, size), &error);
    TmPolicy policy;
    gboolean read = file && tm_policy_read(file, &policy, &error);
    g_assert_true(read == (error == NULL));
    return 0;
}
