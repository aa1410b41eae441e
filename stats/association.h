/* Do failing trials meet something more than the passing trials of their group?
 *
 * Failing runs are longer, and so meet more of everything. What can happen at any call is therefore
 * tested by a stratified log-rank test on the call at which it first does: at each such call, only
 * the runs that got that far without it are compared. What is true of a run as a whole is tested by
 * Mantel-Haenszel. Both have a continuity correction, as groups are small. */
#pragma once
#include "stats/contingency.h"
#include "stats/rates.h"
#include "stats/strata.h"

/* The unit for a trial of `group` that made `calls` tool calls. */
static inline TmUnit tm_trial(guint group, gboolean failed, guint calls) {
    return (TmUnit){2 * group + (failed != FALSE), calls};
}

/* All is NAN if no group that holds a sighting has both outcomes to compare. */
typedef struct {
    double p_value; /* one-sided: failing trials meet it more */
    double ratio;   /* how many times as readily; finite and above 0 */
    TmInterval ratio_interval;
    double excess; /* failures among its trials beyond those of their like without it */
    TmInterval excess_interval;
} TmAssociation;

/* Sums over two-by-two tables. */
typedef struct {
    TmMantelHaenszel test;
    double in_failed, in_passed; /* their quotient is Mantel and Haenszel's ratio of rates */
    double weight;               /* test.excess over this is their difference of risks */
} TmTableSums;

/* Start from zero, but for `timed`. */
typedef struct {
    gboolean timed;      /* a sighting's `first` counts */
    TmTableSums whole;   /* a table for each group */
    TmTableSums by_call; /* one for each call of a group with a sighting */
    guint met[2];        /* passing and failing trials */
} TmAssociationSums;

/* Adds whole groups. `trials` holds units from tm_trial(). Each trial is in `sightings` at most
 * once, and they are reordered. */
void tm_association_add(TmAssociationSums *sums, TmStrata *trials, TmSighting *sightings,
                        guint count);
TmAssociation tm_association_from(const TmAssociationSums *sums);
