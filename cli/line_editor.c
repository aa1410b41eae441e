#include "cli/line_editor.h"

#include "base/library.h"
#include "cli/terminal.h"

#include <histedit.h>

// clang-format off
#define NEEDED(X) \
    X(el_init) X(el_end) X(el_set) X(el_get) X(el_gets) X(el_line) X(el_insertstr) X(el_deletestr) \
    X(history_init) X(history_end) X(history)
// clang-format on

static struct { NEEDED(TM_LIBRARY_FIELD) } edit;

enum { HISTORY_LINES = 1000 };

struct TmLineEditor {
    EditLine *line;
    History *history;
    const GPtrArray *words;
    const char *prompt;
    gboolean cancelled;
};

static TmLineEditor *editor_of(EditLine *line) {
    void *editor = NULL;
    edit.el_get(line, EL_CLIENTDATA, &editor);
    return editor;
}

static const char *prompt_of(EditLine *line) {
    return editor_of(line)->prompt;
}

/* The start of the word at the cursor. A dot belongs to it only at the start of the line. */
static const char *word_start(const LineInfo *info) {
    const char *start = info->cursor;
    while (start > info->buffer && (g_ascii_isalnum(start[-1]) || start[-1] == '_')) start--;
    return start == info->buffer + 1 && start[-1] == '.' ? info->buffer : start;
}

/* Fills in what all the matches share, or lists them if that adds nothing. */
static unsigned char complete(EditLine *line, G_GNUC_UNUSED int key) {
    const GPtrArray *words = editor_of(line)->words;
    const LineInfo *info = edit.el_line(line);
    const char *start = word_start(info);
    gsize typed = info->cursor - start;
    g_autoptr(GString) listing = g_string_new(NULL);
    g_autofree char *shared = NULL;
    for (guint i = 0; typed && i < words->len; i++) {
        const char *word = words->pdata[i];
        if (g_ascii_strncasecmp(word, start, typed) != 0) continue;
        if (i && g_str_equal(word, words->pdata[i - 1])) continue;
        g_string_append_printf(listing, "%s  ", word);
        if (!shared) shared = g_strdup(word);
        gsize same = 0;
        while (shared[same] && g_ascii_tolower(shared[same]) == g_ascii_tolower(word[same])) same++;
        shared[same] = '\0';
    }
    if (!shared) return CC_ERROR;
    if (strlen(shared) == typed) {
        tm_warn("\n%s", listing->str);
        return CC_REDISPLAY;
    }
    edit.el_deletestr(line, (int)typed);
    edit.el_insertstr(line, shared);
    return CC_REFRESH;
}

static unsigned char cancel(EditLine *line, G_GNUC_UNUSED int key) {
    editor_of(line)->cancelled = TRUE;
    return CC_EOF;
}

TmLineEditor *tm_line_editor_new(const GPtrArray *words, GError **error) {
    if (!tm_library_load("libedit.so.2", NEEDED(TM_LIBRARY_NAME), &edit, error)) return NULL;
    TmLineEditor *editor = g_new(TmLineEditor, 1);
    *editor = (TmLineEditor){.line = edit.el_init("tracemine", stdin, stderr, stderr),
                             .history = edit.history_init(),
                             .words = words};
    HistEvent event;
    edit.history(editor->history, &event, H_SETSIZE, HISTORY_LINES);
    edit.el_set(editor->line, EL_CLIENTDATA, editor);
    edit.el_set(editor->line, EL_EDITOR, "emacs");
    edit.el_set(editor->line, EL_SIGNAL, 1);
    edit.el_set(editor->line, EL_PROMPT, prompt_of);
    edit.el_set(editor->line, EL_HIST, edit.history, editor->history);
    edit.el_set(editor->line, EL_ADDFN, "complete", "Complete a name", complete);
    edit.el_set(editor->line, EL_BIND, "^I", "complete", NULL);
    /* While a line is edited Ctrl-C is a key: as a signal, it is lost if it comes between reads. */
    edit.el_set(editor->line, EL_SETTY, "-d", "-isig", NULL);
    edit.el_set(editor->line, EL_ADDFN, "cancel", "Drop the line", cancel);
    edit.el_set(editor->line, EL_BIND, "^C", "cancel", NULL);
    edit.el_set(editor->line, EL_BIND, "^R", "em-inc-search-prev", NULL);
    return editor;
}

void tm_line_editor_free(TmLineEditor *editor) {
    if (!editor) return;
    edit.el_end(editor->line);
    edit.history_end(editor->history);
    g_free(editor);
}

const char *tm_line_editor_read(TmLineEditor *editor, const char *prompt, gboolean *cancelled) {
    int count = 0;
    editor->prompt = prompt;
    editor->cancelled = FALSE;
    /* libedit would prompt first: a Ctrl-C or Ctrl-D typed before it is ready would be lost. */
    edit.el_set(editor->line, EL_PREP_TERM, 1);
    const char *line = edit.el_gets(editor->line, &count);
    *cancelled = editor->cancelled;
    return line;
}

void tm_line_editor_remember(TmLineEditor *editor, const char *line) {
    HistEvent event;
    edit.history(editor->history, &event, H_ENTER, line);
}
