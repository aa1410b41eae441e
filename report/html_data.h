/* The data of the page; report/page/data.js describes its shape. For the html files alone. */
#pragma once
#include "report/html.h"

typedef struct {
    const TmMorning *morning;
    TmArena *arena;
    TmJson *root;
    GArray *wanted;  /* of guint: the runs whose timelines matter most, in that order */
    gint64 *partner; /* for each run, a passing trial of its case, or TM_UNKNOWN */
} TmPage;

/* Each adds members to `root`. Runs are named by their places in the morning's set. */
void tm_page_add_result(const TmPage *page, const char *name, const TmResult *result);
gboolean tm_page_add_runs(TmPage *page, GError **error);
gboolean tm_page_add_patterns(TmPage *page, const TmRunSet *history, GError **error);

/* Appends a JSON object of timelines by run, of about `most_bytes` at most. */
gboolean tm_page_write_timelines(const TmPage *page, GString *out, gsize most_bytes, guint *kept,
                                 GError **error);
/* Appends JSON that can stand in a script element. */
void tm_page_write_json(GString *out, const TmJson *node);
