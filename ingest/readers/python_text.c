#include "ingest/readers/python_text.h"

#include "ingest/readers/marks.h"

/* `escape` starts after the backslash. Returns how many bytes it has. */
static gsize append_escape(GString *out, TmText escape) {
    char kind = *escape.data;
    gsize digits = kind == 'x' ? 2 : kind == 'u' ? 4 : kind == 'U' ? 8 : 0;
    if (!digits) {
        g_string_append_c(out, kind == 'n' ? '\n' : kind == 't' ? '\t' : kind == 'r' ? '\r' : kind);
        return 1;
    }
    gunichar character = 0;
    gsize at = 1;
    for (; at <= digits && at < escape.length && g_ascii_isxdigit(escape.data[at]); at++)
        character = character * 16 + g_ascii_xdigit_value(escape.data[at]);
    g_string_append_unichar(out, g_unichar_validate(character) ? character : 0xFFFD);
    return at;
}

/* Appends the string literal at the start of `text`, and returns what follows it. */
static TmText append_literal(GString *out, TmText text) {
    if (!tm_text_starts(text, "'") && !tm_text_starts(text, "\"")) return text;
    gsize at = 1;
    while (at < text.length && text.data[at] != text.data[0]) {
        char byte = text.data[at++];
        if (byte == '\\' && at < text.length)
            at += append_escape(out, tm_text_of(text.data + at, text.length - at));
        else
            g_string_append_c(out, byte);
    }
    return tm_text_of(text.data + at, text.length - at);
}

TmText tm_python_parts_text(TmArena *arena, TmText text) {
    if (!tm_text_starts(text, "[{'type': 'input_text', 'text': ")) return text;
    g_autoptr(GString) out = g_string_sized_new(text.length);
    while ((text = tm_text_after(text, "'text': ")).data) {
        if (out->len && out->str[out->len - 1] != '\n') g_string_append_c(out, '\n');
        text = append_literal(out, text);
    }
    return tm_text_of(tm_arena_copy(arena, out->str, out->len), out->len);
}
