#include "mine/fingerprint_line.h"

#define GAP " … "
enum { ESCAPE = 0x1b, DELETE = 0x7f, CURLY_QUOTE_BYTES = 3 };

static TmText first_bytes(TmText text, gsize bytes) {
    if (text.length <= bytes) return text;
    while (bytes && tm_continues_character(text.data[bytes])) bytes--;
    return tm_text_of(text.data, bytes);
}

static TmText last_bytes(TmText text, gsize bytes) {
    const char *end = text.data + text.length;
    while (bytes && tm_continues_character(*(end - bytes))) bytes--;
    return tm_text_of(end - bytes, bytes);
}

void tm_line_append(TmLine *line, TmText text) {
    text = first_bytes(text, TM_LINE_MAX_BYTES - line->length);
    if (text.length) memcpy(line->data + line->length, text.data, text.length);
    line->length += text.length;
}

void tm_line_append_ends(TmLine *line, TmText text, gsize bytes) {
    if (text.length <= bytes) {
        tm_line_append(line, text);
        return;
    }
    gsize room = bytes - strlen(GAP);
    tm_line_append(line, first_bytes(text, room - room / 3));
    tm_line_append(line, tm_text(GAP));
    tm_line_append(line, last_bytes(text, room / 3));
}

TmText tm_line_around(TmText text, const char *place) {
    const char *before = memrchr(text.data, '\n', place - text.data);
    const char *after = memchr(place, '\n', text.data + text.length - place);
    const char *start = before ? before + 1 : text.data;
    return tm_text_of(start, (after ? after : text.data + text.length) - start);
}

TmText tm_line_clip(TmText raw, TmLine *buffer) {
    while (raw.length && raw.data[raw.length - 1] == '\r') raw.length--;
    const char *overwritten = raw.length ? memrchr(raw.data, '\r', raw.length) : NULL;
    if (overwritten) raw = tm_text_of(overwritten + 1, raw.data + raw.length - overwritten - 1);
    if (raw.length <= TM_LINE_MAX_BYTES) return raw;
    buffer->length = 0;
    tm_line_append_ends(buffer, raw, TM_LINE_MAX_BYTES);
    return tm_line_text(buffer);
}

/* The last byte of the ECMA-48 sequence whose ESC is at `at`. */
static const char *escape_end(const char *at, const char *end) {
    if (++at == end) return end - 1;
    if (*at == '[') {
        for (at++; at < end && (*at < '@' || *at > '~');) at++;
    } else if (*at == ']') {
        while (at < end && *at != '\a' && !(*at == '\\' && at[-1] == ESCAPE)) at++;
    } else {
        while (at < end && *at >= ' ' && *at <= '/') at++;
    }
    return at < end && !(*at & 0x80) ? at : at - 1;
}

/* The plain quote for a curly one at `at`, or 0. */
static char plain_quote(const char *at, const char *end) {
    if (end - at < CURLY_QUOTE_BYTES || at[0] != '\xe2' || at[1] != '\x80') return 0;
    if (at[2] == '\x98' || at[2] == '\x99') return '\'';
    return at[2] == '\x9c' || at[2] == '\x9d' ? '"' : 0;
}

TmText tm_line_clean(TmText raw, TmRegex *prefix, TmLine *buffer) {
    raw = tm_line_clip(raw, buffer);
    char *out = buffer->data; /* may be where `raw` is, but never gets ahead of `at` */
    for (const char *at = raw.data, *end = at + raw.length; at < end; at++) {
        if (G_LIKELY(*at >= ' ' && *at < DELETE) || *at == '\t') {
            *out++ = *at;
        } else if (*at == ESCAPE) {
            at = escape_end(at, end);
        } else if (*at & 0x80) {
            char quote = plain_quote(at, end);
            *out++ = (char)(quote ? quote : *at);
            if (quote) at += CURLY_QUOTE_BYTES - 1;
        }
    }
    while (out > buffer->data && g_ascii_isspace(out[-1])) out--;
    buffer->length = out - buffer->data;
    TmMatch match;
    if (tm_regex_search(prefix, tm_line_text(buffer), 0, &match) != TM_REGEX_MATCH)
        return tm_line_text(buffer);
    gsize skipped = match.group[0].length;
    return tm_text_of(buffer->data + skipped, buffer->length - skipped);
}
