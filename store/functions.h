/* The statistics of the commands, as SQL functions. For the files of store/ alone.
 *
 * An argument that is NULL or no number gives NULL, and so does a result that is undefined. The
 * aggregates pass over NULL, and are NULL for no rows. */
#pragma once
#include <sqlite3.h>

void tm_functions_register(sqlite3 *db);
