/* Secrets that are known by the name beside them. From a word such as "token" this finds the whole
 * name, then the link to a value (`syntax.link` in secrets.yaml), then where that value ends. */
#include "ingest/secret_values.h"

enum {
    MAX_NAME_BYTES = 80,
    FIRST_LOOK_BYTES = 200,
    MIN_FAINT_VALUE_BYTES = 16,
    FAINT_REACH_BYTES = 48,
    PAIR_REACH_BYTES = 100,
};

/* The groups of `syntax.link`. */
typedef enum { LINK_PAIR = 1, LINK_BLOCK, LINK_TAG, LINK_QUOTED, LINK_ASSIGN, LINK_SPACE } Link;

typedef struct {
    TmSecretSearch *search;
    const char *first, *limit; /* of the whole text */
    TmText name;
    TmSecretName meaning;
    Link link;
    TmText link_text;
} Site;

static char byte_before(const Site *site, const char *at) {
    return at > site->first ? at[-1] : '\n';
}

static char byte_at(const Site *site, const char *at) {
    return at < site->limit ? *at : '\n';
}

/* In prose the word before belongs to the name, if it is one that matters: "API key". */
static TmText name_with_qualifier(const Site *site) {
    const char *start = site->name.data;
    if (byte_before(site, start) != ' ') return site->name;
    const char *end = --start;
    while (end - start < MAX_NAME_BYTES && g_ascii_isalpha(byte_before(site, start))) start--;
    if (start == end || !(tm_secret_word(site->search->rules, tm_text_of(start, end - start)) &
                          (TM_WORD_GUARDING | TM_WORD_HARMLESS)))
        return site->name;
    return tm_text_of(start, site->name.data + site->name.length - start);
}

/* Source code uses the same few names over and over. */
static TmSecretName recall_meaning(const Site *site) {
    TmSecretSearch *search = site->search;
    TmText name = name_with_qualifier(site);
    guint64 hash = tm_hash(name, 0);
    TmKnownName *known = &search->names[hash % G_N_ELEMENTS(search->names)];
    if (known->hash != hash) *known = (TmKnownName){hash, tm_secret_name(search->rules, name)};
    return known->meaning;
}

/* Most names in code are followed by nothing like a key; this spares them all further work. */
static gboolean is_long_word_near(const Site *site, const char *at) {
    /* Each place is tested from its far end, so that one space rules out many. */
    for (const char *last = at + FAINT_REACH_BYTES;
         at < last && site->limit - at >= MIN_FAINT_VALUE_BYTES;) {
        const char *start = at + MIN_FAINT_VALUE_BYTES;
        while (start > at && (tm_is_word_byte(start[-1]) || tm_is_among(start[-1], "+/%"))) start--;
        if (start == at) return TRUE;
        at = start;
    }
    return FALSE;
}

/* The text within the quotes that open at `quote`. A line end closes them too, as text may have
 * been cut, unless it is escaped more deeply than they are. */
static TmText quoted_value(const Site *site, const char *quote, gboolean *closed) {
    gsize depth = tm_secret_view_depth(&site->search->view, quote);
    const char *at = quote + 1;
    for (; at < site->limit; at++)
        if ((*at == *quote || *at == '\n') &&
            tm_secret_view_depth(&site->search->view, at) <= depth)
            break;
    *closed = byte_at(site, at) == *quote;
    return tm_text_of(quote + 1, at - quote - 1);
}

/* `at` is on a separator. After ";" a name may have spaces, as "User Id" has. */
static gboolean starts_parameter(const Site *site, const char *at) {
    const char *end = at + 1;
    while (end - at < MAX_NAME_BYTES &&
           (tm_is_word_byte(byte_at(site, end)) || (*at == ';' && byte_at(site, end) == ' ')))
        end++;
    return end > at + 1 && byte_at(site, end) == '=';
}

/* An unquoted value ends at a space or a quote, or where the next parameter of a list begins.
 * Brackets and punctuation that close it are not part of it. */
static TmText bare_value(const Site *site, const char *start) {
    char opener = byte_before(site, site->name.data);
    const char *at = start;
    for (; at < site->limit && (guchar)*at > ' ' && !tm_is_among(*at, "\"'`"); at++) {
        if (tm_is_among(*at, "&;,") && starts_parameter(site, at)) break;
        if (*at == '&' && tm_is_among(opener, "?&")) break;
        if (*at == '<' && byte_at(site, at + 1) == '/') break;
    }
    while (at > start && tm_is_among(at[-1], ",;.:)]}>\\")) at--;
    return tm_text_of(start, at - start);
}

