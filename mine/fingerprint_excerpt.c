/* Cutting a text can change its root: a traceback may lose the line that says it only wraps
 * another. So each excerpt is fingerprinted, and one that differs is tried again with less around
 * the lines of the cause, down to those lines alone. */
#include "mine/fingerprint_root.h"

enum { MAX_PIECES = 7, SHARES = 16 };

typedef struct {
    const char *start, *end;
    gboolean clipped; /* a line of the cause that is too long to keep whole */
} Piece;

typedef struct {
    Piece pieces[MAX_PIECES];
    guint count;
} Plan;

/* Sixteenths of the room for the text's start, the lines on each side of the cause, and its end. */
typedef struct {
    guint head, before, after, tail;
} Shares;

static const Shares attempts[] = {
    {4, 4, 2, 6}, {4, 4, 0, 1}, {1, 0, 2, 6}, {4, 0, 0, 1}, {1, 1, 0, 1},
    {0, 0, 0, 2}, {0, 4, 0, 0}, {1, 0, 0, 0}, {0, 0, 0, 0},
};

static void add_piece(Plan *plan, TmText text, gboolean clipped) {
    if (!text.length) return;
    guint at = plan->count++;
    for (; at && plan->pieces[at - 1].start > text.data; at--)
        plan->pieces[at] = plan->pieces[at - 1];
    plan->pieces[at] = (Piece){text.data, text.data + text.length, clipped};
}

/* These two cut between lines if they can, as half a line may read as another error. */
static TmText first_lines(TmText text, gsize characters) {
    TmText head = tm_text_head(text, characters);
    const char *last = head.length < text.length ? memrchr(head.data, '\n', head.length) : NULL;
    return last ? tm_text_of(head.data, last - head.data) : head;
}

static TmText last_lines(TmText text, gsize characters) {
    TmText tail = tm_text_tail(text, characters);
    const char *first = tail.length < text.length ? memchr(tail.data, '\n', tail.length) : NULL;
    const char *end = tail.data + tail.length;
    return first && first + 1 < end ? tm_text_of(first + 1, end - first - 1) : tail;
}

static Plan plan_excerpt(TmText text, const TmRoot *root, gsize characters, Shares shares) {
    Plan plan = {0};
    gsize reserved = (gsize)(MAX_PIECES + 1) * TM_CUT_MARK_MAX_CHARACTERS;
    const TmText lines[] = {root->message, root->line, root->witness};
    for (gsize i = 0; i < G_N_ELEMENTS(lines); i++) {
        if (i && lines[i].data == lines[i - 1].data) continue;
        add_piece(&plan, lines[i], lines[i].length > TM_LINE_MAX_BYTES);
        reserved += MIN(lines[i].length, TM_LINE_MAX_BYTES);
    }
    gsize share = characters > reserved ? (characters - reserved) / SHARES : 0;
    add_piece(&plan, first_lines(text, share * shares.head), FALSE);
    add_piece(&plan, last_lines(text, share * shares.tail), FALSE);
    if (!root->message.data) return plan;
    const char *start = root->message.data, *end = start + root->message.length;
    TmText before = tm_text_of(text.data, start - text.data);
    TmText after = tm_text_of(end, text.data + text.length - end);
    add_piece(&plan, last_lines(before, share * shares.before), FALSE);
    add_piece(&plan, first_lines(after, share * shares.after), FALSE);
    return plan;
}

static void write_excerpt(TmText text, const Plan *plan, GString *out) {
    const char *written = text.data;
    for (const Piece *piece = plan->pieces; piece < plan->pieces + plan->count; piece++) {
        if (piece->end <= written) continue;
        gsize gap = piece->start > written ? piece->start - written : 0;
        if (gap > TM_CUT_MARK_MAX_CHARACTERS) {
            tm_append_cut_mark(out, gap);
            written = piece->start;
        }
        TmText part = tm_text_of(written, piece->end - written);
        if (piece->clipped && written <= piece->start) {
            g_string_append_len(out, written, piece->start - written);
            TmLine buffer;
            part = tm_line_clip(tm_text_of(piece->start, piece->end - piece->start), &buffer);
            g_string_append_len(out, part.data, (gssize)part.length);
            tm_append_cut_mark(out, piece->end - piece->start - part.length);
        } else if (!piece->clipped) {
            g_string_append_len(out, part.data, (gssize)part.length);
        } else {
            tm_append_cut_mark(out, part.length);
        }
        written = piece->end;
    }
    const char *end = text.data + text.length;
    if (written < end) tm_append_cut_mark(out, end - written);
}

static gboolean same_root(const TmRoot *a, const TmRoot *b) {
    return tm_cause_hash(&a->cause) == tm_cause_hash(&b->cause) &&
           !a->witness.data == !b->witness.data &&
           (a->rank > TM_RANK_FRAMING) == (b->rank > TM_RANK_FRAMING);
}

void tm_failure_excerpt(const TmFingerprintRules *rules, TmText text, gsize characters,
                        GString *out) {
    TmRoot whole, kept;
    tm_root_find(rules, text, &whole);
    gsize start = out->len;
    for (gsize i = 0; i < G_N_ELEMENTS(attempts); i++) {
        g_string_truncate(out, start);
        Plan plan = plan_excerpt(text, &whole, characters, attempts[i]);
        write_excerpt(text, &plan, out);
        TmText excerpt = tm_text_head(tm_text_of(out->str + start, out->len - start), characters);
        g_string_truncate(out, start + excerpt.length);
        tm_root_find(rules, excerpt, &kept);
        if (same_root(&whole, &kept)) return;
    }
}
