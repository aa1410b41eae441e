#include "mine/alignment.h"

#include "base/error.h"

enum { LEAST_ID_DIGITS = 8 };

typedef struct {
    const guint64 *elements;
    guint at, count;
} Side;

static void take(GArray *rows, Side *a, Side *b) {
    TmAligned row = {a ? a->at++ : TM_GAP, b ? b->at++ : TM_GAP};
    g_array_append_val(rows, row);
}

/* Aligns the next window of both, until either is used up. Where it makes no difference they take
 * turns, so that what each run did instead stands side by side. */
static void align_window(GArray *rows, Side *a, Side *b) {
    gsize height = MIN(a->count - a->at, TM_ALIGNMENT_WINDOW) + 1;
    gsize width = MIN(b->count - b->at, TM_ALIGNMENT_WINDOW) + 1;
    const guint64 *x = a->elements + a->at, *y = b->elements + b->at;
    g_autofree guint16 *common = g_new0(guint16, height * width); /* from here to the ends */
    for (gsize i = height - 1; i--;)
        for (gsize j = width - 1; j--;)
            common[i * width + j] =
                x[i] == y[j] ? common[(i + 1) * width + j + 1] + 1
                             : MAX(common[(i + 1) * width + j], common[i * width + j + 1]);
    for (gsize i = 0, j = 0; i < height - 1 && j < width - 1;)
        if (x[i] == y[j])
            take(rows, a, b), i++, j++;
        else if (common[(i + 1) * width + j] + (i <= j) > common[i * width + j + 1])
            take(rows, a, NULL), i++;
        else
            take(rows, NULL, b), j++;
}

GArray *tm_align(const guint64 *a, guint a_count, const guint64 *b, guint b_count) {
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(TmAligned));
    Side left = {a, 0, a_count}, right = {b, 0, b_count};
    while (left.at < a_count && right.at < b_count)
        if (a[left.at] == b[right.at])
            take(rows, &left, &right);
        else
            align_window(rows, &left, &right);
    while (left.at < a_count) take(rows, &left, NULL);
    while (right.at < b_count) take(rows, NULL, &right);
    return rows;
}

guint64 tm_call_signature(const char *tool, TmText request) {
    g_autoptr(GString) kept = g_string_new(tool);
    for (gsize at = 0; at < request.length;) {
        TmText rest = tm_text_of(request.data + at, request.length - at);
        gsize length = 0;
        if (tm_text_starts(rest, "/tmp/")) {
            length = strlen("/tmp/");
            while (length < rest.length && rest.data[length] != '/' && rest.data[length] != ' ')
                length++;
            if (length < rest.length && rest.data[length] == '/') {
                at += length;
                continue;
            }
        }
        while (length < rest.length && g_ascii_isxdigit(rest.data[length])) length++;
        gboolean is_id = length >= LEAST_ID_DIGITS && g_ascii_isxdigit(rest.data[0]);
        length = MAX(length, 1);
        if (!is_id && !g_ascii_isspace(rest.data[0]))
            g_string_append_len(kept, rest.data, (gssize)length);
        at += length;
    }
    return tm_hash(tm_text_in(kept), 0);
}

gboolean tm_find_partner(TmStore *store, gint64 run, gint64 *partner, GError **error) {
    g_autoptr(TmQuery) query = tm_query(store, "mine/partner");
    tm_bind_integer(query, ":run", run);
    if (!tm_query_integer(query, partner, error)) return FALSE;
    return *partner != TM_UNKNOWN ||
           tm_fail(
               error, TM_ERROR_NOT_FOUND,
               "no trial of this run's case ended the other way, so there is no passing trial to "
               "hold a failing one against; name a second run");
}
