/* From a judge's reply to the payload of a semantic_reviewed event. Private to the judge. */
#pragma once
#include "runner/rubric.h"

typedef struct {
    const TmRubric *rubric;
    const TmJson *schema;
    const char *transcript; /* as the judge was given it */
    TmArena *arena;
} TmBriefing;

/* "H1" for the first hard criterion. */
const char *tm_criterion_id(TmArena *arena, guint index);

/* Fails unless `words` are a verdict of the schema's form, and the judge's own. A hard criterion
 * passes only if its quote is in the transcript. */
TmJson *tm_read_review(const TmBriefing *briefing, TmText words, GError **error);
