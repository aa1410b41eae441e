#include "base/run.h"
#include "mine/fingerprint_rules.h"

enum { ROUNDS = 400, EXCERPT_CHARACTERS = 12000 };

static TmFingerprintRules *rules;

static const char *const failures[] = {
    "Traceback (most recent call last):\n  File \"a.py\", line 2, in f\n    g()\nKeyError: 'k'\n",
    "Traceback (most recent call last):\n  File \"a.py\", line 2, in f\nshop.Sold: «épuisé» 売切\n",
    ("\nDuring handling of the above exception, another exception occurred:\n\n"
     "Traceback (most recent call last):\n  File \"a.py\", line 9, in g\nAttributeError: no way\n"),
    "Exception in thread \"main\" java.lang.IllegalStateException: no start\n\tat A.b(A.java:1)\n",
    "Caused by: java.io.IOException: Stream closed\n\tat A.c(A.java:7)\n",
    "Error: cannot load\n\nCaused by:\n    0: while reading\n    1: checksum differs\n",
    "E       assert 1 == 2\nE        +  where 1 = f()\n",
    "\x1b[1ma.c:1:2: \x1b[31merror:\x1b[0m ‘x’ undeclared\r\n",
    "thread 'main' panicked at a.rs:2:3:\nattempt to divide by zero\n",
    "make: *** [Makefile:3: all] Error 7\n",
    "sync: unable to reach the peer\nfatal: the run has ended\n",
    "2027-01-02T03:04:05.678Z bash: line 1: rg: command not found\n",
    "the widget went sideways\n",
};

static const char *const harmless[] = {
    "compiling part 7 of 9\n",
    "  File \"deep.py\", line 1, in recurse\n",
    "進捗 😀 é\n",
    "\n",
    "a.c:3:1: warning: error_count is not used\n",
    "10%\r55%\r100%\n",
    "😀é",
    "x y ",
};

static const char *pick(GRand *random, const char *const *texts, gsize count) {
    return texts[g_rand_int_range(random, 0, (gint32)count)];
}

/* Failures among long runs of harmless text, some of which make one huge line. */
static GString *random_output(GRand *random) {
    GString *text = g_string_new(NULL);
    for (int part = g_rand_int_range(random, 1, 9); part > 0; part--) {
        const char *filler = pick(random, harmless, G_N_ELEMENTS(harmless));
        for (int n = g_rand_boolean(random) ? g_rand_int_range(random, 0, 1500) : 0; n > 0; n--)
            g_string_append(text, filler);
        if (g_rand_boolean(random)) g_string_append_c(text, '\n');
        if (g_rand_int_range(random, 0, 4) == 0) continue;
        g_string_append(text, pick(random, failures, G_N_ELEMENTS(failures)));
        if (g_rand_int_range(random, 0, 6) == 0) g_string_truncate(text, text->len - 1);
    }
    return text;
}

static TmFingerprint fingerprint_of(TmText text, TmArena *arena) {
    TmFingerprint found;
    tm_fingerprint(rules, text, 1, arena, &found);
    return found;
}

static void test_an_excerpt_has_the_fingerprint_of_the_whole(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(TmArena) arena = tm_arena_new();
    int long_ones = 0;
    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(GString) text = random_output(random);
        if (g_utf8_strlen(text->str, -1) <= EXCERPT_CHARACTERS) continue;
        long_ones++;
        g_autoptr(GString) excerpt = g_string_new(NULL);
        tm_failure_excerpt(rules, tm_text_in(text), EXCERPT_CHARACTERS, excerpt);
        g_assert_true(g_utf8_validate_len(excerpt->str, excerpt->len, NULL));
        g_assert_cmpint(g_utf8_strlen(excerpt->str, -1), <=, EXCERPT_CHARACTERS);
        g_assert_true(tm_text_was_cut(tm_text_in(excerpt)));
        TmFingerprint whole = fingerprint_of(tm_text_in(text), arena);
        TmFingerprint kept = fingerprint_of(tm_text_in(excerpt), arena);
        g_assert_cmpstr(kept.title, ==, whole.title);
        g_assert_cmpuint(kept.hash, ==, whole.hash);
    }
    g_assert_cmpint(long_ones, >, ROUNDS / 4);
}

