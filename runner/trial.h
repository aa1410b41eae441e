/* One attempt at an item by a harness: a run. This is what a TmItemKind works with. */
#pragma once
#include "base/run.h"
#include "model/models.h"
#include "runner/agent.h"
#include "runner/changes.h"
#include "runner/guards.h"
#include "runner/spending.h"

/* What all trials of a night share. Only the recorder and the stock change. */
typedef struct {
    const TmSuite *suite;
    const char *batch;
    TmIsolation isolation;
    const TmStore *store; /* the recorder's; read it through tm_store_open_again() */
    TmRecorder *recorder;
    TmStock *stock;
    TmGuards *guards;
    const char *kept; /* the folder for the workspaces of failed runs, or NULL */
    TmKeep keep;
    TmJson *labels; /* more fields for every run_started; `setup` is joined with the trial's */
    const TmModels *models;
} TmNight;

struct TmTrial {
    const TmNight *night;
    const TmItem *item;
    const TmHarness *harness;
    gint64 number, attempt; /* both from 1 */
    guint tries;            /* of this trial by this process, this one included */
    gboolean last_try;      /* so a crashed agent's work is judged as it stands */

    TmArena *arena; /* lasts for the attempt */
    TmJournal journal;
    const char *folder; /* scratch, removed afterwards */
    TmWorkspace workspace;
    TmSandbox *sandbox; /* the agent's, in `prepare` and `play`; services run in it too */
    const char *workspace_inside;
    TmAgent agent;

    TmFileChanges *changes; /* after tm_trial_find_changes() */
    TmOutcome outcome;
    double score;     /* or NAN */
    TmJson *finished; /* more fields for run_finished */
};

typedef struct {
    TmOutcome outcome;
    gboolean worth_retrying;
    TmSpending spent;
} TmTrialResult;

/* Runs the attempt whose first seven members are set, and records it from start to finish. */
TmTrialResult tm_trial_run(TmTrial *trial);

/* Gives the agent the user's next message, and returns its reply. NULL if it gave none, and then
 * `play` should return TRUE at once: what follows from that is decided here. */
const char *tm_trial_say(TmTrial *trial, const char *message);

/* For `judge`. Sets `changes`, records them, and keeps the diff for run_finished. */
gboolean tm_trial_find_changes(TmTrial *trial, const char *const *generated, GError **error);

/* Records a check. `payload` has at least `check`; `output` is its evidence. */
void tm_trial_add_check(TmTrial *trial, TmJson *payload, gboolean passed, const char *output);
