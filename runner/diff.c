/* One run of diff(1) compares all files. They are staged under numbers, so that no name or link of
 * the agent's making reaches it, and the headers are written here. */
#include "runner/diff.h"

#include "base/error.h"

enum { MAX_FILE_BYTES = 4 << 20, MAX_STAGED_BYTES = 64 << 20, SNIFFED_BYTES = 8000 };
enum { MAX_SHOWN_BYTES = 64 << 10 }; /* of one file, so that it hides no others */

gboolean tm_looks_binary(TmText content) {
    return memchr(content.data, '\0', MIN(content.length, SNIFFED_BYTES)) != NULL;
}

static gboolean stage(const char *scratch, const char *side, guint number, GBytes *content,
                      GError **error) {
    g_autofree char *folder = g_build_filename(scratch, side, NULL);
    g_autofree char *path = g_strdup_printf("%s/%010u", folder, number);
    TmText text = tm_bytes_text(content);
    g_mkdir_with_parents(folder, 0700);
    return g_file_set_contents_full(path, text.data, (gssize)text.length, 0, 0600, error);
}

/* Those that it stages get counts of lines. Returns how many, or -1. */
static int stage_texts(GArray *changes, const char *scratch, GError **error) {
    gsize staged_bytes = 0;
    int staged = 0;
    for (guint i = 0; i < changes->len; i++) {
        TmFileChange *change = &g_array_index(changes, TmFileChange, i);
        TmText before = tm_bytes_text(change->before), after = tm_bytes_text(change->after);
        gsize bytes = before.length + after.length;
        if (bytes > MAX_FILE_BYTES || staged_bytes + bytes > MAX_STAGED_BYTES ||
            tm_looks_binary(before) || tm_looks_binary(after))
            continue;
        if (!stage(scratch, "a", i, change->before, error) ||
            !stage(scratch, "b", i, change->after, error))
            return -1;
        change->added = change->removed = 0;
        staged_bytes += bytes;
        staged++;
    }
    return staged;
}

static GString *run_diff(const char *scratch, GError **error) {
    const char *argv[] = {"diff", "--text", "--unified", "a", "b", NULL};
    const char *environment[] = {"PATH=/usr/bin:/bin", "LC_ALL=C", NULL};
    g_autoptr(TmProcess) process = tm_process_start(&(TmLaunch){
        .argv = argv, .environment = environment, .folder = scratch, .errors_apart = TRUE});
    g_autoptr(GString) output = g_string_new(NULL);
    char bytes[16 << 10];
    for (gsize count; (count = tm_process_read(process, bytes, sizeof bytes));)
        g_string_append_len(output, bytes, (gssize)count);
    if (process->status > 1) return tm_process_check(process, "diff", error), NULL;
    return g_steal_pointer(&output);
}

static guint git_mode(const TmFile *file) {
    return S_ISLNK(file->mode) ? S_IFLNK : S_IFREG | (file->mode & S_IXUSR ? 0755 : 0644);
}

static void write_header(GString *out, const TmFileChange *change, const char *name) {
    g_string_append_printf(out, "diff --git a/%s b/%s\n", name, name);
    if (!change->was)
        g_string_append_printf(out, "new file mode %o\n", git_mode(change->is));
    else if (!change->is)
        g_string_append_printf(out, "deleted file mode %o\n", git_mode(change->was));
    else if (git_mode(change->was) != git_mode(change->is))
        g_string_append_printf(out, "old mode %o\nnew mode %o\n", git_mode(change->was),
                               git_mode(change->is));
    if (change->added == TM_UNKNOWN) g_string_append(out, "Binary or large file: not shown\n");
}

/* Takes the part of diff's output that is about change `number`, if that comes next. */
static void write_hunks(GString *out, TmFileChange *change, guint number, const char *name,
                        TmText *rest) {
    enum { HEADER_LINES = 3 };
    g_autofree char *header = g_strdup_printf("diff --text --unified a/%010u ", number);
    if (!tm_text_starts(*rest, header)) return;
    TmText line;
    for (int i = 0; i < HEADER_LINES; i++) tm_text_next_line(rest, &line);
    g_string_append_printf(out, "--- %s%s\n+++ %s%s\n", change->was ? "a/" : "",
                           change->was ? name : "/dev/null", change->is ? "b/" : "",
                           change->is ? name : "/dev/null");
    const char *start = rest->data;
    gsize left = rest->length, shown = 0;
    while (!tm_text_starts(*rest, "diff ") && tm_text_next_line(rest, &line)) {
        change->added += tm_text_starts(line, "+");
        change->removed += tm_text_starts(line, "-");
        if (left - rest->length <= MAX_SHOWN_BYTES) shown = left - rest->length;
    }
    g_string_append_len(out, start, (gssize)shown);
    if (left - rest->length > shown) tm_append_cut_mark(out, left - rest->length - shown);
}

char *tm_diff(GArray *changes, const char *scratch, GError **error) {
    int staged = stage_texts(changes, scratch, error);
    g_autoptr(GString) output = staged > 0 ? run_diff(scratch, error) : g_string_new(NULL);
    if (staged < 0 || !output) return NULL;
    TmText rest = tm_text_in(output);
    TmExcerpt whole = {0};
    for (guint i = 0; i < changes->len; i++) {
        TmFileChange *change = &g_array_index(changes, TmFileChange, i);
        g_autoptr(GString) name = g_string_new(NULL), part = g_string_new(NULL);
        tm_text_append_harmless(name, tm_text(change->path), FALSE);
        write_header(part, change, name->str);
        write_hunks(part, change, i, name->str, &rest);
        tm_excerpt_add(&whole, tm_text_in(part));
    }
    return tm_excerpt_take(&whole);
}
