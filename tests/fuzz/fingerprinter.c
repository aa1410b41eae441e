/* Any valid text has a title of one line, and an excerpt within its limit. */
#include "mine/fingerprint.h"
#include "tests/fuzz/fuzz.h"

enum { EXCERPT_CHARACTERS = 1200 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static TmFingerprintRules *rules;
    if (!rules) rules = tm_fingerprint_rules_new(&no_settings, NULL);
    g_autofree char *valid = g_utf8_make_valid((const char *)data, (gssize)size);
    TmText text = tm_text(valid);
    g_autoptr(TmArena) arena = tm_arena_new();
    TmFingerprint found;
    tm_fingerprint(rules, text, 1, arena, &found);
    g_assert_true(*found.title && !strchr(found.title, '\n') &&
                  g_utf8_validate(found.title, -1, NULL));
    g_assert_true(g_utf8_validate(found.family, -1, NULL));
    tm_text_reports_failure(rules, text);
    if (g_utf8_strlen(valid, -1) <= EXCERPT_CHARACTERS) return 0;
    g_autoptr(GString) excerpt = g_string_new(NULL);
    tm_failure_excerpt(rules, text, EXCERPT_CHARACTERS, excerpt);
    g_assert_true(g_utf8_validate(excerpt->str, -1, NULL));
    g_assert_cmpint(g_utf8_strlen(excerpt->str, -1), <=, EXCERPT_CHARACTERS);
    return 0;
}
