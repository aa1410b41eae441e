#include "runner/markdown.h"

#include "base/regex.h"

enum { LABEL_LEVEL = 7, MAX_KIND_WORDS = 2, MAX_LABEL_WORDS = 4, MAX_LINE_LABEL_WORDS = 10 };

typedef enum { HASHES, UNDERLINE, BOLD, LABEL, TAG, BARE, ITEM, TABLE_RULE, SHAPES } Shape;

static gboolean has_shape(TmText line, Shape shape, TmMatch *match) {
    static const char *const patterns[SHAPES] = {
        [HASHES] = "^ {0,3}(#{1,6})(?:[ \\t]+|(?=[A-Z][a-z]))(.*)$",
        [UNDERLINE] = "^ {0,3}(={3,}|-{3,})[ \\t]*$",
        [BOLD] = "^(?:\\*\\*|__)([^*_]+?)[:.]?(?:\\*\\*|__):?[ \\t]*(\\(.*\\):?)?[ \\t]*$",
        [LABEL] =
            "^(?:[-*+] +)?[*_]{0,2}([A-Za-z][^:*_`]{1,80})[*_]{0,2}:[*_]{0,2}(?:[ \\t]+(.*))?$",
        [TAG] = "^(?:[-*+]|\\d+[.)]) +[*_]{0,2}[\\[(]([A-Za-z -]{3,30})[\\])][*_]{0,2} +(.*)$",
        [BARE] = "^(?:([A-Z]+(?:[ -][A-Z]+){0,3})|[A-Z][a-z]+(?:[ -][A-Za-z]+)?)(?: \\(.*\\))? *$",
        [ITEM] =
            "^([ \\t]*)(?:[-*+]|•|\\(?(?:\\d{1,3}|[a-z])[.)]|[A-Z]{1,2}\\d{1,2}[.):])[ \\t]+(?:\\[[ xX]\\] +)?(.*)$",
        [TABLE_RULE] = "^[ :|-]*\\|[ :|-]*$"};
    static TmRegex *compiled[SHAPES];
    if (g_once_init_enter(&compiled[shape]))
        g_once_init_leave(&compiled[shape], tm_regex_builtin(patterns[shape]));
    return tm_regex_search(compiled[shape], line, 0, match) == TM_REGEX_MATCH;
}

/* Whether `line` is a fence or lies between two. */
static gboolean is_code(TmText line, gboolean *fenced) {
    line = tm_text_trim(line);
    gboolean fence = tm_text_starts(line, "```") || tm_text_starts(line, "~~~");
    *fenced ^= fence;
    return fence || *fenced;
}

static const char *trimmed(TmArena *arena, TmText text) {
    text = tm_text_trim(text);
    return tm_arena_copy(arena, text.data ? text.data : "", text.length);
}

typedef struct {
    TmArena *arena;
    TmLabelRule rule;
    GPtrArray *titles; /* of TmRegex */
    GArray *sections;
    GString *body;
    int kind_at[LABEL_LEVEL + 1]; /* of the open sections, by level */
    int level;                    /* of the last */
} Splitter;

typedef struct {
    int level;
    TmText title, rest;
} Heading;

static int kind_of(const Splitter *splitter, TmText title) {
    int kind = TM_SECTION_UNKNOWN;
    const char *earliest = NULL;
    for (guint i = 0; i < splitter->titles->len; i++) {
        TmMatch match;
        if (tm_regex_search(splitter->titles->pdata[i], title, 0, &match) == TM_REGEX_MATCH &&
            (!earliest || match.group[0].data < earliest))
            kind = (int)i, earliest = match.group[0].data;
    }
    return kind;
}

/* A remark in parentheses does not count. */
static guint count_words(TmText text) {
    guint words = 1;
    const char *remark = tm_text_find(text, " (");
    if (remark && text.data[text.length - 1] == ')') text.length = remark - text.data;
    for (gsize i = 0; i < text.length; i++) words += text.data[i] == ' ';
    return words;
}

