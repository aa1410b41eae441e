#include "base/config.h"
#include "base/json_parse.h"
#include "base/time.h"
#include "base/yaml.h"
#include "ingest/json_scan.h"

static void test_dates_in_the_usual_spellings(void) {
    /* From `date -u -d TEXT +%s%3N`; 0 stands for a refusal. */
    static const struct {
        const char *text;
        gint64 ms;
    } cases[] = {{"2027-01-31", 1801353600000},
                 {"2027/1/31 8:05", 1801382700000},
                 {"20270131", 1801353600000},
                 {"31.01.2027", 1801353600000},
                 {"31/01/2027", 1801353600000},
                 {"1/31/2027", 1801353600000},
                 {"31 jan 2027", 1801353600000},
                 {"January 31, 2027 8:05 PM", 1801425900000},
                 {"2027-01-31T08:05:00.5+02:00", 1801375500500},
                 {"2027-01-31 08:05:00.123456Z", 1801382700123},
                 {"Sun, 31 Jan 2027 08:05:00 GMT", 1801382700000},
                 {"01/02/2027", 0},
                 {"2027-02-30", 0},
                 {"2027-01-31 noon", 0},
                 {"27-01-31", 0},
                 {"", 0}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        gint64 ms = 0;
        tm_time_parse(cases[i].text, &ms, NULL);
        g_assert_cmpint(ms, ==, cases[i].ms);
    }
}

static void test_heads_and_tails_count_characters_as_glib_does(void) {
    static const gunichar alphabet[] = {'a', ' ', 0xE9, 0x6F22, 0x1F600};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 2000; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        int length = g_rand_int_range(random, 0, 80), wanted = g_rand_int_range(random, 0, 90);
        for (int i = 0; i < length; i++)
            g_string_append_unichar(text,
                                    alphabet[g_rand_int_range(random, 0, G_N_ELEMENTS(alphabet))]);
        TmText head = tm_text_head(tm_text_in(text), wanted),
               tail = tm_text_tail(tm_text_in(text), wanted);
        g_assert_true(head.data + head.length ==
                      g_utf8_offset_to_pointer(text->str, MIN(wanted, length)));
        g_assert_true(tail.data == g_utf8_offset_to_pointer(text->str, MAX(length - wanted, 0)));
    }
}

static void test_every_start_of_a_value_can_be_closed(void) {
    const char *whole =
        "{\"a\": [1, {\"b\": \"x\\\\\", \"c]\": \"\\\"}\"}, []], \"d\": {\"e\": null}}";
    g_autoptr(TmArena) arena = tm_arena_new();
    TmJsonScan resumed = {0};
    for (gsize length = 1; length < strlen(whole); length++) {
        g_assert_false(tm_json_scan(&resumed, tm_text_of(whole, length)));
        g_autoptr(GString) closed = g_string_new(NULL);
        tm_json_scan_close(&resumed, tm_text_of(whole, length), closed);
        g_assert_nonnull(tm_json_read(arena, tm_text_in(closed)));
    }
    g_assert_true(tm_json_scan(&resumed, tm_text(whole)));
    g_assert_cmpuint(resumed.at, ==, strlen(whole));
}

static void test_yaml_keeps_ids_and_reads_back_what_it_wrote(void) {
    g_autoptr(TmArena) arena = tm_arena_new();
    const TmJson *read = tm_yaml_parse(
        arena,
        tm_text("base: &b {n: 3, r: 0.5}\r\nid: 007\r\nv: 1.10\r\nok: TRUE\r\nx: {<<: *b, n: 4}\r\n"
                "s: ['no', \"a\\nb\", '12', '', ~]\r\n"),
        "t.yaml", NULL);
    g_autoptr(GString) json = g_string_new(NULL);
    tm_json_write(json, read);
    g_assert_cmpstr(json->str, ==,
                    "{\"base\":{\"n\":3,\"r\":0.5},\"id\":\"007\",\"v\":\"1.10\",\"ok\":true,"
                    "\"x\":{\"n\":4,\"r\":0.5},\"s\":[\"no\",\"a\\nb\",\"12\",\"\",null]}");
    g_autoptr(GString) yaml = g_string_new(NULL);
    tm_yaml_write(yaml, read);
    g_assert_cmpuint(tm_json_hash(tm_yaml_parse(arena, tm_text_in(yaml), "again", NULL)), ==,
                     tm_json_hash(read));
    g_autoptr(GError) error = NULL;
    g_assert_null(tm_yaml_parse(arena, tm_text("a: 1\nb: 2\na: 3\n"), "t.yaml", &error));
    g_assert_cmpstr(error->message, ==, "t.yaml:3: the key 'a' is given twice");
}

/* From xxHash's own sanity checks: XXH3 of no bytes, without and with its 64-bit test seed. */
static void test_the_hash_that_ids_rest_on_is_xxh3(void) {
    g_assert_cmphex(tm_hash(tm_text(""), 0), ==, 0x2D06800538D394C2U);
    g_assert_cmphex(tm_hash(tm_text(""), 11400714785074694797U), ==, 0xA8A6B918B2F0364AU);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/time/usual spellings", test_dates_in_the_usual_spellings);
    g_test_add_func("/text/heads and tails", test_heads_and_tails_count_characters_as_glib_does);
    g_test_add_func("/text/hash", test_the_hash_that_ids_rest_on_is_xxh3);
    g_test_add_func("/scan/every start can be closed", test_every_start_of_a_value_can_be_closed);
    g_test_add_func("/yaml/round trip", test_yaml_keeps_ids_and_reads_back_what_it_wrote);
    return g_test_run();
}
