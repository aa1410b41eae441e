#include "stats/correction.h"

#include <math.h>

typedef struct {
    double p_value;
    gsize place;
} Test;

static int by_p_value(const void *a, const void *b) {
    double first = ((const Test *)a)->p_value, second = ((const Test *)b)->p_value;
    return (first > second) - (first < second);
}

/* The tests that were made, smallest p-value first. The others get their NAN. */
static GArray *rank_tests(const double *p_values, gsize count, double *adjusted) {
    GArray *tests = g_array_sized_new(FALSE, FALSE, sizeof(Test), (guint)count);
    for (gsize i = 0; i < count; i++) {
        Test test = {p_values[i], i};
        if (!isnan(test.p_value)) g_array_append_val(tests, test);
        adjusted[i] = NAN;
    }
    g_array_sort(tests, by_p_value);
    return tests;
}

void tm_benjamini_hochberg(const double *p_values, gsize count, double *adjusted) {
    g_autoptr(GArray) tests = rank_tests(p_values, count, adjusted);
    double least = 1;
    for (guint rank = tests->len; rank > 0; rank--) {
        Test test = g_array_index(tests, Test, rank - 1);
        least = fmin(least, test.p_value * tests->len / rank);
        adjusted[test.place] = least;
    }
}

void tm_holm(const double *p_values, gsize count, double *adjusted) {
    g_autoptr(GArray) tests = rank_tests(p_values, count, adjusted);
    double most = 0;
    for (guint i = 0; i < tests->len; i++) {
        Test test = g_array_index(tests, Test, i);
        most = fmax(most, test.p_value * (tests->len - i));
        adjusted[test.place] = fmin(most, 1);
    }
}