/* Within a section that has a heading of a known kind, "Must ask: ..." is one of its items. */
static gboolean find_label(const Splitter *splitter, TmText line, Heading *heading) {
    TmMatch match;
    gboolean bold = has_shape(line, BOLD, &match);
    if (!bold && !has_shape(line, TAG, &match) && !has_shape(line, LABEL, &match)) return FALSE;
    *heading = (Heading){LABEL_LEVEL, match.group[1], bold ? tm_text(NULL) : match.group[2]};
    gboolean alone = !tm_text_trim(heading->rest).length;
    gboolean headed = splitter->kind_at[LABEL_LEVEL - 1] != TM_SECTION_UNKNOWN;
    gboolean is_item = has_shape(line, ITEM, NULL);
    guint most_words = is_item ? MAX_KIND_WORDS : alone ? MAX_LINE_LABEL_WORDS : MAX_LABEL_WORDS;
    if (count_words(heading->title) > most_words ||
        (headed && (is_item || (!alone && splitter->rule == TM_LABEL_IS_PROSE))))
        return FALSE;
    if (kind_of(splitter, heading->title) != TM_SECTION_UNKNOWN) return TRUE;
    /* Any label on a line of its own ends the list of the label before it. */
    return alone && !is_item && splitter->level == LABEL_LEVEL &&
           tm_markdown_has_list(splitter->body->str);
}

/* A title with no markup at all is in capitals, or short and above a list. */
static gboolean is_bare_title(const Splitter *splitter, TmText line, TmText rest) {
    TmMatch match;
    if (!has_shape(line, BARE, &match) || kind_of(splitter, line) == TM_SECTION_UNKNOWN)
        return FALSE;
    TmText below = tm_text_trim(rest), next;
    return match.group[1].length ||
           (tm_text_next_line(&below, &next) && has_shape(next, ITEM, NULL));
}

static gboolean find_heading(const Splitter *splitter, TmText line, TmText *rest,
                             Heading *heading) {
    TmMatch match;
    if (has_shape(line, HASHES, &match)) {
        *heading = (Heading){.level = (int)match.group[1].length, .title = match.group[2]};
        return TRUE;
    }
    TmText after = *rest, next;
    gboolean starts_block = !splitter->body->len || g_str_has_suffix(splitter->body->str, "\n\n");
    if (starts_block && tm_text_trim(line).length && !has_shape(line, ITEM, NULL) &&
        count_words(line) <= MAX_LINE_LABEL_WORDS && tm_text_next_line(&after, &next) &&
        has_shape(next, UNDERLINE, &match)) {
        *heading = (Heading){.level = *match.group[1].data == '=' ? 1 : 2, .title = line};
        *rest = after;
        return TRUE;
    }
    if (!is_bare_title(splitter, line, *rest)) return find_label(splitter, line, heading);
    *heading = (Heading){.level = LABEL_LEVEL, .title = line};
    return TRUE;
}

static void close_section(Splitter *splitter) {
    g_array_index(splitter->sections, TmMarkdownSection, splitter->sections->len - 1).body =
        trimmed(splitter->arena, tm_text_in(splitter->body));
    g_string_truncate(splitter->body, 0);
}

static void open_section(Splitter *splitter, TmText line, const Heading *heading,
                         gboolean names_document) {
    int own = kind_of(splitter, heading->title), above = splitter->kind_at[heading->level - 1];
    /* "### Notes the risk" under "## Hard criteria" is one of them, but "### Notes" is not. */
    gboolean inherits =
        above != TM_SECTION_UNKNOWN && heading->level < LABEL_LEVEL &&
        (own == TM_SECTION_UNKNOWN || own == above || count_words(heading->title) > MAX_KIND_WORDS);
    splitter->level = heading->level;
    if (heading->rest.length) line.length = heading->rest.data - line.data;
    TmMarkdownSection section = {.heading = trimmed(splitter->arena, line),
                                 .title = trimmed(splitter->arena, heading->title),
                                 .kind = inherits ? above : own,
                                 .inherits = inherits,
                                 .is_phrase = count_words(heading->title) > MAX_KIND_WORDS,
                                 .names_document = names_document};
    g_array_append_val(splitter->sections, section);
    for (int level = heading->level; level < LABEL_LEVEL; level++)
        splitter->kind_at[level] = names_document ? TM_SECTION_UNKNOWN : section.kind;
    if (heading->rest.length)
        g_string_append_printf(splitter->body, "%.*s\n", (int)heading->rest.length,
                               heading->rest.data);
}

/* If `line` opens an HTML comment, `rest` becomes what follows that. */
static gboolean skip_comment(TmText line, TmText *rest) {
    if (!tm_text_starts(tm_text_trim(line), "<!--")) return FALSE;
    const char *end = strstr(line.data, "-->");
    if (end) *rest = tm_text(end + strlen("-->"));
    return end != NULL;
}

