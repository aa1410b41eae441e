/* What a judge grades by. */
#pragma once
#include "base/json.h"

typedef enum {
    TM_RUBRIC_EXAM,   /* the transcript is graded, criterion by criterion */
    TM_RUBRIC_REVIEW, /* the change is reviewed */
} TmRubricKind;

typedef struct {
    TmRubricKind kind;
    const char *text;
    const char **criteria; /* the hard ones, then NULL */
    gboolean high_risk;    /* a person has the last word */
} TmRubric;

/* An exam's rubric, from plain Markdown. The hard criteria are the items under a heading or label
 * that says so; without one, all items but those of quality and mistakes. It fails if there is no
 * criterion, or over a hundred. The result is kept in `arena`. */
TmRubric *tm_rubric_parse(TmArena *arena, const char *markdown, GError **error);
/* A case's semanticRubric, which ends with NULL. */
TmRubric *tm_rubric_of_points(TmArena *arena, const char *const *points, gboolean high_risk);

/* As members of a run_started payload, and back; NULL if it holds none. */
void tm_rubric_write(TmArena *arena, const TmRubric *rubric, TmJson *started);
TmRubric *tm_rubric_read(TmArena *arena, const TmJson *started);
