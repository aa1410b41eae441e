/* Reading lines at a terminal, with editing, history and completion. The history is kept in memory
 * alone, as a search for a leaked secret would otherwise leave that secret in a file. */
#pragma once
#include <glib.h>

typedef struct TmLineEditor TmLineEditor;

/* `words`, which is sorted and borrowed, holds what Tab completes. */
TmLineEditor *tm_line_editor_new(const GPtrArray *words, GError **error);
void tm_line_editor_free(TmLineEditor *editor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmLineEditor, tm_line_editor_free)

/* The line lasts until the next call. NULL at the end of input, or if Ctrl-C cancelled it. */
const char *tm_line_editor_read(TmLineEditor *editor, const char *prompt, gboolean *cancelled);
void tm_line_editor_remember(TmLineEditor *editor, const char *line);
