/* The answer of `stats`. */
#pragma once
#include "report/result.h"
#include "stats/survey.h"

typedef struct {
    gboolean all_ks; /* people see each k, however long that makes the table */
    gint64 limit;    /* of groups; a single trend keeps its last ones */
} TmStatsView;

/* Adds a headline and the tables `groups` and `scores`. */
void tm_add_stats(TmResult *result, const TmSurvey *survey, TmStatsView view);
