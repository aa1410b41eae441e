#include "mine/run_rows.h"

/* Runs this close are read by one query: passing over a few rows is cheaper than a new search. */
enum { MOST_RUNS_SKIPPED = 16 };

gboolean tm_read_run_rows(TmStore *store, const char *name, const TmRunSet *set, TmRowReader read,
                          void *data, GError **error) {
    g_autoptr(TmQuery) query = tm_query(store, name);
    for (guint first = 0, end = 1; first < set->runs->len; first = end++) {
        for (; end < set->runs->len; end++) {
            gint64 step = tm_run_at(set, end)->key - tm_run_at(set, end - 1)->key;
            if (step < 1 || step > MOST_RUNS_SKIPPED) break;
        }
        tm_bind_integer(query, ":first", tm_run_at(set, first)->key);
        tm_bind_integer(query, ":last", tm_run_at(set, end - 1)->key);
        for (guint run = first; tm_query_next(query);) {
            gint64 key = tm_column_integer(query, 0);
            while (tm_run_at(set, run)->key < key) run++;
            if (tm_run_at(set, run)->key == key) read(query, run, data);
        }
        if (!tm_query_finish(query, error)) return FALSE;
    }
    return TRUE;
}
