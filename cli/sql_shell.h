/* The shell that `sql` opens at a terminal. */
#pragma once
#include "cli/command.h"

/* Reads statements until the input ends. A faulty or interrupted one does not end the shell. */
gboolean tm_sql_shell(TmCall *call, GError **error);

/* Runs the named query on the call's store, with NULL-terminated `name=value` pairs. */
gboolean tm_sql_run_named(TmCall *call, const char *name, const char *const *pairs, GError **error);
gboolean tm_sql_list(const TmCall *call, TmResult *result, GError **error);
