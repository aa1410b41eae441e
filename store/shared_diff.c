#include "store/shared_diff.h"

#include "base/share.h"

enum { LEAST_SHARE = 200, NOTE_CHARACTERS = 64 };

/* A line of a hunk starts with its sign, so a file's content cannot pose as another file. */
static GArray *split_files(TmText diff) {
    GArray *files = g_array_new(FALSE, FALSE, sizeof(TmText));
    while (diff.length) {
        const char *next = tm_text_find(diff, "\ndiff --git ");
        TmText file = tm_text_of(diff.data, next ? (gsize)(next + 1 - diff.data) : diff.length);
        g_array_append_val(files, file);
        diff = tm_text_of(diff.data + file.length, diff.length - file.length);
    }
    return files;
}

void tm_append_shared_diff(GString *out, TmText diff) {
    g_autoptr(GArray) files = split_files(diff);
    g_autofree gsize *lengths = g_new(gsize, files->len + 1);
    gsize budget = TM_DIFF_CHARACTERS;
    if (tm_text_characters(diff) > budget) budget -= NOTE_CHARACTERS;
    guint shown = 0;
    for (gsize least = 0; shown < files->len; shown++) {
        lengths[shown] = tm_text_characters(g_array_index(files, TmText, shown));
        if ((least += MIN(lengths[shown], LEAST_SHARE)) > budget) break;
    }
    gsize cap = tm_fair_cap(lengths, shown, budget);
    for (guint i = 0; i < shown; i++)
        tm_append_cut(out, tm_cut_middle(g_array_index(files, TmText, i), cap));
    if (shown < files->len)
        g_string_append_printf(out, "[… %u more files cut …]\n", files->len - shown);
}