static TmText rest_of_line(const Site *site, const char *start, const char *stops) {
    const char *at = start;
    while (at < site->limit && *at != '\n' && *at != '\r' && !tm_is_among(*at, stops)) at++;
    while (at > start && at[-1] == ' ') at--;
    return tm_text_of(start, at - start);
}

static gboolean is_flag(const Site *site) {
    return *site->name.data == '-';
}

static gboolean is_variable(const Site *site) {
    for (gsize i = 0; i < site->name.length; i++)
        if (g_ascii_islower(site->name.data[i])) return FALSE;
    return TRUE;
}

/* --password "..." or PASSWORD="...", which no message is given as. */
static gboolean is_shell_argument(const Site *site, const char *value) {
    return tm_is_among(byte_at(site, value), "\"'") && site->link_text.length == 1 &&
           (is_flag(site) || (*site->link_text.data == '=' && is_variable(site)));
}

/* Whether the name and its value have a line to themselves, but for a diff's or a log's prefix. */
static gboolean fills_line(const Site *site, TmText value) {
    const char *after = value.data + value.length, *before = site->name.data;
    if (byte_at(site, after) == ' ') after++;
    if (!tm_is_among(byte_at(site, after), "\r\n#\"")) return FALSE;
    if (tm_text_starts(site->name, "self.") || tm_text_starts(site->name, "this.")) return FALSE;
    while (byte_before(site, before) == ' ') before--;
    if (site->name.data - before > 1) return TRUE;
    if (byte_before(site, before) == 'Z') before--; /* of a timestamp */
    return tm_is_among(byte_before(site, before), "\n\t+-:>|\"]") ||
           g_ascii_isdigit(byte_before(site, before));
}

/* A line of a name and a value alone, where the name is no word of prose: auth_pass. */
static gboolean is_directive(const Site *site, TmText value) {
    gboolean compound = FALSE;
    for (const char *at = site->name.data + 1; at < site->name.data + site->name.length; at++)
        compound |= *at == '_' || (g_ascii_isupper(*at) && g_ascii_islower(at[-1]));
    return compound && !tm_text_trim(site->link_text).length && fills_line(site, value);
}

static TmValueForm bare_form(const Site *site, TmText value) {
    gboolean tight = tm_text_is(site->link_text, "=");
    if (site->link == LINK_SPACE)
        return is_flag(site) || is_directive(site, value) ? TM_VALUE_SETTING : TM_VALUE_PROSE;
    if (site->link != LINK_ASSIGN) return TM_VALUE_LITERAL;
    if (tight && (is_flag(site) || tm_is_among(byte_before(site, site->name.data), "?&;=")))
        return TM_VALUE_LITERAL;
    if (tight && is_variable(site) && !tm_is_among(byte_at(site, value.data + value.length), ",)"))
        return TM_VALUE_LITERAL;
    return fills_line(site, value) ? TM_VALUE_SETTING : TM_VALUE_BARE;
}

static gboolean is_called(const Site *site, const char *name) {
    return site->name.length == strlen(name) &&
           !g_ascii_strncasecmp(site->name.data, name, site->name.length);
}

/* Values that name a thing: RESET_PASSWORD = "reset-password", secret "db-2", a session's UUID. */
static gboolean is_label(const Site *site, TmText value, TmValueForm form) {
    char name[MAX_NAME_BYTES + 1] = "", text[MAX_NAME_BYTES + 1] = "";
    memcpy(name, site->name.data, MIN(site->name.length, MAX_NAME_BYTES));
    memcpy(text, value.data, MIN(value.length, MAX_NAME_BYTES));
    if (value.length < MAX_NAME_BYTES && tm_config_same_key(name, text)) return TRUE;
    if (is_called(site, "session")) return g_uuid_string_is_valid(text);
    if (is_called(site, "key") && site->meaning.sign == TM_SIGN_FAINT && !is_flag(site) &&
        !tm_is_among(byte_before(site, site->name.data), "?&"))
        return tm_secret_has_syntax(site->search, TM_SYNTAX_LOOKUP_KEY, value);
    return form < TM_VALUE_LITERAL && (is_called(site, "secret") || is_called(site, "secrets")) &&
           strspn(text, G_CSET_a_2_z) > 1 && text[strspn(text, G_CSET_a_2_z)] == '-' &&
           !text[strspn(text, G_CSET_a_2_z G_CSET_DIGITS "-")];
}

