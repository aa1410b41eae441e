/* Many rows in one statement. The statement reads them from `staged(:rows)`, whose columns are c0
 * to c7; one insert then keeps its place in the table from row to row. */
#pragma once
#include "store/store.h"

/* With `text`, `number` is its length. Without, it is an integer, or TM_UNKNOWN for NULL. */
typedef struct {
    const char *text;
    gint64 number;
} TmCell;

static inline TmCell tm_cell_integer(gint64 integer) {
    return (TmCell){NULL, integer};
}

static inline TmCell tm_cell_text(TmText text) {
    return (TmCell){text.data, text.data ? (gint64)text.length : TM_UNKNOWN};
}

typedef struct TmBulk TmBulk;

/* `name` is as for tm_query(), and is borrowed. */
TmBulk *tm_bulk_new(TmStore *store, const char *name, guint columns);
void tm_bulk_free(TmBulk *bulk);

/* `cells` has one for each column. Their texts are borrowed until the next flush. */
void tm_bulk_add(TmBulk *bulk, const TmCell *cells);
/* Copies the texts that are still borrowed into `arena`. */
void tm_bulk_keep(TmBulk *bulk, TmArena *arena);
gboolean tm_bulk_flush(TmBulk *bulk, GError **error);
/* Puts the rows in the order of their first column. */
void tm_bulk_sort(TmBulk *bulk);
/* After sorting, where the first column is the rowid and `last` the table's largest: leaves out
 * each id that SQLite would choose anyway. It then appends without a search, in two thirds of the
 * time. */
void tm_bulk_imply_ids(TmBulk *bulk, gint64 last);
