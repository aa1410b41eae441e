/* Another program's SQLite file. It is only read: nothing is written to it or made beside it. */
#pragma once
#include "store/store.h"

/* From a path, or from `bytes` if they are given. Queries are as for our own store. */
TmStore *tm_store_open_foreign(const char *path, TmText bytes, GError **error);