static gboolean take(const Site *site, TmText value, TmValueForm form) {
    if (is_label(site, value, form)) return FALSE;
    guint before = site->search->spans->len;
    tm_secret_take_value(site->search, site->meaning, value, form);
    return site->search->spans->len > before;
}

/* Returns how far the text is dealt with: a value that is no secret may hold another name. */
static const char *take_and_pass(const Site *site, TmText value, TmValueForm form) {
    return take(site, value, form) && !site->meaning.is_cookie ? value.data + value.length
                                                               : value.data;
}

/* A message, a list or a call quotes plain words more often than it quotes a password. */
static TmValueForm quoted_form(const Site *site, TmText value) {
    TmText with_quote = tm_text_of(value.data, value.length + 1);
    if (is_flag(site)) return TM_VALUE_LITERAL;
    if (site->link == LINK_SPACE)
        return tm_text_find(site->link_text, " is ") || is_directive(site, with_quote)
                   ? TM_VALUE_SETTING
                   : TM_VALUE_PROSE;
    if (site->link != LINK_QUOTED) return TM_VALUE_LITERAL;
    if (*site->link_text.data == ',') return TM_VALUE_PROSE;
    if (*site->link_text.data == '(')
        return tm_text_find(site->name, "set") || tm_text_find(site->name, "Set") ? TM_VALUE_LITERAL
                                                                                  : TM_VALUE_BARE;
    gboolean may_be_list =
        tm_text_find(site->link_text, ",") && !is_variable(site) && !tm_text_find(site->name, ".");
    return may_be_list ? TM_VALUE_BARE : TM_VALUE_LITERAL;
}

static const char *take_quoted(const Site *site, const char *quote) {
    if (byte_at(site, quote + 1) == *quote && byte_at(site, quote + 2) == *quote) quote += 2;
    gboolean closed = FALSE;
    TmText value = quoted_value(site, quote, &closed);
    /* In print("token: " + token + "\n") this quote ends a string. */
    if (value.length && tm_is_among(*value.data, " ,)]};") &&
        (!closed || memchr(value.data, ' ', value.length)))
        return quote;
    if (!closed) return take_and_pass(site, bare_value(site, quote + 1), TM_VALUE_BARE);
    const char *end = take_and_pass(site, value, quoted_form(site, value));
    /* A plan shows the old value and the new. */
    if (!tm_text_starts(tm_text_between(end, site->limit), "\" -> \"")) return end;
    return take_and_pass(site, quoted_value(site, end + strlen("\" -> "), &closed),
                         TM_VALUE_LITERAL);
}

/* The strings of a list, for as long as they are secrets. */
static const char *take_list(const Site *site, const char *quote) {
    const char *end = take_quoted(site, quote);
    while (end > quote + 1 && byte_at(site, end + 1) == ',') {
        const char *next = end + 2;
        while (next < site->limit && next - end < MAX_NAME_BYTES && !tm_is_among(*next, "\"']"))
            next++;
        if (byte_at(site, next) != *quote) break;
        const char *next_end = take_quoted(site, quote = next);
        if (next_end <= quote + 1) break;
        end = next_end;
    }
    return end;
}

/* The lines of a YAML block: the last word of each, for as long as they stand in one column. */
static const char *take_block(const Site *site, const char *at) {
    gssize column = -1;
    while (at < site->limit) {
        TmText line = rest_of_line(site, at, "\"");
        const char *end = line.data + line.length, *word = end;
        while (word > line.data && !tm_is_among(word[-1], " \t")) word--;
        if (word == end || end[-1] == ':' || (column >= 0 && word - line.data != column)) break;
        if (word > line.data + 1 && word[-2] == ':') break;
        if (column >= 0)
            tm_secret_found(site->search, tm_text_of(word, end - word), site->meaning.kind);
        else if (!take(site, tm_text_of(word, end - word), TM_VALUE_SETTING))
            break;
        column = word - line.data;
        at = end + (byte_at(site, end) == '\r');
        if (at < site->limit) at++;
    }
    return at;
}

