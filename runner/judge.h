/* Grades one run with one or two model judges. Each starts with no context, and neither sees the
 * other. Nothing here writes to the store. */
#pragma once
#include "base/run.h"
#include "ingest/recorder.h"
#include "model/chat.h"
#include "runner/rubric.h"
#include "store/transcript.h"

/* Any number of threads may share one. */
typedef struct {
    const TmModels *models; /* with a judge */
    TmRecorder *recorder;   /* redacts all that is sent */
    GCancellable *stop;     /* may be NULL */
} TmPanel;

/* What it points to is kept in the arena that was given. */
typedef struct {
    TmOutcome outcome; /* pass, fail, or unjudged if a person must decide */
    double score;      /* an exam's `overall`, from 0 to 1; else NAN */
    TmEvent *events;   /* the evidence: each criterion, then each judge's review */
    guint event_count; /* there is room for one more */
    TmJson *reviews;   /* the payloads of the reviews */
    TmJson *finished;  /* more fields for run_finished: usage, and why it has no verdict */
} TmGrading;

/* The text that a rubric of this kind is applied to. */
TmTranscript tm_transcript_for(const TmDossier *dossier, const TmRubric *rubric);

/* Fails unless every judge gave a usable verdict; `finished` is set even then. */
gboolean tm_grade(const TmPanel *panel, const TmRubric *rubric, const char *transcript,
                  TmArena *arena, TmGrading *grading, GError **error);

/* Fails, with the remedy, unless the judges can be asked. `what` needs them, as in "case E1". */
gboolean tm_judges_check(const TmModels *models, const char *what, GError **error);
/* "a", or "a + b" for two. */
const char *tm_judges_name(const TmModels *models, TmArena *arena);

#define TM_HIGH_RISK "the case is marked high-risk"
/* Says in a run_finished payload that the run waits for a person, and why. */
void tm_hold_for_review(TmArena *arena, TmJson *finished, const char *reason);

/* `text` as it may leave the program. */
const char *tm_redacted(TmRecorder *recorder, TmArena *arena, const char *text);
/* Adds ROLE_input_tokens, ROLE_output_tokens and ROLE_cost_usd, as far as they are known. */
void tm_add_usage(TmArena *arena, TmJson *payload, const char *role, TmModelUsage usage);
