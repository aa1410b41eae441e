/* The patterns that a set of runs shows, with people's labels applied. It is read from summaries
 * and hits, never from text, and needs no rules. */
#pragma once
#include "base/parts.h"
#include "base/pattern.h"
#include "stats/rates.h"
#include "stats/trend_test.h"
#include "store/store.h"

typedef enum { TM_LINK_NONE, TM_LINK_WEAK, TM_LINK_STRONG } TmLink;
extern const char *const tm_link_names[];

/* A hit, in a set of runs. */
typedef struct {
    guint run; /* its place in the set */
    guint first_call, wasted_calls;
    gint64 sequence;
} TmMeeting;

/* One pattern, or several taken as one: then `pattern` and `id` are those of the leading member,
 * but for the title. */
typedef struct {
    TmPattern pattern;
    const char *id;
    GPtrArray *members;  /* of TmMined, best first; NULL for one pattern */
    GArray *meetings;    /* of TmMeeting: one for each run of the part at hand, in its order */
    guint parts_counted; /* the next four cover so many */
    guint runs, outcomes[TM_OUTCOMES], cases;
    gint64 wasted_calls;
    gboolean ignored;          /* a person muted it */
    gboolean family_by_person; /* `label --family` */

    /* mine/ranking.h sets the rest. Until then it is none, unknown and NAN. */
    TmLink link;
    double q_value;
    double excess_failures; /* NAN without a link. For a weak one it is across cases */
    TmInterval excess_interval;
    TmTrend trend;
} TmMined;

typedef struct {
    TmParts parts;
    const TmRunSet *set; /* that of the parts */
    GPtrArray *patterns; /* of TmMined, by id until they are ranked; ignored ones are left out */
    GPtrArray *families; /* of TmMined; empty until ranked */
    GPtrArray *ignored;  /* of TmMined */
    TmArena *arena;

    /* The rest is private. */
    TmStore *store;
    guint part; /* the one at hand */
    GPtrArray *owned;
    GHashTable *by_key;
    guint *case_marks, last_mark;
} TmCatalog;

/* `set` must outlive the catalog. */
TmCatalog *tm_catalog_load(TmStore *store, const TmRunSet *set, GError **error);
/* The same for runs in parts. It has no pattern yet: each is listed and counted as the catalog is
 * turned to the parts in their order, and so is each that is joined later. */
TmCatalog *tm_catalog_new(TmStore *store, const TmParts *parts);
/* Loads a part's runs and their meetings. */
gboolean tm_catalog_turn(TmCatalog *catalog, guint part, GError **error);
void tm_catalog_free(TmCatalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmCatalog, tm_catalog_free)

/* The pattern with this id, ignored or not; NULL if no run of the set shows it. */
TmMined *tm_catalog_find(const TmCatalog *catalog, const char *pattern_id);
/* The same for a pattern or a family of another catalog. */
const TmMined *tm_catalog_find_same(const TmCatalog *catalog, const TmMined *mined);

/* Takes `members`, at least one, as one. The catalog owns the result, and keeps the array. */
TmMined *tm_catalog_join(TmCatalog *catalog, GPtrArray *members, const char *title);

/* A family of one is its pattern, and is not tested again. NULL for anything else. */
static inline const TmMined *tm_only_member(const TmMined *mined) {
    return mined->members && mined->members->len == 1 ? mined->members->pdata[0] : NULL;
}

static inline const TmMeeting *tm_meeting_at(const TmMined *mined, guint index) {
    return &g_array_index(mined->meetings, TmMeeting, index);
}

/* Whether it is in enough runs and cases to be more than a one-off, by the default measure. */
enum { TM_LEAST_RUNS = 3, TM_LEAST_CASES = 2 };
static inline gboolean tm_mined_recurs(const TmMined *mined) {
    return mined->runs >= TM_LEAST_RUNS && mined->cases >= TM_LEAST_CASES;
}

/* The class of each run of `set`, a person's before the rules'. TM_CLASSES stands for none: the run
 * neither failed nor is invalid. */
TmClass *tm_load_classes(TmStore *store, const TmRunSet *set, GError **error);

/* Today's id of the one pattern whose id, or earlier id, starts with `typed`. The error is
 * TM_ERROR_NOT_FOUND if there is none, and TM_ERROR_USAGE if there are several. */
const char *tm_find_pattern_id(TmStore *store, const char *typed, TmArena *arena, GError **error);
/* The same for an id that was written down: if it names no one pattern, `*id` stays as it is. */
gboolean tm_follow_pattern_id(TmStore *store, const char **id, TmArena *arena, GError **error);