static const char *take_element(const Site *site, const char *start) {
    TmText value = rest_of_line(site, start, "<]");
    gboolean closed = tm_is_among(byte_at(site, start + value.length), "<]");
    if (!closed && byte_before(site, site->name.data) != '<' &&
        !tm_text_starts(site->link_text, "</"))
        return start;
    return take_and_pass(site, value, closed ? TM_VALUE_LITERAL : TM_VALUE_BARE);
}

/* It also ends where "cookie" comes again, which is a name of its own. */
static TmText cookie_list(const Site *site, const char *start) {
    const char *at = start;
    for (; !tm_is_among(byte_at(site, at), "\r\n'"); at++) {
        if (*at == '"' && at[-1] != '=' && byte_at(site, at + 1) != ';') break;
        if (site->limit - at > 5 && (*at | 0x20) == 'c' && !g_ascii_strncasecmp(at, "cookie", 6))
            break;
    }
    return tm_text_of(start, at - start);
}

static const char *take_bare(const Site *site, const char *start) {
    if (site->meaning.is_cookie && site->link == LINK_ASSIGN)
        return take_and_pass(site, cookie_list(site, start), TM_VALUE_BARE);
    TmText value = bare_value(site, start);
    const char *end = value.data + value.length;
    if (byte_at(site, end) == ' ' && tm_secret_word(site->search->rules, value) & TM_WORD_SCHEME)
        return take_and_pass(site, bare_value(site, end + 1), TM_VALUE_BARE);
    if (byte_at(site, end) == ' ' && site->meaning.sign == TM_SIGN_PASSWORD &&
        tm_text_is(site->link_text, ": ") && g_ascii_islower(*start)) {
        TmText phrase = rest_of_line(site, start, "#\"'(=:,;{[|.");
        if (phrase.length > value.length + MIN_FAINT_VALUE_BYTES && fills_line(site, phrase) &&
            take(site, phrase, TM_VALUE_SETTING))
            return start + phrase.length;
    }
    return take_and_pass(site, value, bare_form(site, value));
}

/* Names that look like a secret's and are something else where they stand. */
static gboolean is_false_friend(const Site *site, const char *value) {
    char before = byte_before(site, site->name.data);
    gboolean tight_colon = tm_text_is(site->link_text, ":");
    /* A closing tag, or the end of a path; but not a switch of Windows. */
    if (before == '/' && byte_before(site, site->name.data - 1) != ' ')
        return site->link == LINK_TAG || site->link == LINK_SPACE || tight_colon;
    if (tight_colon && site->meaning.sign < TM_SIGN_PASSWORD && tm_text_find(site->name, "."))
        return TRUE; /* Maven's group:artifact */
    if (tm_text_is(site->name, "secret")) return before == ':' && tight_colon; /* an ARN */
    if (tm_text_is(site->name, "PWD")) return byte_at(site, value) == '/';
    if (tm_text_is(site->name, "PASS")) return !tm_text_find(site->link_text, "=");
    return site->link == LINK_SPACE && is_called(site, "pass");
}

static const char *take_value_at(const Site *site, const char *value) {
    if (is_false_friend(site, value)) return value;
    if (site->link == LINK_BLOCK) return take_block(site, value);
    if (site->link == LINK_TAG) return take_element(site, value);
    if (!tm_is_among(byte_at(site, value), "\"'`")) return take_bare(site, value);
    gboolean is_list = site->link == LINK_QUOTED && tm_text_find(site->link_text, "[");
    return is_list ? take_list(site, value) : take_quoted(site, value);
}

/* A value is read to its end only once its start has proved a secret. Else a line full of names
 * would be read again from each of them. */
static const char *take_value_of_any_length(Site site, const char *value) {
    const char *limit = site.limit;
    if (!site.meaning.is_cookie ||
        (site.link != LINK_ASSIGN && !tm_is_among(byte_at(&site, value), "\"'")))
        site.limit = value + MIN(limit - value, FIRST_LOOK_BYTES);
    const char *end = take_value_at(&site, value);
    if (end == value || site.limit == limit) return end;
    site.limit = limit;
    return take_value_at(&site, value);
}

