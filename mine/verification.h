/* Holds a proposal's prediction against runs without the change, A, and with it, B. */
#pragma once
#include "mine/population.h"
#include "mine/proposal.h"
#include "stats/pairing.h"

typedef enum { TM_NOT_ASKED, TM_HOLDS, TM_FAILS, TM_OPEN } TmAnswer;

typedef struct {
    TmAnswer answer;
    double rates[TM_SIDES];  /* of runs with the pattern, or of passes; NAN without runs */
    TmDifference difference; /* B less A; for the pattern only `delta` and `p_value` */
} TmClaim;

typedef struct {
    TmClaim shrank, gained, unharmed; /* the pattern, the affected cases, the other cases */
    double predicted;                 /* the gain on the affected cases, or NAN */
    gboolean stale;                   /* a side began before `propose` last saw the pattern */
    TmStatus status;                  /* confirmed, refuted or undecided */
    const TmJson *record;             /* for TmProposal.verification */
} TmVerification;

/* A is the first `a_count` runs of `set` and B the rest; `pairing` pairs them. It only reads. */
gboolean tm_verify(TmStore *store, const TmProposal *proposal, const TmRunSet *set, guint a_count,
                   const TmPairing *pairing, TmArena *arena, TmVerification *verification,
                   GError **error);

/* Whether `patterns`, those of a confirmed proposal in `catalog`, recur in runs that came after its
 * verification: significantly more than in B then, or at least half-way back to their rate in A. */
gboolean tm_pattern_is_back(const TmProposal *proposal, TmCatalog *catalog, GPtrArray *patterns);
