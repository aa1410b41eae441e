#include "ingest/rules_version.h"

static gint64 version_of(const TmSecretRules *secrets, const TmRules *rules) {
    return (gint64)((tm_secret_rules_version(secrets) + rules->version) >> 1);
}

gboolean tm_adopt_rules(TmStore *store, const TmSecretRules *secrets, const TmRules *rules,
                        GError **error) {
    return tm_store_set(store, "rules", version_of(secrets, rules), error);
}

gboolean tm_note_rules(TmStore *store, const TmSecretRules *secrets, const TmRules *rules,
                       gboolean *differ, GError **error) {
    gint64 stored = TM_UNKNOWN;
    if (!tm_store_setting(store, "rules", &stored, error)) return FALSE;
    if (differ) *differ = stored != TM_UNKNOWN && stored != version_of(secrets, rules);
    return stored != TM_UNKNOWN || tm_adopt_rules(store, secrets, rules, error);
}
