/* Writes the tree as JSON. Every stored event passes through here, which rules out building a
 * second tree for jansson: that alone would take longer than the rest of `ingest`. */
#include "base/json.h"

/* Makes room for `bytes` more and returns where they go. */
static inline char *reserve(GString *out, gsize bytes) {
    gsize length = out->len;
    if (G_UNLIKELY(length + bytes >= out->allocated_len))
        g_string_truncate(g_string_set_size(out, length + bytes), length);
    return out->str + length;
}

static inline void advance(GString *out, char *end) {
    *end = '\0';
    out->len = end - out->str;
}

static char *write_escape(char *to, guchar byte) {
    static const char letters[] = {
        ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't', ['"'] = '"', ['\\'] = '\\'};
    *to++ = '\\';
    if (letters[byte]) {
        *to++ = letters[byte];
        return to;
    }
    return to + g_snprintf(to, sizeof "u0000", "u%04x", byte);
}

/* Whether any of eight bytes is a control code, a quotation mark or a backslash. */
static inline gboolean needs_escape(guint64 word) {
    const guint64 ones = 0x0101010101010101U;
    guint64 quotes = word ^ ones * '"', backslashes = word ^ ones * '\\';
    return (((word - ones * ' ') | (quotes - ones) | (backslashes - ones)) & ~word & ones * 0x80) !=
           0;
}

static inline char *write_escaped(char *to, const char *from, const char *end) {
    while (from < end) {
        guint64 word;
        if (end - from >= (gssize)sizeof word) {
            memcpy(&word, from, sizeof word);
            if (!needs_escape(word)) {
                to = mempcpy(to, &word, sizeof word);
                from += sizeof word;
                continue;
            }
        }
        while (from < end && (guchar)*from >= ' ' && *from != '"' && *from != '\\') *to++ = *from++;
        if (from < end) to = write_escape(to, *from++);
    }
    return to;
}

void tm_json_write_text(GString *out, TmText text) {
    enum { PIECE_BYTES = 4096, LONGEST_ESCAPE = 6 };
    gsize at = 0;
    do {
        gsize length = MIN(text.length - at, PIECE_BYTES);
        char *to = reserve(out, length * LONGEST_ESCAPE + 2);
        if (!at) *to++ = '"';
        if (length) to = write_escaped(to, text.data + at, text.data + at + length);
        if ((at += length) == text.length) *to++ = '"';
        advance(out, to);
    } while (at < text.length);
}

void tm_json_write_real(GString *out, double real) {
    if (!isfinite(real)) {
        g_string_append(out, "null");
        return;
    }
    /* The short spelling where it reads back exactly: 0.42, not 0.41999999999999998. */
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%.15g", real);
    if (g_ascii_strtod(digits, NULL) != real) g_ascii_dtostr(digits, sizeof digits, real);
    g_string_append(out, digits);
    if (!strpbrk(digits, ".e")) g_string_append(out, ".0");
}

static void write_integer(GString *out, gint64 integer) {
    char digits[sizeof "-9223372036854775808"];
    char *start = digits + sizeof digits;
    guint64 rest = integer < 0 ? -(guint64)integer : (guint64)integer;
    do *--start = (char)('0' + rest % 10);
    while (rest /= 10);
    if (integer < 0) *--start = '-';
    gsize length = digits + sizeof digits - start;
    advance(out, mempcpy(reserve(out, length), start, length));
}

void tm_json_write_integer(GString *out, gint64 integer) {
    if (integer == TM_UNKNOWN)
        g_string_append(out, "null");
    else
        write_integer(out, integer);
}

void tm_json_write(GString *out, const TmJson *node) {
    switch (node ? node->type : TM_JSON_NULL) {
    case TM_JSON_NULL: g_string_append(out, "null"); return;
    case TM_JSON_BOOLEAN: g_string_append(out, node->as.boolean ? "true" : "false"); return;
    case TM_JSON_INTEGER: write_integer(out, node->as.integer); return;
    case TM_JSON_REAL: tm_json_write_real(out, node->as.real); return;
    case TM_JSON_STRING: tm_json_write_text(out, node->as.string); return;
    case TM_JSON_OBJECT: tm_json_write_object(out, node, NULL); return;
    case TM_JSON_ARRAY: break;
    }
    g_string_append_c(out, '[');
    TM_JSON_EACH (element, node) {
        tm_json_write(out, element);
        if (element->next) g_string_append_c(out, ',');
    }
    g_string_append_c(out, ']');
}

void tm_json_write_object(GString *out, const TmJson *object, const TmJson *left_out) {
    char before = '{';
    TM_JSON_EACH (member, object) {
        if (member == left_out) continue;
        g_string_append_c(out, before);
        tm_json_write_text(out, tm_json_key(member));
        g_string_append_c(out, ':');
        tm_json_write(out, member);
        before = ',';
    }
    if (before == '{') g_string_append_c(out, '{');
    g_string_append_c(out, '}');
}
