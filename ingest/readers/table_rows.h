/* The rows of a result table in CSV, TSV, JSON or JSON Lines, each as an object. */
#pragma once
#include "ingest/readers/fields.h"

typedef struct {
    char separator;    /* 0 for JSON */
    gsize header_at;   /* bytes before the header, such as a title */
    const char *array; /* in JSON: the member that holds the rows, if they are not at the top */
    gboolean is_sample_cut; /* the first row goes on past the head */
} TmTableShape;

/* Whether the start of a file has a column for the case (or run_id) and one for the verdict (or
 * score). `sample` gets its first rows, kept in `arena`. */
gboolean tm_table_shape_of(const TmReadOptions *options, TmText head, TmArena *arena,
                           TmTableShape *shape, const TmJson **sample);

/* `row` is NULL where `fault` says what is wrong with it; both last for the call. An empty cell is
 * null, and spaces around one are dropped. */
typedef void (*TmRowVisitor)(const TmJson *row, const GError *fault, gint64 line, void *context);

void tm_table_each_row(TmInput *input, const TmTableShape *shape, TmRowVisitor visit,
                       void *context);
