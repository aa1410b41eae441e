/* Which rules a store was redacted and derived by. Call both outside a transaction. */
#pragma once
#include "ingest/redact.h"
#include "mine/rules.h"
#include "store/store.h"

typedef struct {
    gboolean in_force; /* the store has not been reindexed by today's */
    gint64 last_run;   /* the key up to which runs may have been stored under them; else below 1 */
} TmOtherRules;

/* Records these if the store has none yet, and says what it has of others. */
gboolean tm_note_rules(TmStore *store, const TmSecretRules *secrets, const TmRules *rules,
                       TmOtherRules *others, GError **error);
/* Records that all that is stored follows these. */
gboolean tm_adopt_rules(TmStore *store, const TmSecretRules *secrets, const TmRules *rules,
                        GError **error);
