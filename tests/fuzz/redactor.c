/* Redaction keeps UTF-8 valid, and a second pass finds nothing more. */
#include "ingest/redact.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static TmRedactor *redactor;
    if (!redactor) redactor = tm_redactor_new(tm_secret_rules_new(&no_settings, NULL));
    TmText text = tm_text_of((const char *)data, size), clean = tm_redact(redactor, text);
    g_autoptr(GString) once = g_string_new_len(clean.data, (gssize)clean.length);
    if (g_utf8_validate_len(text.data, text.length, NULL))
        g_assert_true(g_utf8_validate_len(once->str, once->len, NULL));
    TmText twice = tm_redact(redactor, tm_text_in(once));
    g_assert_cmpmem(twice.data, twice.length, once->str, once->len);
    return 0;
}
