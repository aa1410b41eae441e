#include "ingest/redact.h"

static const char VALUE[] = "open \"sesame\"/\\n?>";

static void assert_redacted(TmRedactor *redactor, const char *text, const char *expected) {
    TmText result = tm_redact(redactor, tm_text(text));
    g_assert_cmpmem(result.data, result.length, expected, strlen(expected));
}

static TmSecretRules *rules_with_value(void) {
    static const TmConfig none = {0};
    TmSecretRules *rules = tm_secret_rules_new(&none, NULL);
    tm_secret_rules_add_value(rules, "env", VALUE);
    tm_secret_rules_add_value(rules, "env", "yes");
    return rules;
}

static void test_an_exact_value_goes_however_it_is_spelled(void) {
    g_autoptr(TmSecretRules) rules = rules_with_value();
    g_autoptr(TmRedactor) redactor = tm_redactor_new(rules);
    assert_redacted(redactor, "yes: open \"sesame\"/\\n?>.", "yes: [REDACTED:env].");
    assert_redacted(redactor, "\"open \\\"sesame\\\"/\\\\n?>\"", "\"[REDACTED:env]\"");
    assert_redacted(redactor, "q=open%20%22sesame%22%2F%5Cn%3F%3E", "q=[REDACTED:env]");
    g_assert_cmpint(tm_redactor_count(redactor), ==, 3);
}

static void test_an_exact_value_goes_at_any_offset_in_base64(void) {
    g_autoptr(TmSecretRules) rules = rules_with_value();
    g_autoptr(TmRedactor) redactor = tm_redactor_new(rules);
    for (int offset = 0; offset < 3; offset++) {
        g_autofree char *plain = g_strconcat(&"me:"[offset], VALUE, "\n", NULL);
        g_autofree char *encoded = g_base64_encode((const guchar *)plain, strlen(plain));
        g_assert_nonnull(tm_text_find(tm_redact(redactor, tm_text(encoded)), "[REDACTED:env]"));
    }
}

static void test_short_strings_are_searched_too(void) {
    static const TmConfig none = {0};
    g_autoptr(TmSecretRules) rules = tm_secret_rules_new(&none, NULL);
    g_autoptr(TmRedactor) redactor = tm_redactor_new(rules);
    assert_redacted(redactor, "src/token_12.py", "src/token_12.py");
    assert_redacted(redactor, "a@b.io", "[REDACTED:email]");
    assert_redacted(redactor, "pwd=a1b2c3", "pwd=[REDACTED:password]");
    tm_secret_rules_add_value(rules, "env", "sesame");
    g_autoptr(TmRedactor) with_value = tm_redactor_new(rules);
    assert_redacted(with_value, "a/sesame", "a/[REDACTED:env]");
}

static void test_a_name_is_read_by_its_last_word(void) {
    g_autoptr(TmSecretRules) rules = rules_with_value();
    g_autoptr(TmRedactor) redactor = tm_redactor_new(rules);
    g_assert_cmpint(tm_redactor_read_name(redactor, tm_text("dbPassword")).sign, ==,
                    TM_SIGN_PASSWORD);
    g_assert_cmpint(tm_redactor_read_name(redactor, tm_text("password_file")).sign, ==,
                    TM_SIGN_NONE);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/redact/exact-value", test_an_exact_value_goes_however_it_is_spelled);
    g_test_add_func("/redact/base64", test_an_exact_value_goes_at_any_offset_in_base64);
    g_test_add_func("/redact/short", test_short_strings_are_searched_too);
    g_test_add_func("/redact/names", test_a_name_is_read_by_its_last_word);
    return g_test_run();
}