/* A glance at what follows a name, which settles most of those in source code. */
static gboolean may_have_link(const Site *site, const char *at) {
    TmText rest = tm_text_of(at, MIN(site->limit - at, PAIR_REACH_BYTES));
    switch (byte_at(site, at)) {
    case '\r':
    case '\n': return tm_text_find(rest, "alue") != NULL;
    case '.': return tm_text_starts(rest, ".equals");
    case '[': return tm_text_find(rest, "] =") || tm_text_find(rest, "]=");
    case '(':
    case '{':
    case ',':
        for (int i = 1; i <= 3; i++) /* a quote, perhaps after a prefix, or "Value=" */
            if (tm_is_among(byte_at(site, at + i), "\"'`\nvVP")) return TRUE;
        return FALSE;
    default: return tm_is_among(byte_at(site, at), " \t\"'`]=:><*?");
    }
}

static gboolean find_link(Site *site) {
    TmSecretSearch *search = site->search;
    TmMatch match;
    if (!tm_secret_match(search, search->rules->syntax[TM_SYNTAX_LINK], search->view.text,
                         site->name.data + site->name.length - site->first, &match))
        return FALSE;
    for (site->link = LINK_PAIR; !match.group[site->link].data;) site->link++;
    site->link_text = match.group[0];
    return TRUE;
}

/* A glance at what follows a name: a separator of cells, or the end of a line that has one. */
static gboolean may_head_column(const Site *site, const char *at) {
    at += byte_at(site, at) == '"';
    char next = byte_at(site, at + 1);
    switch (byte_at(site, at)) {
    case ',':
    case ';': return next > ' ';
    case ' ': return tm_is_among(next, " |\xE2\r\n");
    case '<': return next == '/';
    default: return tm_is_among(byte_at(site, at), "\t|\r\n");
    }
}

static void find_column(const Site *site) {
    TmSecretSearch *search = site->search;
    if (search->base + (site->name.data - site->first) >= search->tables_looked)
        search->tables_looked = search->base + tm_secret_find_column(search, site->name);
}

static gboolean ends_list_item(const Site *site, const char *at) {
    return tm_is_among(byte_at(site, at), "\"'") && tm_is_among(byte_at(site, at + 1), ",])\r\n");
}

static gboolean opens_block(const Site *site, const char *end) {
    return byte_at(site, end) == ':' && tm_is_among(byte_at(site, end + 1), "\r\n") &&
           fills_line(site, tm_text_of(end, 1));
}

/* A common hit, and never a name: Python's `pass`, alone on its line. */
static gboolean is_statement(const Site *site, const char *end) {
    return end - site->first >= 6 && !memcmp(end - 6, "  pass", 6) && byte_at(site, end) == '\n';
}

gsize tm_secret_find_named(TmSecretSearch *search, gsize hit) {
    TmText text = search->view.text;
    Site site = {search, text.data, text.data + text.length, .link = LINK_PAIR};
    const char *start = text.data + hit - 1, *end = start;
    while (tm_is_word_byte(byte_at(&site, end))) end++;
    gsize looked = MAX((gsize)(end - text.data), hit);
    if (end - start > MAX_NAME_BYTES || is_statement(&site, end)) return looked;
    gboolean may_head = may_head_column(&site, end), may_link = may_have_link(&site, end);
    if (!may_head && !may_link) return looked;
    while (end - start < MAX_NAME_BYTES &&
           (tm_is_word_byte(byte_before(&site, start)) || byte_before(&site, start) == '.'))
        start--;
    if (*start == '-' && start[1] != '-' && byte_before(&site, start) == '\n') start++; /* a diff */
    site.name = tm_text_of(start, end - start);
    site.meaning = recall_meaning(&site);
    if (may_head && site.meaning.sign >= TM_SIGN_TOKEN) find_column(&site);
    if (site.meaning.sign >= TM_SIGN_TOKEN && ends_list_item(&site, end))
        tm_secret_find_under_first_row(search, end);
    if (site.meaning.sign && opens_block(&site, end)) tm_secret_find_nested(search, site.name);
    if (!may_link || site.meaning.sign == TM_SIGN_NONE) return looked;
    if (site.meaning.sign == TM_SIGN_FAINT && !is_long_word_near(&site, end)) return looked;
    if (!find_link(&site)) return looked;
    const char *value = site.link_text.data + site.link_text.length;
    if (site.meaning.sign == TM_SIGN_PASSWORD && is_shell_argument(&site, value))
        site.meaning.sign = TM_SIGN_TYPED;
    end = take_value_of_any_length(site, value);
    return end > value ? (gsize)(end - text.data) : looked;
}
