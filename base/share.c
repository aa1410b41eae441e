#include "base/share.h"

static int by_size(const void *left, const void *right) {
    gsize a = *(const gsize *)left, b = *(const gsize *)right;
    return (a > b) - (a < b);
}

gsize tm_fair_cap(gsize *lengths, gsize count, gsize budget) {
    if (count) qsort(lengths, count, sizeof *lengths, by_size);
    for (gsize i = 0; i < count; budget -= lengths[i++])
        if (lengths[i] > budget / (count - i)) return budget / (count - i);
    return G_MAXSIZE;
}

TmCut tm_cut_middle(TmText text, gsize characters) {
    if (tm_text_head(text, characters).length == text.length) return (TmCut){.head = text};
    gsize half = (MAX(characters, TM_CUT_MARK_MAX_CHARACTERS) - TM_CUT_MARK_MAX_CHARACTERS) / 2;
    TmText head = tm_text_head(text, half), tail = tm_text_tail(text, half);
    return (TmCut){
        head, tm_text_of(head.data + head.length, text.length - head.length - tail.length), tail};
}

void tm_append_cut(GString *out, TmCut cut) {
    g_string_append_len(out, cut.head.data, (gssize)cut.head.length);
    if (!cut.middle.length) return;
    tm_append_cut_mark(out, cut.middle.length);
    g_string_append_len(out, cut.tail.data, (gssize)cut.tail.length);
}
