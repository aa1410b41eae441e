/* The formats that scripts read, JSON and CSV, and what the other two have in common. */
#include "report/render.h"

#include "base/error.h"

static const TmColumn *column_at(const TmTable *table, guint column) {
    return &g_array_index(table->columns, TmColumn, column);
}

gboolean tm_part_for_people(const TmPart *part, const TmOutput *output) {
    const TmTable *table = part->table;
    if (output->only_table) return table && g_str_equal(table->name, output->only_table);
    return !table || (table->rows->len && !(table->flags & TM_FOR_SCRIPTS));
}

gboolean tm_column_for_people(const TmTable *table, guint column) {
    guint flags = column_at(table, column)->flags;
    if (flags & TM_FOR_SCRIPTS) return FALSE;
    for (guint row = 0; row < table->rows->len; row++)
        if (tm_table_cell(table, row, column)) return TRUE;
    return !(flags & TM_IF_GIVEN);
}

const char *tm_cell_for_people(TmArena *arena, const TmTable *table, guint row, guint column) {
    const TmJson *cell = tm_table_cell(table, row, column);
    TmStyle style = column_at(table, column)->style;
    if (!cell) return "-";
    if (cell->type == TM_JSON_BOOLEAN) return cell->as.boolean ? "yes" : "no";
    gboolean whole = cell->type == TM_JSON_INTEGER && style != TM_STYLE_PLAIN_NUMBER;
    if (style != TM_STYLE_TEXT && (whole || cell->type == TM_JSON_REAL))
        return tm_format(arena, style, tm_json_real(cell, NULL));
    g_autoptr(GString) line = g_string_new(NULL);
    tm_text_append_harmless(line, tm_text(tm_json_as_string(arena, cell, NULL)), FALSE);
    return tm_arena_strdup(arena, line->str);
}

static const TmTable *table_for_scripts(const TmResult *result, guint part,
                                        const TmOutput *output) {
    const TmTable *table = g_array_index(result->parts, TmPart, part).table;
    if (!table || table->flags & TM_FOR_PEOPLE) return NULL;
    return !output->only_table || g_str_equal(table->name, output->only_table) ? table : NULL;
}

void tm_render_json_row(GString *out, const TmTable *table, guint row) {
    const char *separator = "";
    g_string_append_c(out, '{');
    for (guint i = 0; i < table->columns->len; i++) {
        if (column_at(table, i)->flags & TM_FOR_PEOPLE) continue;
        g_string_append(out, separator);
        tm_json_write_text(out, tm_text(column_at(table, i)->name));
        g_string_append_c(out, ':');
        tm_json_write(out, tm_table_cell(table, row, i));
        separator = ",";
    }
    g_string_append_c(out, '}');
}

static void render_json_rows(GString *out, const TmTable *table) {
    const char *separator = "\n  ";
    for (const TmTable *page = NULL; tm_next_page(table, &page, out);)
        for (guint row = 0; row < page->rows->len; row++, separator = ",\n  ")
            tm_render_json_row(g_string_append(out, separator), page, row);
}

static void render_json(GString *out, const TmResult *result, const TmOutput *output) {
    g_autoptr(GString) notes = g_string_new(NULL);
    const char *separator = "";
    g_string_append_c(out, '{');
    for (guint i = 0; i < result->parts->len; i++) {
        const TmPart *part = &g_array_index(result->parts, TmPart, i);
        if (part->kind < TM_PART_VERBATIM && !output->only_table) {
            g_string_append(notes, notes->len ? ",\n  {\"text\":" : "\n  {\"text\":");
            tm_json_write_text(notes, tm_text(part->text));
            g_string_append_c(notes, '}');
        }
        const TmTable *table = table_for_scripts(result, i, output);
        if (!table) continue;
        g_string_append_printf(out, "%s\"%s\":[", separator, table->name);
        render_json_rows(out, table);
        g_string_append_c(out, ']');
        separator = ",\n ";
    }
    if (notes->len) g_string_append_printf(out, "%s\"notes\":[%s]", separator, notes->str);
    g_string_append(out, "}\n");
}

static void render_csv_cell(GString *out, const TmJson *cell) {
    if (!tm_json_get(cell, NULL)) return;
    if (cell->type < TM_JSON_STRING) {
        tm_json_write(out, cell);
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    if (cell->type == TM_JSON_STRING)
        tm_text_append_harmless(text, cell->as.string, TRUE);
    else
        tm_json_write(text, cell);
    /* A spreadsheet runs a cell that starts with one of these, unless an apostrophe goes first. */
    char first = text->str[strspn(text->str, " \t\n")];
    if ((first && strchr("=+-@", first)) || text->str[0] == '\t') g_string_prepend_c(text, '\'');
    gboolean quoted = strpbrk(text->str, "\",;\t\n") != NULL;
    if (quoted) g_string_append_c(out, '"');
    const char *at = text->str;
    for (const char *quote; (quote = strchr(at, '"')); at = quote + 1)
        g_string_append_c(g_string_append_len(out, at, quote + 1 - at), '"');
    g_string_append(out, at);
    if (quoted) g_string_append_c(out, '"');
}

void tm_render_csv_table(GString *out, const TmTable *table, gboolean with_headings) {
    for (guint line = !with_headings; line <= table->rows->len; line++) {
        const char *separator = "";
        for (guint i = 0; i < table->columns->len; i++) {
            if (column_at(table, i)->flags & TM_FOR_PEOPLE) continue;
            TmJson name = {.type = TM_JSON_STRING, .as.string = tm_text(column_at(table, i)->name)};
            g_string_append(out, separator);
            render_csv_cell(out, line ? tm_table_cell(table, line - 1, i) : &name);
            separator = ",";
        }
        g_string_append_c(out, '\n');
    }
}

static void render_csv(GString *out, const TmResult *result, const TmOutput *output) {
    const TmTable *table = NULL;
    for (guint i = 0; i < result->parts->len && !table; i++)
        table = table_for_scripts(result, i, output);
    gboolean first = TRUE;
    for (const TmTable *page = NULL; table && tm_next_page(table, &page, out); first = FALSE)
        tm_render_csv_table(out, page, first);
}

static gboolean fail_no_table(const TmResult *result, const char *wanted, GError **error) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < result->parts->len; i++) {
        const TmTable *table = table_for_scripts(result, i, &(TmOutput){0});
        if (table) g_string_append_printf(names, " %s", table->name);
    }
    return tm_fail(error, TM_ERROR_USAGE, "--table: there is no table '%s' here, only:%s", wanted,
                   names->str);
}

gboolean tm_render(GString *out, const TmResult *result, const TmOutput *output, GError **error) {
    if (output->only_table && !tm_result_table(result, output->only_table))
        return fail_no_table(result, output->only_table, error);
    switch (output->format) {
    case TM_OUTPUT_TABLE: tm_render_text(out, result, output); break;
    case TM_OUTPUT_JSON: render_json(out, result, output); break;
    case TM_OUTPUT_CSV: render_csv(out, result, output); break;
    case TM_OUTPUT_MARKDOWN: tm_render_markdown(out, result, output); break;
    }
    for (guint i = 0; i < result->parts->len; i++) {
        const TmTable *table = g_array_index(result->parts, TmPart, i).table;
        if (table && table->pager && table->pager->fault)
            return g_propagate_error(error, g_steal_pointer(&table->pager->fault)), FALSE;
    }
    return TRUE;
}
