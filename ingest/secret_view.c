#include "ingest/secret_view.h"

enum { ESCAPE = 0x1B, ANY_WIDE_CHARACTER = 0x80, LEFT_OUT = -1, MAX_COLOUR_BYTES = 40 };

/* From `offset` of the view on, the source goes on at `end`; or, if `shown`, the character at
 * `offset` is the source from `start` to `end`. */
typedef struct {
    guint32 offset, start, end; /* Vectorscan refuses longer texts, and they are dropped */
    gboolean shown;
} Change;

/* The bytes from `start` to `end` mean `character`. `start` is NULL if they mean themselves. */
typedef struct {
    const char *start, *end;
    int character;
} Decoded;

void tm_secret_view_init(TmSecretView *view) {
    *view = (TmSecretView){.buffer = g_string_new(NULL),
                           .changes = g_array_new(FALSE, FALSE, sizeof(Change))};
}

void tm_secret_view_clear(TmSecretView *view) {
    g_string_free(view->buffer, TRUE);
    g_array_unref(view->changes);
}

static int hex_number(const char *at, const char *limit, int digits) {
    if (limit - at < digits) return -1;
    int number = 0;
    for (int i = 0; i < digits; i++) {
        if (!g_ascii_isxdigit(at[i])) return -1;
        number = number * 16 + g_ascii_xdigit_value(at[i]);
    }
    return number;
}

/* `at` is just after an escape character that began at `start`. */
static Decoded colour_code(const char *start, const char *at, const char *limit) {
    Decoded none = {.end = at};
    if (limit - at >= 2 && at[0] == '(' && at[1] == 'B') return (Decoded){start, at + 2, LEFT_OUT};
    if (at == limit || *at != '[') return none;
    if (limit - at > MAX_COLOUR_BYTES) limit = at + MAX_COLOUR_BYTES;
    for (at++; at < limit && *at >= '0' && *at <= '?';) at++;
    if (at == limit || !g_ascii_isalpha(*at)) return none;
    /* Codes that move the cursor part words as a space does. */
    return (Decoded){start, at + 1, *at == 'm' || *at == 'K' ? LEFT_OUT : ' '};
}

static Decoded backslash_escape(const char *start, const char *limit) {
    const char *at = start;
    while (at < limit && *at == '\\') at++;
    Decoded none = {.end = at};
    if (at == limit) return none;
    switch (*at) {
    case 'n': return (Decoded){start, at + 1, '\n'};
    case 'r': return (Decoded){start, at + 1, '\r'};
    case 't': return (Decoded){start, at + 1, '\t'};
    case '/':
    case '\'': return (Decoded){start, at + 1, *at};
    case '"': {
        /* Each level of nesting doubles the backslashes and adds one; any others are text. */
        gsize count = at - start, own = (count ^ (count + 1)) >> 1;
        return own ? (Decoded){at - own, at + 1, '"'} : none;
    }
    case 'e': return colour_code(start, at + 1, limit);
    case '0': return hex_number(at, limit, 3) == 0x033 ? colour_code(start, at + 3, limit) : none;
    case 'u':
    case 'x': {
        int digits = *at == 'u' ? 4 : 2, code = hex_number(at + 1, limit, digits);
        if (code == ESCAPE) return colour_code(start, at + 1 + digits, limit);
        return code < 0 ? none : (Decoded){start, at + 1 + digits, MIN(code, ANY_WIDE_CHARACTER)};
    }
    default: return none;
    }
}

static Decoded web_escape(const char *at, const char *limit) {
    static const char *const entities[][2] = {
        {"&quot;", "\""}, {"&#34;", "\""}, {"&apos;", "'"}, {"&#39;", "'"}, {"&#x27;", "'"},
        {"&amp;", "&"},   {"&lt;", "<"},   {"&gt;", ">"},   {"&#64;", "@"},
    };
    int code = *at == '%' ? hex_number(at + 1, limit, 2) : -1;
    if (code >= 0) return (Decoded){at, at + 3, code};
    for (gsize i = 0; i < G_N_ELEMENTS(entities); i++)
        if (tm_text_starts(tm_text_of(at, limit - at), entities[i][0]))
            return (Decoded){at, at + strlen(entities[i][0]), entities[i][1][0]};
    return (Decoded){.end = at + 1};
}

static Decoded decode(const char *at, const char *limit) {
    if (*at == '\\') return backslash_escape(at, limit);
    return *at == ESCAPE ? colour_code(at, at + 1, limit) : web_escape(at, limit);
}

/* The nearest of `count` `leads` from `at` on. `next` remembers where each was last seen. */
static const char *next_lead(const char *at, const char *limit, int count, const char **next) {
    static const char leads[] = {'\\', ESCAPE, '%', '&'};
    const char *nearest = limit;
    for (int i = 0; i < count; i++) {
        if (!next[i] || next[i] < at) next[i] = memchr(at, leads[i], limit - at);
        if (!next[i]) next[i] = limit;
        nearest = MIN(nearest, next[i]);
    }
    return nearest;
}

void tm_secret_view_set_verbatim(TmSecretView *view, TmText source) {
    view->source = view->text = source;
    view->change_count = 0;
}

void tm_secret_view_set(TmSecretView *view, TmText source, gboolean web) {
    tm_secret_view_set_verbatim(view, source);
    view->web = web;
    char *out = NULL;
    const char *copied = source.data, *limit = source.data + source.length, *next[4] = {0};
    for (const char *at = copied; (at = next_lead(at, limit, web ? 4 : 2, next)) < limit;) {
        Decoded decoded = decode(at, limit);
        at = decoded.end;
        if (!decoded.start) continue;
        if (!out)
            out = g_string_set_size(view->buffer, source.length)->str; /* a view is never longer */
        out = mempcpy(out, copied, decoded.start - copied);
        Change change = {out - view->buffer->str, decoded.start - source.data, at - source.data,
                         decoded.character != LEFT_OUT};
        if (view->change_count == view->changes->len)
            g_array_set_size(view->changes, view->change_count * 2 + 64);
        g_array_index(view->changes, Change, view->change_count++) = change;
        if (change.shown) *out++ = (char)decoded.character;
        copied = at;
    }
    if (!out) return;
    out = mempcpy(out, copied, limit - copied);
    view->text = tm_text_of(view->buffer->str, out - view->buffer->str);
}

TmText tm_secret_view_origin(const TmSecretView *view, gsize offset) {
    guint low = 0, high = view->change_count;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(view->changes, Change, middle).offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low) return tm_text_of(view->source.data + offset, 1);
    const Change *last = &g_array_index(view->changes, Change, low - 1);
    if (last->shown && last->offset == offset)
        return tm_text_of(view->source.data + last->start, last->end - last->start);
    return tm_text_of(view->source.data + last->end + (offset - last->offset - last->shown), 1);
}
