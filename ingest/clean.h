/* The one way to the store: every string is redacted, and only then cut to its excerpt, so that no
 * secret is cut in half. A cleaner serves one thread. */
#pragma once
#include "base/event.h"
#include "ingest/redact.h"
#include "mine/rules.h"

typedef enum { TM_KEEP_EXCERPTS, TM_KEEP_FULL } TmKeep;

typedef struct TmCleaner TmCleaner;

/* Both sets of rules must outlive it. */
TmCleaner *tm_cleaner_new(const TmSecretRules *secrets, const TmRules *rules);
void tm_cleaner_free(TmCleaner *cleaner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmCleaner, tm_cleaner_free)

typedef struct {
    TmEvent event;
    guint32 digest; /* of the event when redacted but not yet cut; never 0 */
    guint32 redactions;
    gboolean shows_failure;
} TmCleanEvent;

/* What these return may point into their argument, and lasts until the next tm_clean_event(). */
void tm_clean_event(TmCleaner *cleaner, const TmEvent *event, TmKeep keep, TmCleanEvent *clean);
const TmJson *tm_clean_json(TmCleaner *cleaner, const TmJson *node);
const char *tm_clean_string(TmCleaner *cleaner, const char *string);
/* Ids that differ only in a secret stay different. */
const char *tm_clean_id(TmCleaner *cleaner, const char *id);

/* Ends the life of what the last three returned. */
void tm_cleaner_reset(TmCleaner *cleaner);
/* Comes between tasks, so that what a worker happened to read before changes nothing. */
void tm_cleaner_forget_calls(TmCleaner *cleaner);
/* How many secrets it has replaced so far. */
gint64 tm_cleaner_redactions(const TmCleaner *cleaner);

/* An event as its row holds it: a long main text is taken out of the payload. */
void tm_split_event(const TmEvent *event, GString *payload, TmText *text);
