#include "mine/rules.h"

/* It goes up when code, not data, changes what the same events give. */
enum { DETECTORS_VERSION = 1 };

TmRules *tm_rules_new(const TmConfig *settings, GError **error) {
    g_autoptr(TmRules) rules = g_new0(TmRules, 1);
    if (!(rules->fingerprints = tm_fingerprint_rules_new(settings, error)) ||
        !(rules->lexicon = tm_lexicon_new(settings, error)) ||
        !(rules->taxonomy = tm_taxonomy_new(settings, error)))
        return NULL;
    const guint64 parts[] = {DETECTORS_VERSION, tm_fingerprint_rules_version(rules->fingerprints),
                             rules->lexicon->version, tm_taxonomy_version(rules->taxonomy)};
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) rules->version = rules->version * 31 + parts[i];
    return g_steal_pointer(&rules);
}

void tm_rules_free(TmRules *rules) {
    if (!rules) return;
    tm_fingerprint_rules_free(rules->fingerprints);
    tm_lexicon_free(rules->lexicon);
    tm_taxonomy_free(rules->taxonomy);
    g_free(rules);
}
