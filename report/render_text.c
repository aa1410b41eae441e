/* A result for a terminal. A table that is too wide first narrows its longest texts to a width that
 * still reads well, then drops its optional columns, and only then narrows further. If even that
 * is too wide, each row becomes a record with a line for each column. */
#include "report/render.h"

enum { GAP = 2, READABLE_WIDTH = 32, NARROWEST_WIDTH = 8 };

#define BOLD "\033[1m"
#define FAINT "\033[2m"
#define PLAIN "\033[0m"

typedef struct {
    const TmColumn *column;
    guint index;
    guint natural_width, width;
    const char *rest; /* what is still to be printed of the current cell */
} Layout;

static guint character_width(const char *at) {
    if ((guchar)*at < 0x80) return 1;
    gunichar c = g_utf8_get_char(at);
    return g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
}

static guint width_between(const char *text, const char *end) {
    guint width = 0;
    for (; text < end; text = g_utf8_next_char(text)) width += character_width(text);
    return width;
}

static guint width_of(const char *text) {
    return width_between(text, strchr(text, '\0'));
}

guint tm_cell_width(TmArena *arena, const TmTable *table, guint row, guint column) {
    return width_of(tm_cell_for_people(arena, table, row, column));
}

/* The end of the longest start of `text` that fits; never the start itself, so that callers end. */
static const char *fitting_end(const char *text, guint width) {
    const char *at = text;
    for (guint used = 0; *at && ((used += character_width(at)) <= width || at == text);)
        at = g_utf8_next_char(at);
    return at;
}

static const char *line_end(const char *text, guint width) {
    const char *end = fitting_end(text, width);
    if (!*end || *end == ' ') return end;
    const char *space = memrchr(text, ' ', end - text);
    return space && space > text ? space : end;
}

static void append_styled(GString *out, const char *style, TmText text, const TmOutput *output) {
    gboolean styled = style && output->colour;
    if (styled) g_string_append(out, style);
    g_string_append_len(out, text.data, (gssize)text.length);
    if (styled) g_string_append(out, PLAIN);
}

static void render_words(GString *out, const char *words, const char *style,
                         const TmOutput *output) {
    g_autoptr(GString) line = g_string_new(NULL);
    tm_text_append_harmless(line, tm_text(words), FALSE);
    for (const char *at = line->str; *at; at += strspn(at, " ")) {
        const char *end = line_end(at, output->width ? output->width : G_MAXINT);
        append_styled(out, style, tm_text_of(at, end - at), output);
        g_string_append_c(out, '\n');
        at = end;
    }
}

static guint total_width(const GArray *layouts) {
    guint total = 0;
    for (guint i = 0; i < layouts->len; i++)
        total += g_array_index(layouts, Layout, i).width + (i ? GAP : 0);
    return total;
}

/* Narrows the widest texts, but none below `floor`. Returns whether the table then fits. */
static gboolean narrow(GArray *layouts, guint width, guint floor) {
    for (guint i = 0; i < layouts->len; i++) {
        Layout *layout = &g_array_index(layouts, Layout, i);
        layout->width = MIN(layout->natural_width, MAX(width, floor));
    }
    while (total_width(layouts) > width) {
        Layout *widest = NULL;
        for (guint i = 0; i < layouts->len; i++) {
            Layout *layout = &g_array_index(layouts, Layout, i);
            if (layout->column->style == TM_STYLE_TEXT && !(layout->column->flags & TM_NEVER_CUT) &&
                layout->width > (widest ? widest->width : floor))
                widest = layout;
        }
        if (!widest) return FALSE;
        widest->width--;
    }
    return TRUE;
}

static gboolean fit(GArray *layouts, guint width) {
    for (guint i = layouts->len; i > 0 && !narrow(layouts, width, READABLE_WIDTH); i--)
        if (g_array_index(layouts, Layout, i - 1).column->flags & TM_IF_ROOM)
            g_array_remove_index(layouts, i - 1);
    return narrow(layouts, width, NARROWEST_WIDTH);
}

static const char *colour_of(const char *word) {
    static const char *const good[] = {"pass", "better", "confirmed", "gone", NULL};
    static const char *const bad[] = {"fail", "worse", "refuted", "strong", NULL};
    static const char *const open[] = {"invalid", "undecided", "weak", NULL};
    if (g_strv_contains(good, word)) return "\033[32m";
    if (g_strv_contains(bad, word)) return "\033[31m";
    return g_strv_contains(open, word) ? "\033[33m" : NULL;
}

static void append_spaces(GString *out, gint64 count) {
    while (count-- > 0) g_string_append_c(out, ' ');
}

static void render_cell(GString *out, Layout *layout, const char *style, const TmOutput *output) {
    const char *text = layout->rest, *end = fitting_end(text, layout->width);
    gboolean cut = *end && !(layout->column->flags & TM_WRAPPED);
    if (*end) end = cut ? fitting_end(text, layout->width - 1) : line_end(text, layout->width);
    layout->rest = cut ? "" : end + strspn(end, " ");
    gint64 padding = (gint64)layout->width - width_between(text, end) - cut;
    gboolean left = layout->column->style == TM_STYLE_TEXT;
    append_spaces(out, left ? 0 : padding);
    append_styled(out, style ? style : colour_of(text), tm_text_of(text, end - text), output);
    if (cut) g_string_append(out, "…");
    append_spaces(out, (left ? padding : 0) + GAP);
}

