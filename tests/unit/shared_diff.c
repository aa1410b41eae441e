#include "store/shared_diff.h"

#include "base/share.h"

static GString *random_diff(GRand *random, int files) {
    GString *diff = g_string_new(NULL);
    for (int file = 0; file < files; file++) {
        g_string_append_printf(diff, "diff --git a/%d b/%d\n", file, file);
        int lines = g_rand_int_range(random, 0, 1 << g_rand_int_range(random, 1, 13));
        while (lines--) g_string_append(diff, "+größe €\n");
    }
    return diff;
}

static void test_a_diff_fits_and_accounts_for_every_file(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    for (int round = 0; round < 40; round++) {
        int files = g_rand_int_range(random, 1, 2 << round % 10), named = 0;
        g_autoptr(GString) diff = random_diff(random, files), out = g_string_new(NULL);
        tm_append_shared_diff(out, tm_text_in(diff));
        g_assert_true(g_utf8_validate(out->str, -1, NULL));
        g_assert_cmpuint(tm_text_characters(tm_text_in(out)), <=, TM_DIFF_CHARACTERS);
        if (tm_text_characters(tm_text_in(diff)) <= TM_DIFF_CHARACTERS)
            g_assert_cmpstr(out->str, ==, diff->str);
        else
            g_assert_cmpuint(tm_text_characters(tm_text_in(out)), >, TM_DIFF_CHARACTERS * 9 / 10);
        for (const char *at = out->str; (at = strstr(at, "diff --git ")); at++) named++;
        g_autofree char *note = g_strdup_printf("[… %d more files cut …]\n", files - named);
        g_assert_true(named == files || g_str_has_suffix(out->str, note));
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/shared-diff/fits-and-accounts-for-every-file",
                    test_a_diff_fits_and_accounts_for_every_file);
    return g_test_run();
}
