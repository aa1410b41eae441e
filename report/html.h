/* The morning report as one page that needs nothing else. Its data is inert JSON, which its script
 * turns into text nodes, and its content security policy allows that script and one style alone. */
#pragma once
#include "report/morning.h"

/* The page lists every run, so that each figure can lead to its own. Past this it is unwieldy. */
enum { TM_HTML_MOST_RUNS = 40000 };

typedef struct {
    guint kept, left_out;
} TmTimelineCount;

/* `history` holds the runs of earlier batches too. Timelines are added, the most useful first,
 * while the page stays within `most_bytes`. */
gboolean tm_html_write(GString *out, const TmMorning *morning, const TmRunSet *history,
                       gsize most_bytes, TmTimelineCount *timelines, GError **error);
