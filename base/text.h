/* Borrowed text with a length, and the few operations on text that GLib lacks. */
#pragma once
#include <glib.h>
#include <string.h>
G_BEGIN_DECLS

/* `data` is NULL for "not given". Trace text can hold NUL bytes, so trust `length`. */
typedef struct {
    const char *data;
    gsize length;
} TmText;

static inline TmText tm_text_of(const char *data, gsize length) {
    TmText text = {data, length};
    return text;
}

static inline TmText tm_text_between(const char *start, const char *end) {
    return tm_text_of(start, (gsize)(end - start));
}

static inline TmText tm_text(const char *string) {
    return tm_text_of(string, string ? strlen(string) : 0);
}

static inline TmText tm_text_in(const GString *string) {
    return tm_text_of(string->str, string->len);
}

static inline const char *tm_text_end(TmText text) {
    return text.data + text.length;
}

static inline gboolean tm_text_starts(TmText text, const char *prefix) {
    gsize length = strlen(prefix);
    return text.data && text.length >= length && memcmp(text.data, prefix, length) == 0;
}

static inline gboolean tm_text_ends(TmText text, const char *suffix) {
    gsize length = strlen(suffix);
    return text.length >= length && memcmp(tm_text_end(text) - length, suffix, length) == 0;
}

static inline gboolean tm_text_is(TmText text, const char *string) {
    return text.length == strlen(string) && tm_text_starts(text, string);
}

/* The first place of `needle` in `text`, or NULL. */
const char *tm_text_find(TmText text, const char *needle);
TmText tm_text_trim(TmText text);
/* As g_utf8_validate_len(), so NUL is refused too, but many times faster on long text. */
gboolean tm_text_is_utf8(TmText text);

/* Moves the first line of `rest`, without its LF or CRLF, to `line`. FALSE when none is left. */
gboolean tm_text_next_line(TmText *rest, TmText *line);

static inline gboolean tm_is_quote(char byte) {
    return byte == '"' || byte == '\'' || byte == '`';
}

/* Whether this is a byte of UTF-8 that no character begins with. */
static inline gboolean tm_continues_character(char byte) {
    return (byte & 0xC0) == 0x80;
}

/* The first or the last `characters` of valid UTF-8. */
TmText tm_text_head(TmText text, gsize characters);
TmText tm_text_tail(TmText text, gsize characters);

/* What stands in place of a secret begins so, and what the next function appends. */
#define TM_MARK_OPENING "[REDACTED:"
#define TM_CUT_MARK_OPENING "\n[… "

/* Marks, on a line of its own, that `bytes` of a text were left out here. */
void tm_append_cut_mark(GString *out, gsize bytes);
gboolean tm_text_was_cut(TmText text);
enum { TM_CUT_MARK_MAX_CHARACTERS = 32 };

/* XXH3. Ids are made of it, so it must never change. Chain calls through `seed`. */
guint64 tm_hash(TmText text, guint64 seed);

/* Appends `text` with control codes and direction overrides made visible, so that it cannot steer
 * a terminal. Line ends and tabs stay if `multiline`, and else become spaces. */
void tm_text_append_harmless(GString *out, TmText text, gboolean multiline);

/* The one of the NULL-terminated `known` that `typed` is most likely a slip for, or NULL. */
const char *tm_text_suggest(const char *typed, const char *const *known);

G_END_DECLS
