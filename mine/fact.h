/* What mining needs to know of one event, without its text.
 *
 * Workers work facts out while the text is at hand, so that the one writer has only to add them up.
 * A fact depends on its stored event and the rules alone, never on other events: that is why order
 * and splitting do not matter, and why `reindex` gives what a fresh ingest would. */
#pragma once
#include "base/event.h"
#include "base/pattern.h"
#include "mine/rules.h"

typedef enum {
    TM_SIGN_BAD_STATUS = 1 << 0, /* a result with an exit code other than 0 */
    TM_SIGN_FLAGGED = 1 << 1,    /* a result that the source calls an error */
    TM_SIGN_ERROR_TEXT = 1 << 2, /* a result whose text reads as an error */
    TM_SIGN_READS = 1 << 3,      /* a request that only shows files */
} TmSign;

typedef struct {
    gint64 id; /* of the event's row */
    gint64 sequence, timestamp_ms;
    guint64 call;             /* a hash of its call_id, or 0 */
    guint64 content;          /* a hash of what was asked, said or answered, or 0 */
    const TmPattern *pattern; /* its fingerprint, if it shows a failure */
    const TmJson *payload;    /* only of the rare types that a summary reads */
    guint32 signs;            /* of TmSign */
    TmEventType type;
} TmFact;

/* Whether the event, taken alone, may be a failure. Its main text is then kept at more length. */
gboolean tm_event_shows_failure(const TmRules *rules, const TmEvent *event);

/* `event` is as it is stored. What the fact points to is kept in `arena`. */
void tm_fact_of(const TmRules *rules, const TmEvent *event, gboolean shows_failure, TmArena *arena,
                TmFact *fact);

/* Copies what the fact points to into another arena. */
void tm_fact_keep(TmFact *fact, TmArena *arena);
