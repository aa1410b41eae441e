#include "ingest/json_scan.h"

/* Moves past the closing quote, or to the end. */
static gboolean leave_string(TmJsonScan *scan, TmText text) {
    for (const char *quote; (quote = memchr(text.data + scan->at, '"', text.length - scan->at));) {
        scan->at = quote + 1 - text.data;
        const char *before = quote;
        while (before[-1] == '\\') before--;
        if ((quote - before) % 2 == 0) return scan->in_string = FALSE, TRUE;
    }
    scan->at = text.length;
    return FALSE;
}

gboolean tm_json_scan(TmJsonScan *scan, TmText text) {
    static const gboolean structural[256] = {
        ['"'] = TRUE, ['{'] = TRUE, ['['] = TRUE, ['}'] = TRUE, [']'] = TRUE, [','] = TRUE};
    for (;;) {
        if (scan->in_string && !leave_string(scan, text)) return FALSE;
        if (!scan->depth && scan->at && text.data[0] == '"') return TRUE;
        gsize at = scan->at;
        while (at < text.length && !structural[(guchar)text.data[at]]) at++;
        scan->at = at;
        if (at == text.length) return FALSE;
        /* A bare word ends before the next punctuation; stray punctuation is a value of its own. */
        if (!scan->depth && at) return TRUE;
        char mark = text.data[scan->at++];
        if (mark == '"') {
            scan->in_string = TRUE;
        } else if (mark == '{' || mark == '[') {
            if (scan->depth < TM_JSON_MAX_DEPTH)
                scan->closers[scan->depth] = mark == '{' ? '}' : ']';
            scan->depth++;
            scan->whole = scan->at;
        } else if (!scan->depth || (mark != ',' && --scan->depth == 0)) {
            return TRUE;
        } else {
            scan->whole = scan->at - (mark == ',');
        }
    }
}

void tm_json_scan_close(const TmJsonScan *scan, TmText text, GString *out) {
    g_string_append_len(out, text.data, (gssize)scan->whole);
    for (guint depth = MIN(scan->depth, TM_JSON_MAX_DEPTH); depth--;)
        g_string_append_c(out, scan->closers[depth]);
}