static void render_row(GString *out, GArray *layouts, const char *style, const TmOutput *output) {
    for (gboolean more = TRUE; more;) {
        more = FALSE;
        for (guint i = 0; i < layouts->len; i++) {
            Layout *layout = &g_array_index(layouts, Layout, i);
            render_cell(out, layout, style, output);
            more |= *layout->rest != '\0';
        }
        while (out->len && out->str[out->len - 1] == ' ') g_string_truncate(out, out->len - 1);
        g_string_append_c(out, '\n');
    }
}

static const char *heading_of(TmArena *arena, const TmColumn *column) {
    g_autoptr(GString) heading = g_string_new(NULL);
    tm_text_append_harmless(heading, tm_text(column->heading), FALSE);
    return tm_arena_strdup(arena, heading->str);
}

/* Each column at its natural width, with its heading ready to be printed. */
static GArray *lay_out(const TmTable *table, TmArena *arena) {
    GArray *layouts = g_array_new(FALSE, FALSE, sizeof(Layout));
    for (guint i = 0; i < table->columns->len; i++) {
        if (!tm_column_for_people(table, i)) continue;
        Layout layout = {.column = &g_array_index(table->columns, TmColumn, i), .index = i};
        layout.rest = heading_of(arena, layout.column);
        layout.width = width_of(layout.rest);
        for (guint row = 0; row < table->rows->len; row++) {
            guint width = tm_cell_width(arena, table, row, i);
            layout.width = MAX(layout.width, width);
        }
        layout.natural_width = layout.width;
        g_array_append_val(layouts, layout);
    }
    return layouts;
}

static void render_records(GString *out, const TmTable *table, const GArray *columns,
                           const TmOutput *output) {
    static const TmColumn wrapped = {.flags = TM_WRAPPED};
    g_autoptr(TmArena) arena = tm_arena_new();
    g_autoptr(GArray) pair = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Layout)), 2);
    Layout *name = &g_array_index(pair, Layout, 0), *value = name + 1;
    name->column = value->column = &wrapped;
    for (guint i = 0; i < columns->len; i++) {
        guint width = width_of(g_array_index(columns, Layout, i).rest);
        name->width = MAX(name->width, MIN(width, output->width / 3));
    }
    value->width = MAX(output->width, name->width + GAP + 1) - name->width - GAP;
    guint rendered = 0;
    for (const TmTable *page = NULL; tm_next_page(table, &page, out);)
        for (guint row = 0; row < page->rows->len; row++) {
            if (rendered++) g_string_append_c(out, '\n');
            tm_arena_reset(arena);
            for (guint i = 0; i < columns->len; i++) {
                const Layout *column = &g_array_index(columns, Layout, i);
                name->rest = column->rest;
                value->rest = tm_cell_for_people(arena, page, row, column->index);
                render_row(out, pair, NULL, output);
            }
        }
}

static void render_table(GString *out, const TmTable *table, const TmOutput *output) {
    g_autoptr(TmArena) arena = tm_arena_new();
    g_autoptr(GArray) layouts = lay_out(table, arena);
    if (table->title) render_words(out, table->title, BOLD, output);
    if (output->width && !fit(layouts, output->width)) {
        render_records(out, table, layouts, output);
        return;
    }
    render_row(out, layouts, FAINT, output);
    for (const TmTable *page = NULL; tm_next_page(table, &page, out);)
        for (guint row = 0; row < page->rows->len; row++) {
            tm_arena_reset(arena);
            for (guint i = 0; i < layouts->len; i++) {
                Layout *layout = &g_array_index(layouts, Layout, i);
                layout->rest = tm_cell_for_people(arena, page, row, layout->index);
            }
            render_row(out, layouts, NULL, output);
        }
}

void tm_render_text(GString *out, const TmResult *result, const TmOutput *output) {
    static const char *const styles[TM_PART_TABLE] = {
        [TM_PART_HEADLINE] = BOLD, [TM_PART_HINT] = FAINT};
    const TmPart *previous = NULL;
    for (guint i = 0; i < result->parts->len; i++) {
        const TmPart *part = &g_array_index(result->parts, TmPart, i);
        if (!tm_part_for_people(part, output)) continue;
        if (previous &&
            (part->kind == TM_PART_HEADLINE || MAX(previous->kind, part->kind) >= TM_PART_VERBATIM))
            g_string_append_c(out, '\n');
        previous = part;
        if (part->table) {
            render_table(out, part->table, output);
        } else if (part->kind == TM_PART_VERBATIM) {
            tm_text_append_harmless(out, tm_text(part->text), TRUE);
            if (!g_str_has_suffix(out->str, "\n")) g_string_append_c(out, '\n');
        } else {
            render_words(out, part->text, styles[part->kind], output);
        }
    }
}
