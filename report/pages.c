#include "report/pages.h"

enum { PAGE_ROWS = 5000 };

typedef struct {
    TmPager pager;
    TmRowSource source;
    const TmTable *table;
    TmQuery *query; /* both only from the first page to the last */
    TmResult *page;
} Pages;

static void stop(Pages *pages) {
    g_clear_pointer(&pages->query, tm_query_release);
    g_clear_pointer(&pages->page, tm_result_free);
}

static const TmTable *read_page(Pages *pages) {
    GError **fault = &pages->pager.fault;
    if (!pages->query && !(pages->query = pages->source.open(pages->source.data, fault)))
        return NULL;
    tm_result_free(pages->page);
    pages->page = tm_result_new();
    TmTable *page = tm_result_add_table(pages->page, pages->table->name, NULL, NULL);
    g_array_append_vals(page->columns, pages->table->columns->data, pages->table->columns->len);
    while (page->rows->len < PAGE_ROWS && tm_query_next(pages->query))
        pages->source.add_row(page, pages->query, pages->source.data);
    if (page->rows->len) return page;
    tm_query_finish(pages->query, fault);
    stop(pages);
    return NULL;
}

static const TmTable *next_page(TmPager *pager, GString *out) {
    Pages *pages = (Pages *)pager;
    gboolean written = pages->source.write(tm_text_in(out), &pager->fault);
    g_string_truncate(out, 0);
    if (written) return read_page(pages);
    stop(pages);
    return NULL;
}

/* What the sample shows of a column. */
typedef struct {
    guint width;
    gboolean varies;
} Seen;

static gboolean same_cell(const TmJson *a, const TmJson *b) {
    return a && b ? tm_json_hash(a) == tm_json_hash(b) : a == b;
}

static void add_to_sample(TmTable *sample, const TmTable *page, gboolean aligned, Seen *seen) {
    g_autoptr(TmArena) scratch = tm_arena_new();
    for (guint row = 0; row < page->rows->len; row++) {
        gboolean telling = !sample->rows->len;
        tm_arena_reset(scratch);
        for (guint i = 0; i < page->columns->len; i++) {
            gboolean shown = !(g_array_index(page->columns, TmColumn, i).flags & TM_FOR_SCRIPTS);
            guint width = aligned && shown ? tm_cell_width(scratch, page, row, i) : 0;
            gboolean differs = !seen[i].varies && sample->rows->len &&
                               !same_cell(tm_table_cell(sample, 0, i), tm_table_cell(page, row, i));
            telling |= differs || width > seen[i].width;
            seen[i] = (Seen){MAX(seen[i].width, width), seen[i].varies || differs};
        }
        if (telling) tm_table_copy_row(sample, page, row);
    }
}

gboolean tm_table_fill(TmTable *table, gint64 rows, const TmRowSource *source, GError **error) {
    if (rows <= PAGE_ROWS) {
        g_autoptr(TmQuery) query = source->open(source->data, error);
        while (query && tm_query_next(query)) source->add_row(table, query, source->data);
        return query && tm_query_finish(query, error);
    }
    Pages *pages = tm_arena_alloc(table->arena, sizeof *pages);
    *pages = (Pages){.pager.next = next_page, .source = *source, .table = table};
    table->pager = &pages->pager;
    g_autofree Seen *seen = g_new0(Seen, table->columns->len);
    for (const TmTable *page; (page = read_page(pages));)
        add_to_sample(table, page, source->aligned, seen);
    if (!pages->pager.fault) return TRUE;
    g_propagate_error(error, g_steal_pointer(&pages->pager.fault));
    return FALSE;
}
