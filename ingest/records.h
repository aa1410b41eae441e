/* The JSON records of an input, one at a time, however they are laid out: one a line, printed over
 * many lines, or as the elements of an array. Memory follows the largest record, not the file. */
#pragma once
#include "base/json_parse.h"
#include "ingest/input.h"

typedef enum { TM_LAYOUT_UNKNOWN, TM_LAYOUT_LINES, TM_LAYOUT_VALUES, TM_LAYOUT_ARRAY } TmLayout;

/* Decided by the first bytes of a file. */
TmLayout tm_layout_of(TmText head);

/* Set `input` and `parser`, which are borrowed, and leave the rest zero. */
typedef struct {
    TmInput *input;
    TmJsonParser *parser;
    TmLayout layout;
    gint64 line;       /* where the last record, or the last fault, is */
    gboolean in_array; /* private, as are the rest */
    gboolean finished;
    guint depth;
    TmJson *around[4];
} TmRecords;

/* The next record, which lasts until the next call. At the end it is NULL with no error. After a
 * bad record, NULL with an error, the rest can still be read. The error is TM_ERROR_CUT_SHORT only
 * for a last line that is not whole, as in a file that is still being written. */
const TmJson *tm_records_next(TmRecords *records, GError **error);

/* All the rest as one value. */
const TmJson *tm_records_document(TmRecords *records, GError **error);

/* For a document that holds its runs in an array at `path`, such as "results.rows": makes the
 * elements the records. The result is the document without them, kept in `arena`: at once the
 * members before the array, and after tm_records_leave() also those behind it. If there is no such
 * array, there are no records. */
const TmJson *tm_records_enter(TmRecords *records, const char *path, TmArena *arena,
                               GError **error);
gboolean tm_records_leave(TmRecords *records, TmArena *arena, GError **error);
