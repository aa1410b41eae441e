/* SQL that a user typed. It can read the store and do nothing else. */
#pragma once
#include "store/select.h"

/* Readies a store that was opened with TM_STORE_READ: narrows its views to the selection, and from
 * then on refuses whatever does more than read. With `live`, each statement sees the latest runs,
 * and between statements the store holds no writer's checkpoint up. */
gboolean tm_adhoc_begin(TmStore *store, const TmSelection *selection, gboolean live,
                        GError **error);

/* Prepares the first statement of `*sql`, and moves `*sql` past it. `*query` is NULL if only space
 * and comments were left. Each of the statement's parameters must be a member of `parameters`. */
gboolean tm_adhoc_prepare(TmStore *store, const char **sql, const TmJson *parameters,
                          TmQuery **query, GError **error);

int tm_adhoc_column_count(TmQuery *query);
const char *tm_adhoc_column_name(TmQuery *query, int column);
/* A column of the current row, kept in `arena`, or NULL. A blob reads as hexadecimal digits. */
const TmJson *tm_adhoc_value(TmQuery *query, int column, TmArena *arena);

/* Whether `sql` ends in a semicolon that closes a statement. */
gboolean tm_adhoc_is_complete(const char *sql);

/* Ends the running statement with an error. A signal handler may call it. */
void tm_adhoc_interrupt(TmStore *store);
