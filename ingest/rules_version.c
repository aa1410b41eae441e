#include "ingest/rules_version.h"

static gint64 version_of(const TmSecretRules *secrets, const TmRules *rules) {
    return (gint64)((tm_secret_rules_version(secrets) + rules->version) >> 1);
}

#define LAST_RUN "last_run_of_other_rules"

gboolean tm_note_rules(TmStore *store, const TmSecretRules *secrets, const TmRules *rules,
                       TmOtherRules *others, GError **error) {
    gint64 stored = TM_UNKNOWN, version = version_of(secrets, rules);
    if (!tm_store_setting(store, "rules", &stored, error)) return FALSE;
    *others = (TmOtherRules){.in_force = stored != TM_UNKNOWN && stored != version};
    if (stored == TM_UNKNOWN) return tm_store_set(store, "rules", version, error);
    if (!others->in_force) return tm_store_setting(store, LAST_RUN, &others->last_run, error);
    g_autoptr(TmQuery) last = tm_query(store, "ingest/last_run");
    return tm_query_integer(last, &others->last_run, error);
}

gboolean tm_adopt_rules(TmStore *store, const TmSecretRules *secrets, const TmRules *rules,
                        GError **error) {
    TmOtherRules others;
    return tm_note_rules(store, secrets, rules, &others, error) &&
           (!others.in_force || (tm_store_set(store, LAST_RUN, others.last_run, error) &&
                                 tm_store_set(store, "rules", version_of(secrets, rules), error)));
}
