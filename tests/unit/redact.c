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

static void test_only_clean_text_is_remembered(void) {
    g_autoptr(TmSecretRules) rules = rules_with_value();
    g_autoptr(TmRedactor) redactor = tm_redactor_new(rules);
    TmText clean = tm_text("tool_completed");
    for (int i = 0; i < 2; i++) {
        g_assert_true(tm_redact(redactor, clean).data == clean.data);
        assert_redacted(redactor, "a@example.com", "[REDACTED:email]");
        g_assert_true(tm_redactor_suspects_name(redactor, tm_text("dbPassword")));
        g_assert_false(tm_redactor_suspects_name(redactor, tm_text("password_file")));
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/redact/exact-value", test_an_exact_value_goes_however_it_is_spelled);
    g_test_add_func("/redact/base64", test_an_exact_value_goes_at_any_offset_in_base64);
    g_test_add_func("/redact/memory", test_only_clean_text_is_remembered);
    return g_test_run();
}
