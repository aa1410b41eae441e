#include "mine/rules.h"

TmRules *tm_rules_new(const TmConfig *settings, GError **error) {
    g_autoptr(TmRules) rules = g_new0(TmRules, 1);
    if (!(rules->fingerprints = tm_fingerprint_rules_new(settings, error))) return NULL;
    rules->version = tm_fingerprint_rules_version(rules->fingerprints);
    return g_steal_pointer(&rules);
}

void tm_rules_free(TmRules *rules) {
    if (!rules) return;
    tm_fingerprint_rules_free(rules->fingerprints);
    g_free(rules);
}