GArray *tm_markdown_sections(TmArena *arena, const char *text, const char *const *titles,
                             TmLabelRule rule) {
    g_autoptr(GPtrArray) patterns = g_ptr_array_new_with_free_func((GDestroyNotify)tm_regex_free);
    for (; *titles; titles++)
        g_ptr_array_add(patterns,
                        tm_regex_builtin(tm_arena_printf(arena, "(?i)\\b(?:%s)\\b", *titles)));
    g_autoptr(GString) body = g_string_new(NULL);
    Splitter splitter = {
        arena, rule, patterns, g_array_new(FALSE, FALSE, sizeof(TmMarkdownSection)), body, {0}, 0};
    for (int level = 0; level <= LABEL_LEVEL; level++) splitter.kind_at[level] = TM_SECTION_UNKNOWN;
    g_array_append_vals(
        splitter.sections,
        &(TmMarkdownSection){.heading = "", .title = "", .kind = TM_SECTION_UNKNOWN}, 1);
    gboolean fenced = FALSE;
    for (TmText rest = tm_text(text), line; tm_text_next_line(&rest, &line);) {
        Heading heading;
        if (!fenced && skip_comment(line, &rest)) continue;
        if (is_code(line, &fenced) || !find_heading(&splitter, line, &rest, &heading)) {
            g_string_append_printf(body, "%.*s\n", (int)line.length, line.data);
            continue;
        }
        close_section(&splitter);
        open_section(&splitter, line, &heading,
                     heading.level == 1 && splitter.sections->len == 1 &&
                         !tm_text_find(rest, "\n# "));
    }
    close_section(&splitter);
    return splitter.sections;
}

gboolean tm_markdown_has_list(const char *text) {
    gboolean fenced = FALSE;
    for (TmText rest = tm_text(text), line; tm_text_next_line(&rest, &line);)
        if (!is_code(line, &fenced) &&
            (has_shape(line, ITEM, NULL) || has_shape(line, TABLE_RULE, NULL)))
            return TRUE;
    return FALSE;
}

typedef struct {
    TmArena *arena;
    GPtrArray *items;
    GString *open;
    gsize indent; /* of the outermost items */
    gboolean after_blank, in_table;
} Lister;

static void close_item(Lister *lister) {
    const char *item = trimmed(lister->arena, tm_text_in(lister->open));
    if (*item) g_ptr_array_add(lister->items, (char *)item);
    g_string_truncate(lister->open, 0);
}

static void go_on(Lister *lister, TmText line) {
    line = tm_text_trim(line);
    g_string_append_printf(lister->open, "%.*s\n", (int)line.length, line.data);
}

static void take_row(Lister *lister, TmText line) {
    g_autofree char *row = g_strndup(line.data, line.length);
    g_auto(GStrv) cells = g_strsplit(row, "|", -1);
    for (char **cell = cells; *cell; cell++)
        if (*g_strstrip(*cell))
            g_string_append_printf(lister->open, "%s%s", lister->open->len ? " | " : "", *cell);
    close_item(lister);
}

/* Prose around a list introduces it, and is no item. */
static void take_list_line(Lister *lister, TmText line) {
    TmMatch match;
    lister->in_table &= tm_text_find(line, "|") != NULL;
    if (has_shape(line, TABLE_RULE, NULL)) {
        close_item(lister);
        lister->in_table = TRUE;
    } else if (lister->in_table) {
        take_row(lister, line);
    } else if (has_shape(line, ITEM, &match) &&
               (!lister->open->len || match.group[1].length <= lister->indent + 1)) {
        close_item(lister);
        lister->indent = match.group[1].length;
        go_on(lister, match.group[2]);
    } else if (lister->after_blank && !g_ascii_isspace(*line.data)) {
        close_item(lister);
    } else if (lister->open->len) {
        go_on(lister, line);
    }
}

const char **tm_markdown_items(TmArena *arena, const char *text) {
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    g_autoptr(GString) open = g_string_new(NULL);
    Lister lister = {.arena = arena, .items = items, .open = open};
    gboolean is_list = tm_markdown_has_list(text), fenced = FALSE;
    for (TmText rest = tm_text(text), line; tm_text_next_line(&rest, &line);) {
        gboolean blank = !tm_text_trim(line).length || has_shape(line, UNDERLINE, NULL);
        if (is_code(line, &fenced)) {
            if (open->len) g_string_append_printf(open, "%.*s\n", (int)line.length, line.data);
        } else if (!blank && is_list) {
            take_list_line(&lister, line);
        } else if (!blank) {
            if (lister.after_blank) close_item(&lister);
            go_on(&lister, line);
        }
        lister.after_blank = blank;
    }
    close_item(&lister);
    const char **list = tm_arena_new0(arena, const char *, items->len + 1);
    for (guint i = 0; i < items->len; i++) list[i] = items->pdata[i];
    return list;
}
