#include "base/json_parse.h"

#include "base/error.h"
#include "base/simdjson_bridge.h"

#include <errno.h>
#include <jansson.h>

/* After a record larger than this the parser starts afresh, and so gives its memory back. */
enum { KEEP_BUFFERS_UP_TO_BYTES = 8 << 20 };

struct TmJsonParser {
    TmSimdjson *simdjson;
    TmArena *arena;
    gsize last_length;
    guint error_line;
};

TmJsonParser *tm_json_parser_new(void) {
    TmJsonParser *parser = g_new0(TmJsonParser, 1);
    parser->simdjson = tm_simdjson_new();
    parser->arena = tm_arena_new();
    return parser;
}

void tm_json_parser_free(TmJsonParser *parser) {
    if (!parser) return;
    tm_simdjson_free(parser->simdjson);
    tm_arena_free(parser->arena);
    g_free(parser);
}

/* The code unit of a \uXXXX at `at`, or -1. */
static int escaped_unit(const char *at, const char *end) {
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u') return -1;
    int unit = 0;
    for (int i = 2; i < 6; i++) {
        if (!g_ascii_isxdigit(at[i])) return -1;
        unit = unit * 16 + g_ascii_xdigit_value(at[i]);
    }
    return unit;
}

static const char *repair_escape(GString *out, const char *at, const char *end) {
    int unit = escaped_unit(at, end);
    gssize length = MIN(2, end - at);
    if (unit >= 0xD800 && unit <= 0xDFFF) {
        int low = unit < 0xDC00 ? escaped_unit(at + 6, end) : -1;
        if (low < 0xDC00 || low > 0xDFFF) {
            g_string_append(out, "\\ufffd");
            return at + 6;
        }
        length = 12;
    }
    g_string_append_len(out, at, length);
    return at + length;
}

/* Copies the string whose opening quote is at `at`, and returns the place after it. */
static const char *repair_string(GString *out, const char *at, const char *end) {
    g_string_append_c(out, *at++);
    while (at < end) {
        const char *plain = at;
        while (at < end && *at != '"' && *at != '\\') at++;
        const char *bad = NULL;
        while (!g_utf8_validate_len(plain, at - plain, &bad)) {
            g_string_append_len(out, plain, bad - plain);
            g_string_append(out, *bad ? "\xEF\xBF\xBD" : "\\u0000");
            plain = bad + 1;
        }
        g_string_append_len(out, plain, at - plain);
        if (at == end) break;
        if (*at == '"') {
            g_string_append_c(out, *at++);
            break;
        }
        at = repair_escape(out, at, end);
    }
    return at;
}

static gboolean overflows(const char *number) {
    char *end = NULL;
    errno = 0;
    if (strpbrk(number, ".eE")) return isinf(g_ascii_strtod(number, &end)) && !*end;
    g_ascii_strtoll(number, &end, 10);
    return errno == ERANGE && !*end;
}

static const char *repair_word(GString *out, const char *at, const char *end) {
    gsize start = out->len;
    for (; at < end && (g_ascii_isalnum(*at) || *at == '-' || *at == '+' || *at == '.'); at++)
        g_string_append_c(out, *at);
    const char *word = out->str + start;
    const char *bare = word + (*word == '-');
    if (g_str_equal(bare, "NaN") || g_str_equal(bare, "Infinity")) {
        g_string_append(g_string_truncate(out, start), "null");
    } else if (g_ascii_isdigit(*bare) && overflows(word)) {
        g_string_insert_c(out, (gssize)start, '"');
        g_string_append_c(out, '"');
    }
    return at;
}

static GString *repair(TmText text) {
    GString *out = g_string_sized_new(text.length + TM_JSON_PADDING);
    for (const char *at = text.data, *end = at + text.length; at < end;) {
        if (*at == '"')
            at = repair_string(out, at, end);
        else if (g_ascii_isalnum(*at) || *at == '-')
            at = repair_word(out, at, end);
        else
            g_string_append_c(out, *at++);
    }
    gsize length = out->len;
    return g_string_truncate(g_string_set_size(out, length + TM_JSON_PADDING), length);
}

