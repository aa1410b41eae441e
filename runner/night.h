/* A night: the planned trials, some at once, with retries, caps and a clean stop. */
#pragma once
#include "runner/plan.h"
#include "runner/trial.h"

typedef struct {
    gint64 done, total; /* trials */
    gint64 outcomes[TM_OUTCOMES];
    double spent_usd;
    gint64 unpriced; /* attempts that were judged, and whose cost is unknown */
} TmNightProgress;

typedef enum {
    TM_NIGHT_COMPLETE,
    TM_NIGHT_OUT_OF_MONEY, /* trials that had begun were finished */
    TM_NIGHT_OUT_OF_TIME,  /* those were stopped, and are invalid */
    TM_NIGHT_INTERRUPTED,  /* likewise, by SIGINT, SIGTERM or SIGHUP */
} TmNightEnding;

typedef struct {
    TmStore *store;
    const TmConfig *settings;
    GPtrArray *harnesses; /* of TmHarness; the night asks for their agents' versions */
    const TmPlanRequest *request;
    const TmPlan *plan;
    guint jobs;
    gboolean keep_workspaces;
    double max_cost_usd; /* or 0 */
    gint64 max_time_ms;  /* or 0 */
    const char *const
        *more_secrets;        /* names of more variables whose values are redacted; or NULL */
    const TmJson *more_setup; /* what else can make two nights differ; or NULL */
    /* The cost of a run that reports only its tokens, or NAN. Any thread calls it. */
    double (*price)(const TmConfig *settings, const char *model, const TmRun *usage);
    /* Called on the caller's thread, a few times a second. */
    void (*report)(const TmNightProgress *progress);
} TmNightOptions;

typedef struct {
    TmNightEnding ending;
    TmNightProgress progress;
} TmNightResult;

/* The folder in which workspaces are kept for this store. */
char *tm_night_kept_folder(const TmStore *store);

/* Of `night`, the caller sets suite, isolation.confined, keep, review and models. */
gboolean tm_night_run(TmNight *night, const TmNightOptions *options, TmNightResult *result,
                      GError **error);
