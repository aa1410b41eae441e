#include "report/render.h"

static gboolean inside_word(const char *text, const char *at) {
    return at > text && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
}

static void append_escaped(GString *out, const char *raw) {
    g_autoptr(GString) line = g_string_new(NULL);
    tm_text_append_harmless(line, tm_text(raw), FALSE);
    const char *text = line->str;
    for (const char *at = text; *at; at++) {
        /* No tag starts as "p < 0.05" or "<0.001" do, and these should read well unrendered too. */
        gboolean compares = at[1] == ' ' || g_ascii_isdigit(at[1]);
        if ((*at == '<' && !compares) || *at == '>' || *at == '&') {
            g_string_append(out, *at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;");
            continue;
        }
        if (strchr("\\`*[]|~", *at) || (*at == '_' && !inside_word(text, at)) ||
            (at == text && *at == '#'))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
        /* In a pull request, a word joiner keeps "@name" from calling anybody. */
        if (*at == '@' && !inside_word(text, at)) g_string_append(out, "&#8288;");
    }
}

static void render_headings(GString *out, const TmTable *table, const gboolean *shown) {
    if (table->title) {
        g_string_append(out, "#### ");
        append_escaped(out, table->title);
        g_string_append(out, "\n\n");
    }
    g_autoptr(GString) rule = g_string_new(NULL);
    for (guint i = 0; i < table->columns->len; i++) {
        const TmColumn *column = &g_array_index(table->columns, TmColumn, i);
        if (!shown[i]) continue;
        g_string_append(out, "| ");
        append_escaped(out, column->heading);
        g_string_append_c(out, ' ');
        g_string_append(rule, column->style == TM_STYLE_TEXT ? "|---" : "|--:");
    }
    g_string_append_printf(out, "|\n%s|\n", rule->str);
}

static void render_row(GString *out, const TmTable *table, guint row, const gboolean *shown,
                       TmArena *scratch) {
    tm_arena_reset(scratch);
    for (guint i = 0; i < table->columns->len; i++) {
        if (!shown[i]) continue;
        g_string_append(out, "| ");
        append_escaped(out, tm_cell_for_people(scratch, table, row, i));
        g_string_append_c(out, ' ');
    }
    g_string_append(out, "|\n");
}

void tm_render_markdown_table(GString *out, const TmTable *table, gboolean with_headings) {
    g_autoptr(TmArena) scratch = tm_arena_new();
    g_autofree gboolean *shown = g_new0(gboolean, table->columns->len + 1);
    for (guint i = 0; i < table->columns->len; i++) shown[i] = tm_column_for_people(table, i);
    if (with_headings) render_headings(out, table, shown);
    for (const TmTable *page = NULL; tm_next_page(table, &page, out);)
        for (guint row = 0; row < page->rows->len; row++)
            render_row(out, page, row, shown, scratch);
}

/* The fence is longer than any run of backticks inside, so the text cannot close it. */
static void render_verbatim(GString *out, const char *text) {
    gsize longest = 2;
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
        longest = MAX(longest, strspn(at, "`"));
    g_autofree char *fence = g_strnfill(longest + 1, '`');
    g_string_append_printf(out, "%s\n%s%s%s\n", fence, text,
                           g_str_has_suffix(text, "\n") ? "" : "\n", fence);
}

void tm_render_markdown(GString *out, const TmResult *result, const TmOutput *output) {
    g_autoptr(GString) text = g_string_new(NULL);
    guint rendered = 0;
    for (guint i = 0; i < result->parts->len; i++) {
        const TmPart *part = &g_array_index(result->parts, TmPart, i);
        if (!tm_part_for_people(part, output)) continue;
        if (rendered++) g_string_append_c(out, '\n');
        tm_text_append_harmless(g_string_truncate(text, 0), tm_text(part->text),
                                part->kind == TM_PART_VERBATIM);
        if (part->table) {
            tm_render_markdown_table(out, part->table, TRUE);
        } else if (part->kind == TM_PART_VERBATIM) {
            render_verbatim(out, text->str);
        } else {
            const char *emphasis = part->kind == TM_PART_HEADLINE ? "**" : "";
            g_string_append(out, emphasis);
            append_escaped(out, text->str);
            g_string_append_printf(out, "%s\n", emphasis);
        }
    }
}
