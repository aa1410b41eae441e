#include "ingest/secret_search.h"

#include "ingest/secret_values.h"

enum {
    MAX_MARK_BYTES = 64,
    MAX_DROPPED_LINES = 16, /* each has cost as much time as a limit allows */
    ALLOW_CONTEXT_BYTES = 200,
    LOOK_BACK_BYTES = 1024,
    ENCODED_CONTEXT_BYTES = 200,
    PREFIX_BYTES = 40, /* how far an unmarked token may reach before its random word, */
    TAIL_BYTES = 400,  /* and after it */
};

void tm_secret_search_init(TmSecretSearch *search, const TmSecretRules *rules) {
    *search = (TmSecretSearch){.rules = rules,
                               .spans = g_array_new(FALSE, FALSE, sizeof(TmSpan)),
                               .encoded = g_array_new(FALSE, FALSE, sizeof(TmText)),
                               .looked = g_new0(gsize, rules->builtin->len)};
    tm_secret_view_init(&search->view);
}

void tm_secret_search_clear(TmSecretSearch *search) {
    tm_secret_view_clear(&search->view);
    g_array_unref(search->spans);
    g_array_unref(search->encoded);
    g_free(search->looked);
}

gboolean tm_secret_match(TmSecretSearch *search, TmRegex *regex, TmText text, gsize from,
                         TmMatch *match) {
    TmRegexResult result = tm_regex_search(regex, text, from, match);
    search->gave_up |= result == TM_REGEX_GAVE_UP;
    return result == TM_REGEX_MATCH;
}

static gboolean match_covers(TmRegex *regex, TmText text, TmText secret) {
    gsize start = secret.data - text.data, from = start - MIN(start, ALLOW_CONTEXT_BYTES);
    text.length = MIN(text.length, start + secret.length + ALLOW_CONTEXT_BYTES);
    TmMatch match;
    while (from <= start && tm_regex_search(regex, text, from, &match) == TM_REGEX_MATCH) {
        TmText whole = match.group[0];
        if (!whole.data || whole.data > secret.data) break;
        if (tm_text_end(whole) >= tm_text_end(secret)) return TRUE;
        from = MAX((gsize)(tm_text_end(whole) - text.data), from + 1);
    }
    return FALSE;
}

static gboolean is_allowed(const TmSecretRules *rules, TmText text, TmText secret) {
    for (guint i = 0; i < rules->allowed->len; i++) {
        TmRegex *allowed = rules->allowed->pdata[i];
        if (tm_regex_matches(allowed, secret) || match_covers(allowed, text, secret)) return TRUE;
    }
    return FALSE;
}

/* The mark of an earlier redaction that holds the byte at `offset`, if there is one. */
static TmText mark_around(TmText text, gsize offset) {
    gsize from = offset - MIN(offset, MAX_MARK_BYTES);
    const char *start = memrchr(text.data + from, '[', offset + 1 - from);
    TmText none = {0};
    if (!start) return none;
    TmText rest = tm_text_of(start, MIN((gsize)(tm_text_end(text) - start), MAX_MARK_BYTES));
    if (!tm_text_starts(rest, TM_MARK_OPENING)) return none;
    const char *at = start + strlen(TM_MARK_OPENING);
    while (at < tm_text_end(rest) && (tm_is_word_byte(*at) || *at == '.')) at++;
    if (at == tm_text_end(rest) || *at != ']' || at < text.data + offset) return none;
    return tm_text_of(start, at + 1 - start);
}

static gboolean is_within_character(TmText text, gsize offset) {
    return offset < text.length && tm_continues_character(text.data[offset]);
}

/* A span holds whole characters and whole marks, and more than one mark alone. */
static void add_span(TmSecretSearch *search, gsize start, gsize end, const char *kind) {
    TmText source = search->view.source;
    TmText first = mark_around(source, start), last = mark_around(source, end - 1);
    if (first.data && first.data == last.data) return;
    if (first.data) start = first.data - source.data;
    if (last.data) end = tm_text_end(last) - source.data;
    for (int i = 0; i < 3 && start && is_within_character(source, start); i++)
        start -= source.data[start - 1] & 0x80 ? 1 : 0;
    for (int i = 0; i < 3 && source.data[end - 1] & 0x80 && is_within_character(source, end); i++)
        end++;
    TmSpan span = {start, end, kind, search->rank};
    g_array_append_val(search->spans, span);
}

static void add_secret(TmSecretSearch *search, TmText secret, const char *kind) {
    const TmSecretView *view = &search->view;
    gsize offset = secret.data - view->text.data;
    TmText first = tm_secret_view_origin(view, offset);
    TmText last = tm_secret_view_origin(view, offset + secret.length - 1);
    add_span(search, first.data - view->source.data, tm_text_end(last) - view->source.data, kind);
}

