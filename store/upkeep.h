/* What changes many rows of a store at once. */
#pragma once
#include "store/store.h"

/* Makes `keys` (of gint64) the content of the temporary table `chosen`, for a script to work on. */
gboolean tm_store_choose(TmStore *store, const GArray *keys, GError **error);

/* Gives scripts the function `name`(text), until this is called with NULL. */
typedef const char *(*TmTextFilter)(const char *text, void *context);
void tm_store_set_filter(TmStore *store, const char *name, TmTextFilter filter, void *context);

/* Within a transaction: notes that the file holds bytes that must go. */
gboolean tm_store_want_compacting(TmStore *store, GError **error);
/* Outside one: if that was noted, writes the file anew and empties its log. */
gboolean tm_store_compact(TmStore *store, GError **error);

/* Outside a transaction: runs a script, as one, that sees `other` under that name. */
gboolean tm_store_script_with(TmStore *store, const TmStore *other, const char *name,
                              GError **error);
