/* What the cells of a result table mean, as people and spreadsheets write them. */
#pragma once
#include "ingest/readers/fields.h"

/* How one table writes its cells. Reading a row fills in what that row shows of it. */
typedef struct {
    const TmReadOptions *options;
    char separator;    /* 0 for JSON */
    char decimal_mark; /* 0 until it is known */
    TmDateOrder date_order;
    GString *scratch;
} TmTableStyle;

typedef struct {
    const TmJson *cells[TM_FIELDS];
    double numbers[TM_FIELDS]; /* NAN where a field is not given, or is no number */
    TmOutcome outcome;
    gint64 date_ms;
} TmResultRow;

/* Missing, empty, or a word for that such as n/a. */
gboolean tm_cell_is_blank(const TmJson *cell);

/* `row` borrows from `record`. The error is TM_ERROR_NOT_FOUND for a line that is no result, and so
 * no loss, and TM_ERROR_AMBIGUOUS for one that can be read once `style` knows more. */
gboolean tm_result_row_read(TmTableStyle *style, const TmJson *record, TmResultRow *row,
                            GError **error);