void tm_secret_found(TmSecretSearch *search, TmText secret, const char *kind) {
    if (secret.length && !is_allowed(search->rules, search->view.text, secret))
        add_secret(search, secret, kind);
}

/* Applies a rule's pattern between two offsets of the view. FALSE if it hit a limit. */
static gboolean try_pattern(TmSecretSearch *search, const TmSecretRule *rule, gsize from,
                            gsize to) {
    TmText text = tm_text_of(search->view.text.data, to);
    while (from < to) {
        TmMatch match;
        TmRegexResult result = tm_regex_search(rule->regex, text, from, &match);
        if (result != TM_REGEX_MATCH) return result == TM_REGEX_NO_MATCH;
        int group = tm_regex_group(rule->regex, "secret");
        TmText whole = match.group[0], secret = match.group[MAX(group, 0)];
        if (secret.data && tm_secret_judge(search, secret, rule->sign, TM_VALUE_LITERAL))
            tm_secret_found(search, secret, rule->kind);
        from = MAX(whole.data ? (gsize)(tm_text_end(whole) - text.data) : 0, from + 1);
    }
    return TRUE;
}

/* After a limit, a rule that keeps to one line is tried on each, and only those at fault go. */
static void find_pattern(TmSecretSearch *search, const TmSecretRule *rule, gsize from, gsize to) {
    if (search->gave_up || try_pattern(search, rule, from, to)) return;
    search->gave_up |= rule->crosses_lines;
    const char *first = search->view.text.data;
    while (from < to && !search->gave_up) {
        const char *line_end = memchr(first + from, '\n', to - from);
        gsize end = line_end ? (gsize)(line_end - first) : to;
        if (!try_pattern(search, rule, from, end)) {
            add_secret(search, tm_text_of(first + from, end - from), "unchecked");
            search->gave_up |= ++search->dropped_lines > MAX_DROPPED_LINES;
        }
        from = end + 1;
    }
}

static gboolean ends_scope(TmSecretFinder scope, char byte) {
    return byte == '\n' || (scope == TM_FIND_WORD && byte == ' ');
}

static gsize find_near(TmSecretSearch *search, const TmSecretRule *rule, gsize looked, gsize hit) {
    TmText text = search->view.text;
    gsize from = hit - 1, to = hit;
    if (rule->finder == TM_FIND_TEXT) {
        from = hit - MIN(hit, LOOK_BACK_BYTES);
        to = text.length;
    }
    while (rule->finder != TM_FIND_TEXT && from > looked &&
           !ends_scope(rule->finder, text.data[from - 1]))
        from--;
    while (to < text.length && !ends_scope(rule->finder, text.data[to])) to++;
    find_pattern(search, rule, MAX(from, looked), to);
    return to;
}

/* Notes the words around a web escape, for a second search. */
static void note_encoded(TmSecretSearch *search, gsize hit) {
    if (search->view.web) return;
    TmText source = search->view.source;
    GArray *parts = search->encoded;
    TmText *last = parts->len ? &g_array_index(parts, TmText, parts->len - 1) : NULL;
    const char *at = tm_secret_view_origin(&search->view, hit - 1).data;
    const char *noted = last ? tm_text_end(*last) : source.data;
    const char *start = at - MIN(at - source.data, ENCODED_CONTEXT_BYTES);
    const char *end = MAX(noted, at + MIN(tm_text_end(source) - at, ENCODED_CONTEXT_BYTES));
    while (start > noted && !g_ascii_isspace(start[-1])) start--;
    while (end < tm_text_end(source) && !g_ascii_isspace(*end)) end++;
    TmText part = tm_text_of(start, end - start);
    if (last && start <= noted)
        last->length = end - last->data;
    else
        g_array_append_val(parts, part);
}

static gboolean confirm(guint index, gsize hit, void *context) {
    TmSecretSearch *search = context;
    if (search->base + hit <= search->looked[index]) return TRUE;
    gsize looked = MAX(search->looked[index], search->base) - search->base;
    const TmSecretRule *rule = &g_array_index(search->rules->builtin, TmSecretRule, index);
    search->rank = index + 1;
    switch (rule->finder) {
    case TM_FIND_NAME: looked = tm_secret_find_named(search, hit); break;
    case TM_FIND_KEY_AFTER: looked = tm_secret_find_key_after(search, hit, rule->kind); break;
    case TM_FIND_KEY_BEFORE:
        looked = tm_secret_find_key_before(search, looked, hit, rule->kind);
        break;
    case TM_FIND_INSERT: looked = tm_secret_find_inserted(search, looked, hit); break;
    case TM_FIND_GRID: looked = tm_secret_find_in_grid(search, looked, hit); break;
    case TM_FIND_COPY: looked = tm_secret_find_copied(search, looked, hit); break;
    case TM_FIND_ENCODED: note_encoded(search, hit); break;
    default: looked = find_near(search, rule, looked, hit);
    }
    search->looked[index] = search->base + looked;
    return !search->gave_up;
}

