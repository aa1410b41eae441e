#include "base/text.h"

#include "base/simdjson_bridge.h"

const char *tm_text_find(TmText text, const char *needle) {
    return text.data ? memmem(text.data, text.length, needle, strlen(needle)) : NULL;
}

TmText tm_text_trim(TmText text) {
    while (text.length && g_ascii_isspace(text.data[0])) text.data++, text.length--;
    while (text.length && g_ascii_isspace(text.data[text.length - 1])) text.length--;
    return text;
}

gboolean tm_text_is_utf8(TmText text) {
    return !text.length || (tm_simdjson_is_utf8(text) && !memchr(text.data, '\0', text.length));
}

gboolean tm_text_next_line(TmText *rest, TmText *line) {
    if (!rest->length) return FALSE;
    const char *end = memchr(rest->data, '\n', rest->length);
    gsize length = end ? (gsize)(end - rest->data) : rest->length;
    gsize taken = length + (end != NULL);
    *line = tm_text_of(rest->data, length - (length && rest->data[length - 1] == '\r'));
    *rest = tm_text_of(rest->data + taken, rest->length - taken);
    return TRUE;
}

/* Every long text of a night passes through here, and most are ASCII. */
static gsize count_characters(const char *data, gsize length) {
    guchar all = 0;
    for (gsize at = 0; at < length; at++) all |= data[at];
    gsize count = length;
    for (gsize at = 0; all >= 0x80 && at < length; at++) count -= tm_continues_character(data[at]);
    return count;
}

TmText tm_text_head(TmText text, gsize characters) {
    if (text.length <= characters) return text;
    gsize end = 0;
    while (characters && end < text.length) {
        gsize step = MIN(characters, text.length - end);
        characters -= count_characters(text.data + end, step);
        end += step;
    }
    while (end < text.length && tm_continues_character(text.data[end])) end++;
    return tm_text_of(text.data, end);
}

TmText tm_text_tail(TmText text, gsize characters) {
    if (text.length <= characters) return text;
    gsize start = text.length;
    while (characters && start) {
        gsize step = MIN(characters, start);
        start -= step;
        characters -= count_characters(text.data + start, step);
    }
    return tm_text_of(text.data + start, text.length - start);
}

#define CUT_MARK_END " bytes cut …]\n"

void tm_append_cut_mark(GString *out, gsize bytes) {
    char mark[2 * TM_CUT_MARK_MAX_CHARACTERS];
    g_string_append_len(
        out, mark, g_snprintf(mark, sizeof mark, TM_CUT_MARK_OPENING "%zu" CUT_MARK_END, bytes));
}

gboolean tm_text_was_cut(TmText text) {
    return tm_text_find(text, CUT_MARK_END) != NULL;
}

static gboolean overrides_direction(gunichar c) {
    return (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

void tm_text_append_harmless(GString *out, TmText text, gboolean multiline) {
    enum { CONTROL_PICTURES = 0x2400, REPLACEMENT = 0xFFFD };
    for (gsize at = 0; at < text.length;) {
        guchar byte = text.data[at];
        gunichar c = byte;
        if (byte >= 0x80) c = g_utf8_get_char_validated(text.data + at, text.length - at);
        gboolean valid = c <= 0x10FFFF;
        at += valid ? g_utf8_skip[byte] : 1;
        if (c == '\r' && at < text.length && text.data[at] == '\n') continue;
        if (c == '\n' || c == '\t')
            c = multiline ? c : ' ';
        else if (c < ' ')
            c += CONTROL_PICTURES;
        else if (!valid || (c >= 0x7F && c <= 0x9F) || overrides_direction(c))
            c = REPLACEMENT;
        if (c < 0x80)
            g_string_append_c(out, (char)c);
        else
            g_string_append_unichar(out, c);
    }
}

/* Edits between two words, where swapping neighbours is one edit and case is none. */
static guint edit_distance(const char *a, const char *b) {
    enum { LONGEST = 64 };
    gsize rows = strlen(a), columns = strlen(b);
    if (rows >= LONGEST || columns >= LONGEST) return G_MAXUINT;
    guint edits[LONGEST][LONGEST];
    for (gsize i = 0; i <= rows; i++)
        for (gsize j = 0; j <= columns; j++) {
            guint best = i + j;
            if (i && j) {
                gboolean differ = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
                best = MIN(edits[i - 1][j - 1] + differ, MIN(edits[i - 1][j], edits[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    return edits[rows][columns];
}

const char *tm_text_suggest(const char *typed, const char *const *known) {
    const char *nearest = NULL;
    guint least = 2 + strlen(typed) / 4;
    for (; *known; known++) {
        gboolean begun = strlen(typed) >= 3 && g_str_has_prefix(*known, typed);
        guint distance = begun ? 1 : edit_distance(typed, *known);
        if (distance < least) least = distance, nearest = *known;
    }
    return nearest;
}
