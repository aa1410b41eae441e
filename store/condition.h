/* A selection as SQL. For the files of store/ alone. */
#pragma once
#include "store/select.h"

/* The query sql/NAME.sql, in which SELECTED stands for the selection as a condition on the view
 * keyed_attempts, and KEY for the value of `key` there (which may be NULL). */
TmQuery *tm_query_selected(TmStore *store, const char *name, const TmSelection *selection,
                           const char *key, GError **error);
