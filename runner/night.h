/* A night: the planned trials, some at once, with retries, caps and a clean stop. */
#pragma once
#include "runner/plan.h"
#include "runner/trial.h"

typedef struct {
    gint64 done, total; /* trials */
    gint64 outcomes[TM_OUTCOMES];
    TmSpending spent; /* by the batch, earlier processes included */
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
    const TmSuite *suite;
    const TmModels *models;
    GPtrArray *harnesses; /* of TmHarness; the night asks for their agents' versions */
    const TmPlanRequest *request;
    const TmPlan *plan;
    guint jobs;
    gboolean confined; /* FALSE for --sandbox none */
    TmKeep keep;
    gboolean keep_workspaces;
    double max_cost_usd; /* or 0 */
    gint64 max_time_ms;  /* or 0 */
    /* Called on the caller's thread, a few times a second. */
    void (*report)(const TmNightProgress *progress);
} TmNightOptions;

typedef struct {
    TmNightEnding ending;
    TmNightProgress progress;
} TmNightResult;

/* The folder in which workspaces are kept for this store. */
char *tm_night_kept_folder(const TmStore *store);

/* Fails if the night cannot start, or its runs cannot be stored. */
gboolean tm_night_run(const TmNightOptions *options, TmNightResult *result, GError **error);
