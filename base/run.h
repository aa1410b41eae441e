/* A run in summary: all that statistics and ranking know of it. Unknown is NULL, TM_UNKNOWN or NAN,
 * never zero. */
#pragma once
#include "base/json.h"

/* Stores hold the numbers of both enums. */
typedef enum {
    TM_OUTCOME_PASS,
    TM_OUTCOME_FAIL,
    TM_OUTCOME_INVALID,  /* the infrastructure or the judge broke: says nothing of the agent */
    TM_OUTCOME_UNJUDGED, /* no verdict yet */
    TM_OUTCOMES,
} TmOutcome;

typedef enum {
    TM_CLASS_UNCLASSIFIED,
    TM_CLASS_SPECIFICATION_GAP,
    TM_CLASS_CONTEXT_GAP,
    TM_CLASS_TOOL_GAP,
    TM_CLASS_POLICY_GAP,
    TM_CLASS_PLANNING_FAILURE,
    TM_CLASS_IMPLEMENTATION_FAILURE,
    TM_CLASS_VERIFICATION_GAP,
    TM_CLASS_JUDGE_ERROR,
    TM_CLASS_CONTEXT_ROT,
    TM_CLASS_INFRASTRUCTURE_FAILURE,
    TM_CLASSES,
} TmClass;

/* Indexed by the enums, and ending in NULL. */
extern const char *const tm_outcome_names[TM_OUTCOMES + 1];
extern const char *const tm_class_names[TM_CLASSES + 1];

/* Also reads the usual other words, such as PASSED, resolved, true and error. */
gboolean tm_outcome_parse(const char *word, TmOutcome *outcome);
gboolean tm_class_parse(const char *name, TmClass *class);

/* The trials of one harness in one night of `run`. */
typedef struct {
    gint64 planned, present;
} TmTurnout;

static inline guint tm_unrun_trials(const TmTurnout *turnout) {
    return turnout ? (guint)CLAMP(turnout->planned - turnout->present, 0, G_MAXINT) : 0;
}

/* What a group of runs has in common: usually one harness on one night. */
typedef struct {
    const char *batch, *suite, *harness, *harness_version, *workflow_rev, *model;
    const char *source;   /* the format that the runs were read from */
    const TmJson *labels; /* an object, or NULL */
    const TmJson *setup;  /* what else can make two sides differ, such as `judge`; or NULL */
    TmTurnout *turnout;   /* shared with that night's other cohorts; NULL unless all is selected */
    guint number;         /* its place in TmRunSet.cohorts */
} TmCohort;

/* One version of a case. */
typedef struct {
    const char *suite, *case_id, *case_version, *category, *difficulty;
    const TmJson *budget; /* its limits of time and steps, or NULL */
    /* From 0 to TmRunSet.case_count, and equal for the same suite and case_id. A run that has no
     * case_id is a case of its own. */
    guint number;
} TmCase;

typedef struct {
    gint64 key; /* the store's own number for the run; it grows in the order of arrival */
    const TmCohort *cohort;
    const TmCase *eval_case;
    gint64 trial;
    TmOutcome outcome;
    double score;
    gint64 date_ms, duration_ms;
    gint64 tool_calls, tool_errors;
    gint64 input_tokens, cached_tokens, output_tokens; /* input includes cached */
    double cost_usd;                                   /* earlier attempts included */
    gint64 content; /* equal for runs that did and said the same; 0 without such events */
    /* What few runs have, or NULL. mine/summary.h lists the members. */
    const TmJson *detail;
} TmRun;

static inline gboolean tm_run_judged(const TmRun *run) {
    return run->outcome <= TM_OUTCOME_FAIL;
}

/* Selected runs, last attempts only, in the order of their keys. The arena holds all they name. */
typedef struct {
    GArray *runs;       /* of TmRun */
    GPtrArray *cohorts; /* of TmCohort */
    guint case_count;
    GHashTable *case_numbers; /* private */
    TmArena *arena;
} TmRunSet;

TmRunSet *tm_run_set_new(void);
void tm_run_set_free(TmRunSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmRunSet, tm_run_set_free)

/* Makes room for this many more runs, which is faster than growing. */
void tm_run_set_expect(TmRunSet *set, guint count);

/* Both copy their argument into the set, and number the copy. */
const TmCohort *tm_run_set_add_cohort(TmRunSet *set, const TmCohort *cohort);
const TmCase *tm_run_set_add_case(TmRunSet *set, const TmCase *eval_case);

static inline const TmRun *tm_run_at(const TmRunSet *set, guint index) {
    return &g_array_index(set->runs, TmRun, index);
}
