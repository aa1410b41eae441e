/* The body of a private key. It is followed from one run of base64 to the next, and whatever lies
 * between them is passed over: line numbers, a diff's signs, quotes, the spaces of a flattened key.
 * So a key is found even if one of its ends has been cut off. */
#include "ingest/secret_values.h"

enum {
    MIN_LINE_BYTES = 16,
    FULL_LINE_BYTES = 60,
    MIN_SCRAP_BYTES = 4,
    MAX_GAP_BYTES = 240,
    MAX_HEADER_LINES = 6, /* Proc-Type, DEK-Info, Comment and so on */
};

/* Walks a text in either direction. */
typedef struct {
    TmText text;
    gssize at, stop;
    int step;
    int line_ends; /* passed since the last line of the key */
} Walk;

static gboolean is_base64(char byte) {
    return g_ascii_isalnum(byte) || byte == '+' || byte == '/' || byte == '=';
}

static gboolean at_armour(const Walk *walk) {
    return tm_text_starts(tm_text_of(walk->text.data + walk->at, walk->text.length - walk->at),
                          walk->step > 0 ? "---END" : "---BEGIN");
}

/* The next run of base64; it is empty at the other armour line and at the end. */
static TmText next_run(Walk *walk) {
    const char *data = walk->text.data;
    for (; walk->at != walk->stop && !is_base64(data[walk->at]); walk->at += walk->step) {
        if (at_armour(walk)) return tm_text_of(data + walk->at, 0);
        walk->line_ends += data[walk->at] == '\n';
    }
    gssize from = walk->at;
    while (walk->at != walk->stop && is_base64(data[walk->at])) walk->at += walk->step;
    return tm_text_of(data + (walk->step > 0 ? from : walk->at + 1), ABS(walk->at - from));
}

static gboolean is_key_line(TmText run) {
    gsize capitals = 0, slashes = 0;
    for (gsize i = 0; i < run.length; i++) {
        capitals += g_ascii_isupper(run.data[i]);
        slashes += run.data[i] == '/';
    }
    if (run.length >= FULL_LINE_BYTES && slashes < 4) return TRUE;
    return run.length >= MIN_LINE_BYTES && capitals > 1 && tm_looks_random(run);
}

/* Whether a short run may be the last line of a key: it is all that is left of its line. */
static gboolean is_last_line(const Walk *walk, TmText run) {
    if (walk->line_ends > 2 || run.length < MIN_SCRAP_BYTES) return FALSE;
    gsize end = run.data + run.length - walk->text.data;
    if (end < walk->text.length && !tm_is_among(walk->text.data[end], "\r\n\"'-. ")) return FALSE;
    gboolean has_capital = FALSE;
    for (gsize i = 1; i < run.length; i++) has_capital |= g_ascii_isupper(run.data[i]);
    return run.data[run.length - 1] == '=' || (has_capital && tm_looks_random(run));
}

static gsize take_body(TmSecretSearch *search, Walk walk, const char *kind) {
    const char *low = NULL, *high = NULL;
    for (gssize last = walk.at;;) {
        TmText run = next_run(&walk);
        gssize gap = ABS(walk.at - last) - (gssize)run.length;
        if (!run.length || gap > MAX_GAP_BYTES || walk.line_ends > (low ? 2 : MAX_HEADER_LINES))
            break;
        if (!is_key_line(run) && !((low != NULL) == (walk.step > 0) && is_last_line(&walk, run)))
            continue;
        low = low ? MIN(low, run.data) : run.data;
        high = high ? MAX(high, run.data + run.length) : run.data + run.length;
        last = walk.at;
        walk.line_ends = 0;
    }
    if (low) tm_secret_found(search, tm_text_of(low, high - low), kind);
    return low ? (gsize)(high - walk.text.data) : 0;
}

gsize tm_secret_find_key_after(TmSecretSearch *search, gsize hit, const char *kind) {
    TmText text = search->view.text;
    /* The trigger may be the body's own first bytes. */
    gsize from = hit;
    while (from && hit - from < FULL_LINE_BYTES && is_base64(text.data[from - 1])) from--;
    Walk walk = {text, (gssize)from, (gssize)MIN(text.length, hit + (1 << 20)), 1, 0};
    gsize end = take_body(search, walk, kind);
    return MAX(hit, end);
}

gsize tm_secret_find_key_before(TmSecretSearch *search, gsize looked, gsize hit, const char *kind) {
    Walk walk = {search->view.text, (gssize)hit - 1, (gssize)looked - 1, -1, 0};
    take_body(search, walk, kind);
    return hit;
}
