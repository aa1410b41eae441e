/* What `sql` has to offer: the views and functions, and the named queries.
 *
 * A named query is a file NAME.sql whose first comment line is its question. A further line
 * `-- :name` declares a parameter, and `-- :name = value` one with a default. */
#pragma once
#include "base/config.h"
#include "report/result.h"

typedef struct {
    const char *name, *question, *sql;
    const TmJson *parameters; /* each with its default, or null */
} TmNamedQuery;

/* The built-in queries and those in the settings' `queries` folder, which win, as TmNamedQuery
 * sorted by name. What they point to is kept in `arena`. */
GArray *tm_named_queries(const TmConfig *settings, TmArena *arena, GError **error);
const TmNamedQuery *tm_named_query_find(const GArray *queries, const char *name, GError **error);
void tm_named_queries_table(TmResult *result, const GArray *queries);

/* Reads NULL-terminated `name=value` pairs. A value is a number if it is written as one would be
 * printed, so 007 and 1.10 stay text. `query`, which may be NULL, gives the defaults. */
const TmJson *tm_query_parameters(const TmNamedQuery *query, const char *const *pairs,
                                  TmArena *arena, GError **error);

/* Explains one view, or if `view` is NULL all of them and the functions. */
gboolean tm_schema_tables(TmResult *result, const char *view, GError **error);
/* Adds the names of views, columns and functions to `words`; they are kept in `arena`. */
void tm_schema_words(GPtrArray *words, TmArena *arena);
