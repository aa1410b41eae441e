/* A run as people read it: a call and its result are one step, and each step carries the patterns
 * that it shows. `show` and the report's page are both made from this. */
#pragma once
#include "store/events.h"

typedef struct {
    const char *run_id;
    const char *class, *second_class; /* NULL unless it failed or is invalid */
    const TmJson *evidence;           /* the sequences that show the class */
    gboolean superseded;
} TmRunCause;

typedef struct TmMark {
    const char *pattern_id, *title;
    const struct TmMark *next;
} TmMark;

typedef struct {
    gint64 sequence, result_sequence; /* the same unless it is a call that has a result */
    gint64 elapsed_ms, duration_ms, exit_code;
    const TmEvent *event;
    const char *actor; /* a tool, a role, or a word such as "check" */
    TmText headline;   /* what was asked or said, which may run to many lines */
    TmText body;       /* what came back */
    gboolean failed, is_evidence;
    const TmMark *marks;
} TmStep;

typedef struct {
    gint64 sequence, times, wasted_calls;
    const char *pattern_id, *kind, *title;
} TmRunPattern;

typedef struct {
    TmRunCause cause;
    GArray *steps;    /* of TmStep */
    GArray *patterns; /* of TmRunPattern, in the order of first appearance */
    TmText diff;      /* the final diff, if one was stored */
} TmSteps;

/* What the result points to is kept in `arena`. */
TmSteps *tm_steps_load(TmStore *store, gint64 run, TmArena *arena, GError **error);
void tm_steps_free(TmSteps *steps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmSteps, tm_steps_free)

static inline const TmStep *tm_step_at(const TmSteps *steps, guint index) {
    return &g_array_index(steps->steps, TmStep, index);
}

/* The step that holds the event with this sequence, or NULL. */
TmStep *tm_steps_find(const TmSteps *steps, gint64 sequence);
