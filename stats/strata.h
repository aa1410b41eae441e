/* Units, such as runs, in strata, such as cases. It is made once and then asked about many sets of
 * units, each in time that grows with that set alone. */
#pragma once
#include <glib.h>

typedef struct {
    guint stratum; /* numbered from 0; TM_NO_STRATUM leaves the unit out */
    guint value;   /* its length, or its period */
} TmUnit;

#define TM_NO_STRATUM G_MAXUINT

/* A unit that shows something, first at the time `first`. */
typedef struct {
    guint unit, first;
    guint weight; /* how many of those that the unit stands for do so */
} TmSighting;

/* One thread uses it at a time. */
typedef struct TmStrata TmStrata;

/* `units` is copied. Each stands for as many as `weights` says, or for one if that is NULL. */
TmStrata *tm_strata_new(const TmUnit *units, const guint *weights, guint count);
void tm_strata_free(TmStrata *strata);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmStrata, tm_strata_free)

TmUnit tm_strata_unit(const TmStrata *strata, guint unit);

/* How many units of the stratum have a value of `least` or more, and the greatest value. Both are 0
 * for a stratum without units. */
guint tm_strata_count_from(const TmStrata *strata, guint stratum, guint least);
guint tm_strata_greatest(const TmStrata *strata, guint stratum);

/* Reorders `sightings` so that those of one block of `width` neighbouring strata stand together,
 * drops those of units that are left out, and returns how many remain. */
guint tm_strata_gather(TmStrata *strata, guint width, TmSighting *sightings, guint count);
