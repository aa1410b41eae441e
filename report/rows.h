/* The rows of a user's SQL, rendered as they come, so that memory does not grow with the answer. */
#pragma once
#include "report/render.h"
#include "store/store.h"

/* Runs each statement of `sql` on a store that tm_adhoc_begin() has readied. In JSON a statement
 * gives one bare array. Text comes in pages, each with its own headings and widths. */
gboolean tm_rows_stream(TmStore *store, const char *sql, const TmJson *parameters,
                        const TmOutput *output, TmWrite write, GError **error);
