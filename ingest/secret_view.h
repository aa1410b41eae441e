/* A text as its reader would see it, so that no rule need know about escapes.
 *
 * Colour codes are left out, and backslash escapes are decoded however deeply they are nested. The
 * view serves only to find secrets: what is replaced is their place in the source. */
#pragma once
#include "base/text.h"

typedef struct {
    TmText source, text;
    GString *buffer;
    GArray *changes; /* the first `change_count` are in use */
    guint change_count;
    gboolean web;
} TmSecretView;

void tm_secret_view_init(TmSecretView *view);
void tm_secret_view_clear(TmSecretView *view);

/* With `web`, %41 and &quot; are decoded too. If nothing needs decoding, `text` is `source`. */
void tm_secret_view_set(TmSecretView *view, TmText source, gboolean web);
void tm_secret_view_set_verbatim(TmSecretView *view, TmText source);

/* The bytes of the source that the character at `offset` of `text` stands for. */
TmText tm_secret_view_origin(const TmSecretView *view, gsize offset);

/* 1 for a character of `text` that stood for itself, and more the deeper it was escaped. */
static inline gsize tm_secret_view_depth(const TmSecretView *view, const char *at) {
    return tm_secret_view_origin(view, at - view->text.data).length;
}
