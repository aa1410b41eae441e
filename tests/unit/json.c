#include "base/error.h"
#include "base/json_parse.h"

#include <jansson.h>

static char *rewritten(const char *text) {
    g_autoptr(TmArena) arena = tm_arena_new();
    const TmJson *root = tm_json_read(arena, tm_text(text));
    if (!root) return NULL;
    GString *out = g_string_new(NULL);
    tm_json_write(out, root);
    return g_string_free(out, FALSE);
}

static void test_what_real_logs_hold_is_repaired(void) {
    static const char *const cases[][2] = {
        {"[NaN, Infinity, -Infinity, \"NaN\"]", "[null,null,null,\"NaN\"]"},
        {"[\"a\\ud83d\", \"\\udc00b\", \"\\ud83d\\ude00\"]", "[\"a\uFFFD\",\"\uFFFDb\",\"😀\"]"},
        {"[\"\\\\ud83d\", NaN]", "[\"\\\\ud83d\",null]"},
        {"{\"a\xFF\": \"\xC3(é\"}", "{\"a\uFFFD\":\"\uFFFD(é\"}"},
        {"[123456789012345678901234567890, 18446744073709551615, -9223372036854775807]",
         "[\"123456789012345678901234567890\",\"18446744073709551615\",-9223372036854775807]"},
        {"[1e999, 0.1, 2.0, \"\\u0000\"]", "[\"1e999\",0.1,2.0,\"\\u0000\"]"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *got = rewritten(cases[i][0]);
        g_assert_cmpstr(got, ==, cases[i][1]);
    }
}

static void test_errors_name_the_place_and_quote_nothing(void) {
    g_autoptr(TmJsonParser) parser = tm_json_parser_new();
    g_autoptr(GError) error = NULL;
    g_assert_null(tm_json_parse(parser, tm_text("{\n\"a\": 1,\n\"b\" private\n}"), &error));
    g_assert_error(error, TM_ERROR, TM_ERROR_PARSE);
    g_assert_cmpuint(tm_json_parser_error_line(parser), ==, 3);
    g_assert_null(strstr(error->message, "private"));
}

static void test_every_proper_start_is_cut_short(void) {
    const char *whole = "{\"a\": [1.5e3, true, null, \"é\\n\\u00e9\"], \"b\": {\"c\": -12}}";
    g_autoptr(TmJsonParser) parser = tm_json_parser_new();
    for (gsize length = 1; length < strlen(whole); length++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(tm_json_parse(parser, tm_text_of(whole, length), &error));
        g_assert_error(error, TM_ERROR, TM_ERROR_CUT_SHORT);
    }
}

static void test_deep_nesting_is_refused(void) {
    g_autofree char *opening = g_strnfill(TM_JSON_MAX_DEPTH + 2, '[');
    g_autofree char *closing = g_strnfill(TM_JSON_MAX_DEPTH + 2, ']');
    g_autofree char *text = g_strconcat(opening, closing, NULL);
    g_autoptr(TmJsonParser) parser = tm_json_parser_new();
    g_autoptr(GError) error = NULL;
    g_assert_null(tm_json_parse(parser, tm_text(text), &error));
    g_assert_error(error, TM_ERROR, TM_ERROR_LIMIT);
}

static json_t *random_value(GRand *random, int depth) {
    int kind = g_rand_int_range(random, 0, depth ? 5 : 3);
    if (kind == 0) return json_integer((gint32)g_rand_int(random) * (json_int_t)1000003);
    if (kind == 1)
        return json_real(g_rand_double(random) * pow(10, g_rand_int_range(random, -30, 30)));
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = g_rand_int_range(random, 0, 40); i > 0; i--)
        g_string_append_unichar(text, g_rand_int_range(random, 1, i % 5 ? 0x80 : 0xD000));
    if (kind == 2) return json_string(text->str);
    json_t *parent = kind == 3 ? json_array() : json_object();
    for (int i = g_rand_int_range(random, 0, 5); i > 0; i--) {
        g_string_append_c(text, 'k');
        if (kind == 3)
            json_array_append_new(parent, random_value(random, depth - 1));
        else
            json_object_set_new(parent, text->str, random_value(random, depth - 1));
    }
    return parent;
}

static void test_jansson_reads_back_what_it_wrote(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(TmArena) arena = tm_arena_new();
    for (int i = 0; i < 500; i++) {
        json_t *value = random_value(random, 3);
        g_autofree char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
        g_autofree char *sorted =
            json_dumps(value, JSON_ENCODE_ANY | JSON_SORT_KEYS | JSON_INDENT(1));
        g_autofree char *ours = rewritten(text);
        json_t *again = json_loads(ours, JSON_DECODE_ANY, NULL);
        g_assert_true(json_equal(value, again));
        g_assert_cmpuint(tm_json_hash(tm_json_read(arena, tm_text(text))), ==,
                         tm_json_hash(tm_json_read(arena, tm_text(sorted))));
        json_decref(value);
        json_decref(again);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/json/what real logs hold is repaired", test_what_real_logs_hold_is_repaired);
    g_test_add_func("/json/errors name the place", test_errors_name_the_place_and_quote_nothing);
    g_test_add_func("/json/every proper start is cut short", test_every_proper_start_is_cut_short);
    g_test_add_func("/json/deep nesting is refused", test_deep_nesting_is_refused);
    g_test_add_func("/json/jansson reads back what it wrote",
                    test_jansson_reads_back_what_it_wrote);
    return g_test_run();
}
