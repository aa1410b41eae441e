/* The patterns that one run shows, and the suspected cause if it did not pass. */
#pragma once
#include "mine/summary.h"

typedef struct {
    const TmHit *hits; /* one for each pattern */
    guint hit_count;
    const char *class, *second_class; /* NULL unless the run failed or is invalid */
    const TmJson *class_evidence;     /* a list of the sequences that show it, or NULL */
} TmFindings;

/* What the findings point to is kept in `arena`, or is the timeline's or the rules'. */
void tm_find(const TmRules *rules, const TmTimeline *timeline, const TmSummary *summary,
             TmArena *arena, TmFindings *findings);