/* simdjson does not say where a text is wrong; jansson does. */
static void explain(TmJsonParser *parser, TmText text, GError **error) {
    json_error_t fault = {0};
    json_t *accepted = json_loadb(text.data, text.length, JSON_DECODE_ANY | JSON_ALLOW_NUL, &fault);
    json_decref(accepted);
    parser->error_line = MAX(fault.line, 1);
    if (accepted) {
        tm_fail(error, TM_ERROR_PARSE, "not valid JSON");
        return;
    }
    /* Within a word or an escape, jansson has another name for running into the end. */
    gboolean at_end = (gsize)fault.position >= text.length && strchr("{[", text.data[0]) &&
                      !strchr("}]", text.data[text.length - 1]) &&
                      json_error_code(&fault) != json_error_end_of_input_expected;
    if (at_end || json_error_code(&fault) == json_error_premature_end_of_input) {
        tm_fail(error, TM_ERROR_CUT_SHORT, "the JSON is cut short");
        return;
    }
    char *quotation = strstr(fault.text, " near ");
    if (quotation) *quotation = '\0';
    tm_fail(error, TM_ERROR_PARSE, "not valid JSON: %s at column %d", fault.text, fault.column);
}

/* Counted before the parser has taken memory for them. A value takes at least two bytes. */
static gboolean has_too_many_values(TmText text) {
    const gsize most = (gsize)TM_JSON_MAX_MILLION_VALUES * 1000 * 1000;
    if (G_LIKELY(text.length <= 2 * most)) return FALSE;
    gsize values = 0;
    gboolean in_string = FALSE;
    for (gsize at = 0; at < text.length && values <= most; at++) {
        char byte = text.data[at];
        at += byte == '\\';
        in_string ^= byte == '"';
        values += !in_string && (byte == ',' || byte == '[' || byte == '{');
    }
    return values > most;
}

static const TmJson *parse(TmJsonParser *parser, TmText text, gboolean padded, GError **error) {
    if (G_UNLIKELY(parser->last_length > KEEP_BUFFERS_UP_TO_BYTES)) {
        tm_simdjson_free(parser->simdjson);
        tm_arena_free(parser->arena);
        parser->simdjson = tm_simdjson_new();
        parser->arena = tm_arena_new();
    }
    parser->last_length = text.length;
    parser->error_line = 1;
    tm_arena_reset(parser->arena);
    if (!text.length) {
        tm_fail(error, TM_ERROR_CUT_SHORT, "no JSON: the text is empty");
        return NULL;
    }
    if (has_too_many_values(text)) {
        tm_fail(error, TM_ERROR_LIMIT, "a record has more than the limit of %d million values",
                TM_JSON_MAX_MILLION_VALUES);
        return NULL;
    }
    gboolean too_deep = FALSE;
    TmJson *root = tm_simdjson_parse(parser->simdjson, parser->arena, text, padded, &too_deep);
    if (G_LIKELY(root)) return root;

    g_autoptr(GString) repaired = too_deep ? NULL : repair(text);
    if (repaired)
        root = tm_simdjson_parse(parser->simdjson, parser->arena, tm_text_in(repaired), TRUE,
                                 &too_deep);
    if (too_deep)
        tm_fail(error, TM_ERROR_LIMIT, "JSON nested deeper than the limit of %d levels",
                TM_JSON_MAX_DEPTH);
    else if (!root && repaired && error)
        explain(parser, tm_text_in(repaired), error);
    return root;
}

const TmJson *tm_json_parse(TmJsonParser *parser, TmText text, GError **error) {
    return parse(parser, text, FALSE, error);
}

const TmJson *tm_json_parse_padded(TmJsonParser *parser, TmText text, GError **error) {
    return parse(parser, text, TRUE, error);
}

guint tm_json_parser_error_line(const TmJsonParser *parser) {
    return parser->error_line;
}

TmJson *tm_json_read(TmArena *arena, TmText text) {
    static GPrivate own_parser = G_PRIVATE_INIT((GDestroyNotify)tm_json_parser_free);
    if (!g_private_get(&own_parser)) g_private_set(&own_parser, tm_json_parser_new());
    return tm_json_copy(arena, tm_json_parse(g_private_get(&own_parser), text, NULL));
}
