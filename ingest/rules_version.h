/* Which rules a store was redacted and derived by. Call both outside a transaction. */
#pragma once
#include "ingest/redact.h"
#include "mine/rules.h"
#include "store/store.h"

/* Records these if the store has none yet. `differ`, which may be NULL, says that it has others. */
gboolean tm_note_rules(TmStore *store, const TmSecretRules *secrets, const TmRules *rules,
                       gboolean *differ, GError **error);
/* Records that all that is stored follows these. */
gboolean tm_adopt_rules(TmStore *store, const TmSecretRules *secrets, const TmRules *rules,
                        GError **error);
