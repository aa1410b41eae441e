/* Proposals as the store holds them. What is returned is kept in `arena`; what writes needs a
 * transaction. */
#pragma once
#include "base/config.h"
#include "mine/catalog.h"

typedef enum {
    TM_PROPOSED,
    TM_ACCEPTED,
    TM_REJECTED,
    TM_CONFIRMED, /* these three come from `proposals verify` */
    TM_REFUTED,
    TM_UNDECIDED,
    TM_REOPENED, /* it was confirmed, and its pattern has come back */
    TM_STATUSES,
} TmStatus;

extern const char *const tm_status_names[TM_STATUSES + 1];

typedef struct {
    const char *id, *slug, *pattern_id, *file, *note;
    TmStatus status;
    const TmJson *body;         /* a person's may spell its keys otherwise: use tm_config_get() */
    const TmJson *verification; /* or NULL */
    gint64 written; /* a hash of the file as `propose` wrote it; TM_UNKNOWN for a person's */
    gint64 created_ms, decided_ms;
} TmProposal;

/* Of TmProposal, by id. */
GPtrArray *tm_proposals_load(TmStore *store, TmArena *arena, GError **error);
gboolean tm_proposal_save(TmStore *store, const TmProposal *proposal, GError **error);
/* Saves it with this status as of now. */
gboolean tm_proposal_decide(TmStore *store, TmProposal *proposal, TmStatus status, GError **error);

/* HP-017 may be typed as hp-17 or 17. */
TmProposal *tm_proposal_find(const GPtrArray *proposals, const char *typed, GError **error);
/* The id after the highest of these. */
const char *tm_next_proposal_id(const GPtrArray *proposals, TmArena *arena);

/* What a file says, unchecked. Its id is that of `proposalId`, else of a name like HP-017.yaml,
 * else NULL. `root` may be NULL. */
TmProposal *tm_proposal_of_file(const char *path, const TmJson *root, TmArena *arena);
/* Checks a person's file and stores it: as new, or in place of the proposal that it is a later
 * version of. */
TmProposal *tm_proposal_add(TmStore *store, const TmConfig *file, TmArena *arena, GError **error);

/* The patterns of `catalog` that it is about, as TmMined, ignored ones included. Ids that new rules
 * have changed are followed; without ids, its slug may name a pattern or a family. */
GPtrArray *tm_proposal_patterns(TmStore *store, const TmProposal *proposal,
                                const TmCatalog *catalog, GError **error);
/* Whether it gives ids of patterns. */
gboolean tm_proposal_names_patterns(const TmProposal *proposal);

/* Lower-case words with hyphens between them; empty if `title` has none in ASCII. */
const char *tm_slug(TmArena *arena, const char *title);
