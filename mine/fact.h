/* What mining needs to know of one event, without its text.
 *
 * Workers work facts out while the text is at hand, so that the one writer has only to add them up.
 * A fact depends on its stored event and the rules alone, never on other events: that is why order
 * and splitting do not matter, and why `reindex` gives what a fresh ingest would. */
#pragma once
#include "base/event.h"
#include "base/pattern.h"
#include "mine/action.h"
#include "mine/rules.h"

/* What a tool's result shows. mine/timeline.c weighs these against what was asked. */
typedef enum {
    TM_SIGN_STATUS_ONE = 1 << 0,   /* exit code 1, which for some programs is an answer */
    TM_SIGN_BAD_STATUS = 1 << 1,   /* any other exit code of failure */
    TM_SIGN_FLAGGED = 1 << 2,      /* the source calls it an error */
    TM_SIGN_ERROR_TEXT = 1 << 3,   /* its text reads as an error */
    TM_SIGN_ERROR_REPORT = 1 << 4, /* ... and is a program's own report, such as a traceback */
    TM_SIGN_COMPLAINT = 1 << 5,    /* ... and opens as the tool's or a known program's refusal */
    TM_SIGN_BRIEF = 1 << 6,        /* its text is too short to be much else than one message */
    TM_SIGN_SILENT = 1 << 7,       /* it has no text */
} TmSign;

typedef struct {
    gint64 id; /* of the event's row */
    gint64 sequence, timestamp_ms;
    guint64 call;             /* a hash of its call_id, or 0 */
    guint64 content;          /* a hash of what was asked, said, planned or answered, or 0 */
    const TmPattern *pattern; /* its fingerprint, if it shows a failure */
    const TmJson *payload;    /* only of the rare types that a summary reads; without long texts */
    const TmAction *action;   /* of a request; and the edits of a file_changed or a final diff */
    const char *words;        /* the start and end of what the main agent tells its user */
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
