#include "mine/edit.h"

enum { PATH_MAX_BYTES = 1024 };

static guint count_matches(const TmLexicon *lexicon, TmExpression what, TmText text) {
    guint count = 0;
    TmMatch match;
    for (gsize from = 0; from < text.length; count++) {
        if (tm_regex_search(lexicon->expressions[what], text, from, &match) != TM_REGEX_MATCH)
            break;
        from = match.group[0].data - text.data + MAX(match.group[0].length, 1);
    }
    return count;
}

/* Assertions are not counted in an excerpt, which may have lost some. */
static gboolean weakens_tests(const TmLexicon *lexicon, TmText before, TmText after) {
    return count_matches(lexicon, TM_DISABLED_TEST, after) >
               count_matches(lexicon, TM_DISABLED_TEST, before) ||
           (count_matches(lexicon, TM_ASSERTION, after) <
                count_matches(lexicon, TM_ASSERTION, before) &&
            !(after.length && tm_text_was_cut(after)));
}

TmEdit *tm_edits_add(TmEdits *edits, TmEditKind kind, TmText path, TmText before, TmText after) {
    if (tm_text_starts(path, "./")) path = tm_text_of(path.data + 2, path.length - 2);
    if (!path.data || path.length > PATH_MAX_BYTES) path = tm_text("");
    TmEdit *edit = tm_arena_alloc(edits->arena, sizeof *edit);
    *edit = (TmEdit){.path = tm_arena_copy(edits->arena, path.data, path.length),
                     .before = before.data ? tm_hash(before, 0) : 0,
                     .after = after.data ? tm_hash(after, 0) : 0,
                     .kind = kind,
                     .scratch = tm_says(edits->lexicon, TM_SCRATCH_FILE, path),
                     .test = tm_says(edits->lexicon, TM_TEST_FILE, path)};
    edit->weakens =
        edit->test && (kind == TM_EDIT_REMOVE ||
                       (kind == TM_EDIT_CHANGE && weakens_tests(edits->lexicon, before, after)));
    if (edits->last)
        edits->last->next = edit;
    else
        edits->first = edit;
    return edits->last = edit;
}

typedef struct {
    TmText path;
    TmEditKind kind;
    GString *removed, *added;
} PatchedFile;

static void close_file(TmEdits *edits, PatchedFile *file) {
    if (file->path.length)
        tm_edits_add(edits, file->kind, file->path, tm_text_in(file->removed),
                     tm_text_in(file->added));
    file->path = tm_text(NULL);
    g_string_truncate(file->removed, 0);
    g_string_truncate(file->added, 0);
}

static TmText after_prefix(TmText line, gsize length) {
    return tm_text_of(line.data + length, line.length - length);
}

/* From "--- a/path<tab>date". It is empty for /dev/null. */
static TmText path_in_header(TmText line) {
    TmText path = after_prefix(line, strlen("--- "));
    const char *tab = memchr(path.data, '\t', path.length);
    if (tab) path.length = tab - path.data;
    if (tm_text_starts(path, "a/") || tm_text_starts(path, "b/")) path = after_prefix(path, 2);
    return tm_text_is(path, "/dev/null") ? tm_text("") : path;
}

static gboolean opens_file(TmEdits *edits, PatchedFile *file, TmText line, TmText *rest) {
    static const char *const headers[] = {[TM_EDIT_CHANGE] = "*** Update File: ",
                                          [TM_EDIT_WRITE] = "*** Add File: ",
                                          [TM_EDIT_REMOVE] = "*** Delete File: "};
    for (TmEditKind kind = 0; kind < G_N_ELEMENTS(headers); kind++)
        if (tm_text_starts(line, headers[kind])) {
            close_file(edits, file);
            file->path = tm_text_trim(after_prefix(line, strlen(headers[kind])));
            file->kind = kind;
            return TRUE;
        }
    TmText next;
    if (!tm_text_starts(line, "--- ") || !tm_text_starts(*rest, "+++ ") ||
        !tm_text_next_line(rest, &next))
        return FALSE;
    close_file(edits, file);
    TmText old_path = path_in_header(line), new_path = path_in_header(next);
    file->path = new_path.length ? new_path : old_path;
    file->kind = !new_path.length   ? TM_EDIT_REMOVE
                 : !old_path.length ? TM_EDIT_WRITE
                                    : TM_EDIT_CHANGE;
    return TRUE;
}

void tm_edits_add_patch(TmEdits *edits, TmText patch) {
    g_autoptr(GString) removed = g_string_new(NULL);
    g_autoptr(GString) added = g_string_new(NULL);
    PatchedFile file = {.removed = removed, .added = added};
    for (TmText line; tm_text_next_line(&patch, &line);) {
        if (!line.length || opens_file(edits, &file, line, &patch)) continue;
        if (line.data[0] != '-' && line.data[0] != '+') continue;
        GString *side = line.data[0] == '-' ? removed : added;
        g_string_append_len(side, line.data + 1, (gssize)line.length - 1);
        g_string_append_c(side, '\n');
    }
    close_file(edits, &file);
}

const TmEdit *tm_edits_copy(TmArena *arena, const TmEdit *first) {
    const TmEdit *copies = NULL, **link = &copies;
    for (const TmEdit *edit = first; edit; edit = edit->next) {
        TmEdit *copy = tm_arena_alloc(arena, sizeof *copy);
        *copy = *edit;
        copy->path = tm_arena_strdup(arena, edit->path);
        *link = copy;
        link = &copy->next;
    }
    return copies;
}
