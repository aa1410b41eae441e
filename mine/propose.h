/* Files drafts as proposals, in a folder and in the store, without doubling or overwriting what is
 * there. */
#pragma once
#include "mine/drafts.h"
#include "mine/proposal.h"

typedef enum {
    TM_FILED_NEW,
    TM_FILED_UPDATED,
    TM_FILED_UNCHANGED,
    TM_FILED_EDITED, /* a person wrote or changed its file, which is left alone */
} TmFiling;

extern const char *const tm_filing_names[];

typedef struct {
    const TmDraft *draft;
    const TmProposal *proposal;
    const char *file;
    TmFiling filing;
} TmFiled;

typedef struct {
    GArray *filed;       /* of TmFiled, best first */
    GPtrArray *reopened; /* of TmProposal */
    guint settled; /* drafts that were passed over, as their proposal is rejected or confirmed */
} TmProposed;

void tm_proposed_clear(TmProposed *proposed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TmProposed, tm_proposed_clear)

/* It needs a transaction. `drafts` are of `catalog`, which keeps what the result points to. */
gboolean tm_propose(TmStore *store, TmCatalog *catalog, const GArray *drafts, const char *folder,
                    TmProposed *proposed, GError **error);
