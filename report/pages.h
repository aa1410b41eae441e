/* A query's rows as a table of a result, in memory that does not grow with their number. */
#pragma once
#include "report/render.h"
#include "store/store.h"

typedef struct {
    TmQuery *(*open)(const void *data, GError **error);
    void (*add_row)(TmTable *table, TmQuery *row, const void *data);
    const void *data; /* it must last until the result has been rendered */
    TmWrite write;    /* takes what has been rendered of the result so far */
    gboolean aligned; /* the widths of cells will be needed */
} TmRowSource;

/* Fills `table`, which has its columns. If the query will give many `rows`, the table gets a pager
 * in their place, which asks again. */
gboolean tm_table_fill(TmTable *table, gint64 rows, const TmRowSource *source, GError **error);