static void test_an_excerpt_keeps_start_cause_and_end(void) {
    g_autoptr(GString) text = g_string_new("first line\n");
    for (int i = 0; i < 9000; i++) g_string_append(text, i == 4000 ? failures[0] : harmless[0]);
    g_string_append(text, "last line\n");
    g_autoptr(GString) excerpt = g_string_new(NULL);
    tm_failure_excerpt(rules, tm_text_in(text), EXCERPT_CHARACTERS, excerpt);
    g_assert_true(g_str_has_prefix(excerpt->str, "first line\n"));
    g_assert_nonnull(strstr(excerpt->str, failures[0]));
    g_assert_true(g_str_has_suffix(excerpt->str, "last line\n"));
}

static void test_the_quick_check_agrees_with_the_evidence(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(TmArena) arena = tm_arena_new();
    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(GString) text = random_output(random);
        g_assert_cmpint(tm_text_reports_failure(rules, tm_text_in(text)), ==,
                        fingerprint_of(tm_text_in(text), arena).evidence == TM_EVIDENCE_CERTAIN);
    }
}

/* The copy has no closing NUL, so that the sanitizer sees any read past the end. */
static void test_damaged_text_gets_a_title(void) {
    static const char damage[] = "\x1b[]()'\"`:\r\n\0 -";
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(TmArena) arena = tm_arena_new();
    for (int round = 0; round < 20 * ROUNDS; round++) {
        const char *failure = pick(random, failures, G_N_ELEMENTS(failures));
        gint32 length = g_rand_int_range(random, 1, (gint32)strlen(failure));
        g_autofree char *text = g_memdup2(failure, length);
        for (int n = g_rand_int_range(random, 0, 6); n > 0; n--)
            text[g_rand_int_range(random, 0, length)] =
                damage[g_rand_int_range(random, 0, sizeof damage - 1)];
        const char *title = fingerprint_of(tm_text_of(text, length), arena).title;
        g_assert_cmpuint(strlen(title), >, 0);
        g_assert_null(strpbrk(title, "\x1b\r\n"));
    }
}

/* Patterns are compiled on first use, so a slip in a rare one would end a night's ingest. */
static void test_every_builtin_rule_is_well_formed(void) {
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < rules->builtin->len; i++) {
        const TmFingerprintRule *rule = &g_array_index(rules->builtin, TmFingerprintRule, i);
        g_assert_true(g_hash_table_add(ids, (char *)rule->id));
        if (rule->skip) tm_regex_matches(rule->skip, tm_text("")); /* may pass over empty lines */
        TmRegex *const regexes[] = {rule->pattern, rule->then};
        for (gsize j = 0; j < G_N_ELEMENTS(regexes); j++)
            g_assert_false(regexes[j] && tm_regex_matches(regexes[j], tm_text("")));
        TmClass class;
        g_assert_true(!rule->class || tm_class_parse(rule->class, &class));
        if (g_str_has_prefix(rule->id, "missing-"))
            g_assert_cmpint(tm_regex_group(rule->pattern, "subject"), >, 0);
    }
    g_assert_false(tm_rules_call_noise(rules, tm_text("")));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    const TmConfig no_settings = {0};
    rules = tm_fingerprint_rules_new(&no_settings, NULL);
    g_test_add_func("/fingerprint/an excerpt has the fingerprint of the whole",
                    test_an_excerpt_has_the_fingerprint_of_the_whole);
    g_test_add_func("/fingerprint/an excerpt keeps start, cause and end",
                    test_an_excerpt_keeps_start_cause_and_end);
    g_test_add_func("/fingerprint/the quick check agrees with the evidence",
                    test_the_quick_check_agrees_with_the_evidence);
    g_test_add_func("/fingerprint/damaged text gets a title", test_damaged_text_gets_a_title);
    g_test_add_func("/fingerprint/every built-in rule is well formed",
                    test_every_builtin_rule_is_well_formed);
    int status = g_test_run();
    tm_fingerprint_rules_free(rules);
    return status;
}
