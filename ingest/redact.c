#include "ingest/redact.h"

#include "ingest/secret_search.h"
#include "ingest/secret_values.h"

enum {
    SHORTEST_SECRET_BYTES = 6, /* with what gives it away, as in a@b.io */
    SHORTEST_PLAIN_TOKEN_BYTES = 20,
    MAX_ROUNDS = 8,
    EXACT_ROUNDS = 6,
    MARK_REACH_BYTES = 1200, /* further than any built-in rule looks for context */
};

struct TmRedactor {
    TmSecretSearch search;
    GString *result, *spare;
    GArray *marks; /* of gsize: where the latest round put them in `result` */
    gint64 count;
};

TmRedactor *tm_redactor_new(const TmSecretRules *rules) {
    TmRedactor *redactor = g_new0(TmRedactor, 1);
    tm_secret_search_init(&redactor->search, rules);
    redactor->result = g_string_new(NULL);
    redactor->spare = g_string_new(NULL);
    redactor->marks = g_array_new(FALSE, FALSE, sizeof(gsize));
    return redactor;
}

void tm_redactor_free(TmRedactor *redactor) {
    if (!redactor) return;
    tm_secret_search_clear(&redactor->search);
    g_string_free(redactor->result, TRUE);
    g_string_free(redactor->spare, TRUE);
    g_array_unref(redactor->marks);
    g_free(redactor);
}

gint64 tm_redactor_count(const TmRedactor *redactor) {
    return redactor->count;
}

TmHashSlot *tm_redactor_slot(const TmRedactor *redactor, guint64 hash) {
    return &redactor->search.rules->clean_texts[hash % TM_REMEMBERED_TEXTS];
}

static void append_mark(GString *out, const char *kind) {
    g_string_append(out, TM_MARK_OPENING);
    g_string_append(out, kind);
    g_string_append_c(out, ']');
}

/* `text` may be the previous result, so the new one is built beside it. */
static TmText publish(TmRedactor *redactor) {
    GString *built = redactor->spare;
    redactor->spare = redactor->result;
    redactor->result = built;
    return tm_text_in(built);
}

static TmText replace_whole(TmRedactor *redactor, const char *kind) {
    append_mark(g_string_truncate(redactor->spare, 0), kind);
    redactor->count++;
    return publish(redactor);
}

static TmText replace_spans(TmRedactor *redactor, TmText text, gsize from, gsize *to) {
    GString *out = g_string_truncate(redactor->spare, 0);
    const GArray *spans = redactor->search.spans;
    g_array_set_size(redactor->marks, 0);
    for (guint i = 0; i < spans->len && g_array_index(spans, TmSpan, i).start < *to; i++) {
        const TmSpan *span = &g_array_index(spans, TmSpan, i);
        if (span->end <= from) continue;
        if (span->start > from)
            g_string_append_len(out, text.data + from, (gssize)(span->start - from));
        g_array_append_val(redactor->marks, out->len);
        append_mark(out, span->kind);
        redactor->count++;
        from = span->end;
    }
    *to = MAX(*to, from);
    g_string_append_len(out, text.data + from, (gssize)(*to - from));
    return publish(redactor);
}

static gboolean finds_secret(TmRedactor *redactor, TmText text) {
    tm_secret_search(&redactor->search, text);
    return redactor->search.spans->len > 0;
}

/* Spares a long text a second search of the parts that have not changed. */
static gboolean finds_secret_near_marks(TmRedactor *redactor, TmText text) {
    const GArray *marks = redactor->marks;
    for (guint i = 0; i < marks->len;) {
        gsize first = g_array_index(marks, gsize, i), end = first;
        for (; i < marks->len && g_array_index(marks, gsize, i) <= end + MARK_REACH_BYTES; i++)
            end = MIN(text.length, g_array_index(marks, gsize, i) + MARK_REACH_BYTES);
        gsize start = first - MIN(first, MARK_REACH_BYTES);
        if (finds_secret(redactor, tm_text_of(text.data + start, end - start))) return TRUE;
    }
    return FALSE;
}

/* Replaces what the last search found. A mark gives its neighbours new edges, which may bring out
 * another secret; going on until nothing is found is what makes redaction idempotent. If that
 * takes too long, the lines go, and at last the whole text. */
static TmText replace_until_clean(TmRedactor *redactor, TmText text, gsize from, gsize *to) {
    text = replace_spans(redactor, text, from, to);
    for (int round = 1; round < MAX_ROUNDS; round++) {
        if (!finds_secret_near_marks(redactor, text) || !finds_secret(redactor, text)) return text;
        if (round >= EXACT_ROUNDS) tm_secret_search_drop_lines(&redactor->search);
        text = replace_spans(redactor, text, 0, &(gsize){text.length});
    }
    return replace_whole(redactor, "unchecked");
}

/* Half the strings of a trace are short ids and paths. Without capitals, spaces or signs such as
 * "=" and "@" only a token could be among them, and no built-in one is that short. */
static gboolean is_too_plain(TmText text) {
    if (text.length >= SHORTEST_PLAIN_TOKEN_BYTES) return FALSE;
    gboolean plain = TRUE;
    for (gsize i = 0; i < text.length; i++) {
        char byte = text.data[i];
        plain &= ((byte >= 'a') & (byte <= 'z')) | ((byte >= '-') & (byte <= '9')) | (byte == '_');
    }
    return plain || text.length < SHORTEST_SECRET_BYTES;
}

TmText tm_redact(TmRedactor *redactor, TmText text) {
    const TmSecretRules *rules = redactor->search.rules;
    if (!text.length || (!rules->team->len && !rules->values->len && is_too_plain(text)))
        return text;
    return tm_redact_part(redactor, text, 0, &(gsize){text.length});
}

TmText tm_redact_part(TmRedactor *redactor, TmText text, gsize from, gsize *to) {
    if (!finds_secret(redactor, text)) return tm_text_of(text.data + from, *to - from);
    return replace_until_clean(redactor, text, from, to);
}

TmSecretName tm_redactor_read_name(const TmRedactor *redactor, TmText name) {
    return name.length ? tm_secret_name(redactor->search.rules, name) : (TmSecretName){0};
}

gboolean tm_redactor_is_password_field(const TmRedactor *redactor, TmText field) {
    return tm_regex_matches(redactor->search.rules->syntax[TM_SYNTAX_PASSWORD_FIELD], field);
}

static gboolean finds_named_secret(TmSecretSearch *search, TmSecretName name, TmText value) {
    tm_secret_search(search, value);
    search->rank = G_MAXUINT;
    tm_secret_view_set_verbatim(&search->view, value);
    tm_secret_take_value(search, name, value, TM_VALUE_LITERAL);
    tm_secret_search_settle(search);
    return search->spans->len > 0;
}

TmText tm_redact_value(TmRedactor *redactor, TmSecretName name, TmText value) {
    if (!value.length) return value;
    for (int round = 0; round < MAX_ROUNDS; round++) {
        if (!finds_named_secret(&redactor->search, name, value)) return value;
        value = replace_spans(redactor, value, 0, &(gsize){value.length});
    }
    return replace_whole(redactor, "unchecked");
}
