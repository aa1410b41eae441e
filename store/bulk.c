#include "store/bulk.h"

#include "store/internal.h"

#include <stdlib.h>

#define POINTER_TYPE "TmBulk"
enum { ROWS_COLUMN = 8 };

struct TmBulk {
    TmStore *store;
    const char *name;
    guint columns;
    GArray *cells;
    guint kept; /* cells up to here own their texts */
};

typedef struct {
    sqlite3_vtab_cursor base;
    const TmCell *row, *end;
    guint columns;
} Cursor;

static int connect_table(sqlite3 *db, G_GNUC_UNUSED void *context, G_GNUC_UNUSED int argc,
                         G_GNUC_UNUSED const char *const *argv, sqlite3_vtab **table,
                         G_GNUC_UNUSED char **error) {
    *table = g_new0(sqlite3_vtab, 1);
    return sqlite3_declare_vtab(db, "CREATE TABLE x(c0, c1, c2, c3, c4, c5, c6, c7, rows HIDDEN)");
}

static int disconnect_table(sqlite3_vtab *table) {
    g_free(table);
    return SQLITE_OK;
}

static int plan(G_GNUC_UNUSED sqlite3_vtab *table, sqlite3_index_info *info) {
    for (int i = 0; i < info->nConstraint; i++)
        if (info->aConstraint[i].iColumn == ROWS_COLUMN && info->aConstraint[i].usable) {
            info->aConstraintUsage[i].argvIndex = 1;
            info->aConstraintUsage[i].omit = TRUE;
            return SQLITE_OK;
        }
    return SQLITE_CONSTRAINT;
}

static int open_cursor(G_GNUC_UNUSED sqlite3_vtab *table, sqlite3_vtab_cursor **cursor) {
    *cursor = g_malloc0(sizeof(Cursor));
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *cursor) {
    g_free(cursor);
    return SQLITE_OK;
}

static int start(sqlite3_vtab_cursor *base, G_GNUC_UNUSED int index, G_GNUC_UNUSED const char *name,
                 G_GNUC_UNUSED int argc, sqlite3_value **argv) {
    Cursor *cursor = (Cursor *)base;
    const TmBulk *bulk = sqlite3_value_pointer(argv[0], POINTER_TYPE);
    if (!bulk) return SQLITE_MISUSE;
    cursor->row = &g_array_index(bulk->cells, TmCell, 0);
    cursor->end = cursor->row + bulk->cells->len;
    cursor->columns = bulk->columns;
    return SQLITE_OK;
}

static int next_row(sqlite3_vtab_cursor *base) {
    enum { ROWS_AHEAD = 4, CACHE_LINE_BYTES = 64, MOST_BYTES = 4096 };
    Cursor *cursor = (Cursor *)base;
    cursor->row += cursor->columns;
    /* Texts were written by another core, and waiting for each would be a tenth of the writer's
     * time. */
    gsize ahead = (gsize)ROWS_AHEAD * cursor->columns;
    for (gsize i = ahead; i < ahead + cursor->columns && i < (gsize)(cursor->end - cursor->row);
         i++) {
        const TmCell *cell = &cursor->row[i];
        for (gint64 at = 0; cell->text && at < MIN(cell->number, MOST_BYTES);
             at += CACHE_LINE_BYTES)
            __builtin_prefetch(cell->text + at);
    }
    return SQLITE_OK;
}

static int at_end(sqlite3_vtab_cursor *base) {
    return ((Cursor *)base)->row == ((Cursor *)base)->end;
}

static int read_cell(sqlite3_vtab_cursor *base, sqlite3_context *context, int column) {
    const TmCell *cell = ((Cursor *)base)->row + column;
    if (cell->text)
        sqlite3_result_text(context, cell->text, (int)cell->number, SQLITE_STATIC);
    else if (cell->number != TM_UNKNOWN)
        sqlite3_result_int64(context, cell->number);
    return SQLITE_OK;
}

void tm_bulk_register(sqlite3 *db) {
    static const sqlite3_module module = {.xConnect = connect_table,
                                          .xDisconnect = disconnect_table,
                                          .xBestIndex = plan,
                                          .xOpen = open_cursor,
                                          .xClose = close_cursor,
                                          .xFilter = start,
                                          .xNext = next_row,
                                          .xEof = at_end,
                                          .xColumn = read_cell};
    sqlite3_create_module(db, "staged", &module, NULL);
}

TmBulk *tm_bulk_new(TmStore *store, const char *name, guint columns) {
    TmBulk *bulk = g_new(TmBulk, 1);
    *bulk = (TmBulk){store, name, columns, g_array_new(FALSE, FALSE, sizeof(TmCell)), 0};
    return bulk;
}

void tm_bulk_free(TmBulk *bulk) {
    if (!bulk) return;
    g_array_unref(bulk->cells);
    g_free(bulk);
}

void tm_bulk_add(TmBulk *bulk, const TmCell *cells) {
    g_array_append_vals(bulk->cells, cells, bulk->columns);
}

void tm_bulk_keep(TmBulk *bulk, TmArena *arena) {
    for (; bulk->kept < bulk->cells->len; bulk->kept++) {
        TmCell *cell = &g_array_index(bulk->cells, TmCell, bulk->kept);
        if (cell->text) cell->text = tm_arena_copy(arena, cell->text, cell->number);
    }
}

gboolean tm_bulk_flush(TmBulk *bulk, GError **error) {
    if (!bulk->cells->len) return TRUE;
    g_autoptr(TmQuery) query = tm_query(bulk->store, bulk->name);
    sqlite3_bind_pointer(query->statement, 1, bulk, POINTER_TYPE, NULL);
    gboolean written = tm_query_finish(query, error);
    g_array_set_size(bulk->cells, 0);
    bulk->kept = 0;
    return written;
}

static int by_first_cell(const void *left, const void *right) {
    const TmCell *a = left, *b = right;
    return (a->number > b->number) - (a->number < b->number);
}

void tm_bulk_sort(TmBulk *bulk) {
    const TmCell *cells = (TmCell *)(void *)bulk->cells->data;
    guint at = bulk->columns;
    while (at < bulk->cells->len && cells[at - bulk->columns].number <= cells[at].number)
        at += bulk->columns;
    if (at < bulk->cells->len)
        qsort(bulk->cells->data, bulk->cells->len / bulk->columns, bulk->columns * sizeof *cells,
              by_first_cell);
}

void tm_bulk_imply_ids(TmBulk *bulk, gint64 last) {
    for (guint at = 0; at < bulk->cells->len; at += bulk->columns) {
        gint64 *id = &g_array_index(bulk->cells, TmCell, at).number;
        if (*id == last + 1) *id = TM_UNKNOWN, last++;
        last = MAX(last, *id);
    }
}
