#include "report/rows.h"

#include "store/adhoc.h"

enum {
    PAGE_ROWS = 1000,
    PAGE_BYTES = 4 << 20,
    FEW_ROWS = 5, /* whoever asks for so few wants to read them whole */
};

/* A column of numbers is set to the right, and an id stays whole, so that it can be typed back. */
static void choose_styles(TmTable *table, gboolean whole) {
    for (guint i = 0; i < table->columns->len; i++) {
        TmColumn *column = &g_array_index(table->columns, TmColumn, i);
        column->style = TM_STYLE_PLAIN_NUMBER;
        for (guint row = 0; row < table->rows->len; row++)
            if (tm_json_is(tm_table_cell(table, row, i), TM_JSON_STRING))
                column->style = TM_STYLE_TEXT;
        if (g_str_equal(column->name, "pattern_id")) column->flags |= TM_NEVER_CUT;
        if (whole || g_str_has_suffix(column->name, "_id")) column->flags |= TM_WRAPPED;
    }
}

/* Returns whether the page is full, so that more rows may follow. */
static gboolean fill_page(TmTable *table, TmQuery *query) {
    int columns = tm_adhoc_column_count(query);
    for (int i = 0; i < columns; i++) {
        g_autofree char *name = g_utf8_make_valid(tm_adhoc_column_name(query, i), -1);
        tm_table_add_column(table, (TmColumn){.name = name});
    }
    while (tm_query_next(query)) {
        const TmJson **cells = tm_arena_new0(table->arena, const TmJson *, columns);
        for (int i = 0; i < columns; i++) cells[i] = tm_adhoc_value(query, i, table->arena);
        g_ptr_array_add(table->rows, cells);
        if (table->rows->len == PAGE_ROWS || tm_arena_used(table->arena) > PAGE_BYTES) return TRUE;
    }
    return FALSE;
}

static void render_page(GString *out, const TmResult *page, gboolean first, gboolean last,
                        const TmOutput *output) {
    TmTable *table = tm_result_table(page, "rows");
    gboolean nothing = first && !table->rows->len;
    choose_styles(table, first && table->rows->len <= FEW_ROWS);
    switch (output->format) {
    case TM_OUTPUT_JSON:
        if (first) g_string_append_c(out, '[');
        for (guint row = 0; row < table->rows->len; row++) {
            if (row || !first) g_string_append(out, ",\n");
            tm_render_json_row(out, table, row);
        }
        if (last) g_string_append(out, "]\n");
        return;
    case TM_OUTPUT_CSV: tm_render_csv_table(out, table, first); return;
    case TM_OUTPUT_MARKDOWN: tm_render_markdown_table(out, table, first); return;
    case TM_OUTPUT_TABLE:
        if (!first && table->rows->len) g_string_append_c(out, '\n');
        tm_render_text(out, page, &(TmOutput){.width = output->width, .colour = output->colour});
        if (nothing) g_string_append(out, "No rows.\n");
    }
}

static gboolean stream_statement(TmQuery *query, const TmOutput *output, TmWrite write,
                                 GError **error) {
    g_autoptr(GString) out = g_string_new(NULL);
    for (gboolean first = TRUE, more = TRUE; more; first = FALSE) {
        g_autoptr(TmResult) page = tm_result_new();
        more = fill_page(tm_result_add_table(page, "rows", NULL, NULL), query);
        if (!more && !tm_query_finish(query, error)) return FALSE;
        render_page(g_string_truncate(out, 0), page, first, !more, output);
        if (!write(tm_text_in(out), error)) return FALSE;
    }
    return TRUE;
}

gboolean tm_rows_stream(TmStore *store, const char *sql, const TmJson *parameters,
                        const TmOutput *output, TmWrite write, GError **error) {
    for (gboolean first = TRUE;; first = FALSE) {
        g_autoptr(TmQuery) query = NULL;
        if (!tm_adhoc_prepare(store, &sql, parameters, &query, error)) return FALSE;
        if (!query) return TRUE;
        gboolean apart = !first && output->format != TM_OUTPUT_JSON;
        if (apart && !write(tm_text("\n"), error)) return FALSE;
        if (!stream_statement(query, output, write, error)) return FALSE;
    }
}