static void find_value(TmSecretSearch *search, const TmSecretValue *value) {
    TmText rest = search->view.text;
    gsize length = strlen(value->text);
    for (const char *at; (at = tm_text_find(rest, value->text));) {
        add_secret(search, tm_text_of(at, length), value->kind);
        rest = tm_text_of(at + length, tm_text_end(rest) - at - length);
    }
}

static void find_teams_own(TmSecretSearch *search) {
    const TmSecretRules *rules = search->rules;
    search->rank = 0;
    for (guint i = 0; i < rules->team->len; i++)
        find_pattern(search, &g_array_index(rules->team, TmSecretRule, i), 0,
                     search->view.text.length);
    for (guint i = 0; i < rules->values->len; i++)
        find_value(search, &g_array_index(rules->values, TmSecretValue, i));
}

static void find_unmarked(TmSecretSearch *search) {
    TmText text = search->view.text, word;
    for (gsize end = 0; (word = tm_secret_next_odd_word(text, end)).data;) {
        end = tm_text_end(word) - text.data;
        gsize start = word.data - text.data, from = start - MIN(start, PREFIX_BYTES);
        gsize to = end, last = end + MIN(text.length - end, TAIL_BYTES);
        while (to < last && (tm_is_word_byte(text.data[to]) || tm_is_among(text.data[to], ".:+/=")))
            to++;
        to = MIN(to + 1, text.length);
        const GArray *rules = search->rules->builtin;
        for (search->rank = search->rules->first_unmarked; search->rank < rules->len;
             search->rank++)
            find_pattern(search, &g_array_index(rules, TmSecretRule, search->rank), from, to);
        tm_secret_find_prefixed(search, word);
    }
}

static void search_view(TmSecretSearch *search, TmText text, gboolean web) {
    tm_secret_view_set(&search->view, text, web);
    if (!tm_prefilter_scan(search->rules->prefilter, search->view.text, confirm, search))
        search->gave_up = TRUE;
    find_unmarked(search);
    search->base += text.length;
    if (search->rules->team->len || search->rules->values->len) find_teams_own(search);
}

static void search_encoded(TmSecretSearch *search, TmText text, TmText part) {
    guint known = search->spans->len;
    search_view(search, part, TRUE);
    for (; known < search->spans->len; known++) {
        TmSpan *span = &g_array_index(search->spans, TmSpan, known);
        span->start += part.data - text.data;
        span->end += part.data - text.data;
    }
}

static int compare_spans(const void *left, const void *right) {
    const TmSpan *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

static void merge_spans(GArray *spans) {
    g_array_sort(spans, compare_spans);
    TmSpan *all = (TmSpan *)(void *)spans->data, *last = all;
    for (const TmSpan *next = all + 1; next < all + spans->len; next++) {
        if (next->start >= last->end) {
            *++last = *next;
            continue;
        }
        last->end = MAX(last->end, next->end);
        if (next->rank < last->rank)
            *last = (TmSpan){last->start, last->end, next->kind, next->rank};
    }
    g_array_set_size(spans, last + 1 - all);
}

void tm_secret_search_settle(TmSecretSearch *search) {
    if (search->gave_up) {
        g_array_set_size(search->spans, 0);
        add_span(search, 0, search->view.source.length, "unchecked");
    }
    if (search->spans->len > 1) merge_spans(search->spans);
}

void tm_secret_search_drop_lines(TmSecretSearch *search) {
    TmText text = search->view.source;
    gsize start = 0, end = 0;
    for (guint i = 0; i < search->spans->len; i++) {
        TmSpan *span = &g_array_index(search->spans, TmSpan, i);
        if (span->start >= end)
            for (start = span->start; start && text.data[start - 1] != '\n';) start--;
        for (end = MAX(end, span->end); end < text.length && text.data[end] != '\n';) end++;
        *span = (TmSpan){start, end, "unchecked", 0};
    }
    tm_secret_search_settle(search);
}

void tm_secret_search(TmSecretSearch *search, TmText text) {
    if (search->spans->len) g_array_set_size(search->spans, 0);
    if (search->encoded->len) g_array_set_size(search->encoded, 0);
    search->gave_up = FALSE;
    search->dropped_lines = 0;
    search_view(search, text, FALSE);
    for (guint i = 0; i < search->encoded->len; i++)
        search_encoded(search, text, g_array_index(search->encoded, TmText, i));
    if (search->view.text.data != text.data || search->encoded->len) {
        /* A team's pattern or value may itself hold a backslash. */
        tm_secret_view_set_verbatim(&search->view, text);
        find_teams_own(search);
    }
    tm_secret_search_settle(search);
}
