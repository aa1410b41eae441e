#include "mine/alignment.h"

static guint longest_by_search(const guint64 *a, guint a_count, const guint64 *b, guint b_count) {
    if (!a_count || !b_count) return 0;
    if (*a == *b) return 1 + longest_by_search(a + 1, a_count - 1, b + 1, b_count - 1);
    guint without_a = longest_by_search(a + 1, a_count - 1, b, b_count);
    guint without_b = longest_by_search(a, a_count, b + 1, b_count - 1);
    return MAX(without_a, without_b);
}

/* Checks that each element is there once and in order, and returns how many are paired. */
static guint paired_in(const guint64 *a, guint a_count, const guint64 *b, guint b_count) {
    g_autoptr(GArray) rows = tm_align(a, a_count, b, b_count);
    guint next_a = 0, next_b = 0, paired = 0;
    for (guint i = 0; i < rows->len; i++) {
        TmAligned row = g_array_index(rows, TmAligned, i);
        if (row.a != TM_GAP) g_assert_cmpuint(row.a, ==, next_a++);
        if (row.b != TM_GAP) g_assert_cmpuint(row.b, ==, next_b++);
        if (row.a == TM_GAP || row.b == TM_GAP) continue;
        g_assert_cmpuint(a[row.a], ==, b[row.b]);
        paired++;
    }
    g_assert_true(next_a == a_count && next_b == b_count);
    return paired;
}

static void test_short_sequences_pair_as_much_as_can_be(void) {
    enum { LONGEST = 9 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 500; round++) {
        guint64 a[LONGEST], b[LONGEST];
        for (int i = 0; i < LONGEST; i++) {
            a[i] = g_rand_int_range(random, 0, 4);
            b[i] = g_rand_int_range(random, 0, 4);
        }
        guint a_count = g_rand_int_range(random, 0, LONGEST + 1);
        guint b_count = g_rand_int_range(random, 0, LONGEST + 1);
        g_assert_cmpuint(paired_in(a, a_count, b, b_count), ==,
                         longest_by_search(a, a_count, b, b_count));
    }
}

static void test_sequences_longer_than_a_window_stay_in_step(void) {
    enum { LENGTH = 2 * TM_ALIGNMENT_WINDOW + 100, SHIFT = 7 };
    g_autofree guint64 *a = g_new(guint64, LENGTH);
    for (guint i = 0; i < LENGTH; i++) a[i] = i;
    g_assert_cmpuint(paired_in(a, LENGTH, a + SHIFT, LENGTH - SHIFT), ==, LENGTH - SHIFT);
}

static void test_a_call_is_the_same_in_another_workspace(void) {
    static const struct {
        const char *a, *b;
        gboolean same;
    } cases[] = {{"cat /tmp/ws-1/src/a.c", "cat  /tmp/tmpxq7z/src/a.c", TRUE},
                 {"docker logs 3fa9c2d1e0", "docker logs 77aa01bcde", TRUE},
                 {"cat /tmp/a.c", "cat /tmp/b.c", FALSE},
                 {"sed -n 10p a.c", "sed -n 11p a.c", FALSE}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpint(tm_call_signature("bash", tm_text(cases[i].a)) ==
                            tm_call_signature("bash", tm_text(cases[i].b)),
                        ==, cases[i].same);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/alignment/short", test_short_sequences_pair_as_much_as_can_be);
    g_test_add_func("/alignment/long", test_sequences_longer_than_a_window_stay_in_step);
    g_test_add_func("/alignment/signature", test_a_call_is_the_same_in_another_workspace);
    return g_test_run();
}
