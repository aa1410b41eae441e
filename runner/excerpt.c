#include "runner/excerpt.h"

enum { END_BYTES = 512 << 10, LONGEST_LINE_BYTES = 64 << 10 };

/* Cuts fall between lines where they can: half a secret would get past the redactor. */
static gsize next_line(const GString *text, gsize from) {
    const char *end = memchr(text->str + from, '\n', LONGEST_LINE_BYTES);
    return end ? (gsize)(end + 1 - text->str) : from;
}

void tm_excerpt_add(TmExcerpt *excerpt, TmText text) {
    if (!excerpt->text) excerpt->text = g_string_new(NULL);
    GString *kept = g_string_append_len(excerpt->text, text.data, (gssize)text.length);
    if (kept->len < 4 * END_BYTES) return;
    if (!excerpt->cut_at) excerpt->cut_at = next_line(kept, END_BYTES);
    gsize bytes = next_line(kept, kept->len - END_BYTES) - excerpt->cut_at;
    g_string_erase(kept, (gssize)excerpt->cut_at, (gssize)bytes);
    excerpt->cut_bytes += bytes;
}

char *tm_excerpt_take(TmExcerpt *excerpt) {
    g_autoptr(GString) kept = excerpt->text ? excerpt->text : g_string_new(NULL);
    if (excerpt->cut_bytes) {
        g_autoptr(GString) mark = g_string_new(NULL);
        tm_append_cut_mark(mark, excerpt->cut_bytes);
        g_string_insert(kept, (gssize)excerpt->cut_at, mark->str);
    }
    *excerpt = (TmExcerpt){0};
    return g_utf8_make_valid(kept->str, (gssize)kept->len);
}
