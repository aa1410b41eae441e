/* Writes the tree as JSON. Every stored event passes through here, which rules out building a
 * second tree for jansson: that alone would take longer than the rest of `ingest`. */
#include "base/json.h"
#include "base/vector.h"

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

/* A bit for each control code, quotation mark and backslash. */
static inline guint escapes_in(TmBytes bytes) {
    return tm_bits_of(((bytes & -' ') == 0) | (bytes == '"') | (bytes == '\\'));
}

/* Copies four to sixteen bytes as four words that overlap, so that no branch depends on the length.
 * Says whether they can stay as they are. */
static inline gboolean copy_if_plain(char *to, const char *from, gsize length) {
    guint32 words[4];
    gsize last = length - sizeof *words, second = MIN(last, sizeof *words);
    const gsize places[] = {0, second, last - second, last};
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++) {
        memcpy(&words[i], from + places[i], sizeof *words);
        memcpy(to + places[i], &words[i], sizeof *words);
    }
    return !escapes_in(tm_bytes_at((const char *)words));
}

static char *write_escaped(char *to, const char *from, const char *end) {
    while (end - from >= (gssize)sizeof(TmBytes)) {
        TmBytes bytes = tm_bytes_at(from);
        memcpy(to, &bytes, sizeof bytes);
        guint escapes = escapes_in(bytes);
        if (escapes) {
            int plain = __builtin_ctz(escapes);
            to = write_escape(to + plain, from[plain]);
            from += plain + 1;
        } else {
            from += sizeof bytes, to += sizeof bytes;
        }
    }
    if (end - from >= (gssize)sizeof(guint32) && copy_if_plain(to, from, end - from))
        return to + (end - from);
    for (; from < end; from++)
        if ((guchar)*from >= ' ' && *from != '"' && *from != '\\')
            *to++ = *from;
        else
            to = write_escape(to, *from);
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
