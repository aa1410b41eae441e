/* Examples of a pattern, quoted from the stored events. */
#pragma once
#include "mine/catalog.h"

/* Each text is one short line, or NULL where the event has none. */
typedef struct {
    const TmRun *run;
    const char *run_id;
    gint64 sequence;
    const char *call; /* the tool call that it is, or answers */
    const char *tool;
    gboolean is_command; /* that call is a command line */
    const char *check;   /* the check or the judge that spoke */
    const char *quote;   /* the line that shows the pattern; never NULL */
} TmExample;

/* At most `most` of TmExample, whose texts are kept in `arena`: runs that did not pass first, the
 * newest first, and from different cases and members as far as that goes. */
GArray *tm_examples(TmStore *store, const TmRunSet *set, const TmMined *mined, guint most,
                    TmArena *arena, GError **error);

/* `text` on one line of at most `characters`, with an ellipsis where it was cut. */
const char *tm_one_line(TmArena *arena, TmText text, gsize characters);
