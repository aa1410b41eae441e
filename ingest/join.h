/* Joins verdicts that came apart from their trajectories to the runs that they judge.
 *
 * A report goes to the batch that --verdicts-for names; else to the one batch that bears its run
 * name; else, by its cases alone, to the one batch that waits for it, if no other report wants that
 * batch too. Anything else would be a guess, so the verdicts stand as runs of their own. A join by
 * cases alone is undone when a name later says better, so the order of arrival does not matter. */
#pragma once
#include "mine/rules.h"
#include "store/store.h"

typedef struct {
    void (*warn)(const char *format, ...) G_GNUC_PRINTF(1, 2);
    void (*progress)(const char *words, gint64 done, gint64 total);
    const char *verdicts_for; /* as given just now, or NULL */
} TmJoinOptions;

typedef struct {
    gint64 joined;   /* just now */
    gint64 standing; /* verdicts of reports that have no trajectory in the store */
    gint64 unplaced; /* reports that --verdicts-for could not place */
} TmJoined;

/* Also derives every stale run. Call it outside a transaction. */
gboolean tm_join_verdicts(TmStore *store, const TmRules *rules, const TmJoinOptions *options,
                          TmJoined *joined, GError **error);
