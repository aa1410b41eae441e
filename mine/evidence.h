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

/* The same for runs in parts: each part is offered, and only what could be chosen is kept. */
typedef struct TmShortlist TmShortlist;

TmShortlist *tm_shortlist_new(const TmMined *mined, guint most);
void tm_shortlist_free(TmShortlist *shortlist);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmShortlist, tm_shortlist_free)

/* What is kept of the part's runs is copied to `arena`, without their details. */
void tm_shortlist_offer(TmShortlist *shortlist, const TmRunSet *part, TmArena *arena);
GArray *tm_shortlist_examples(const TmShortlist *shortlist, TmStore *store, TmArena *arena,
                              GError **error);

/* `text` on one line of at most `characters`, with an ellipsis where it was cut. */
const char *tm_one_line(TmArena *arena, TmText text, gsize characters);
