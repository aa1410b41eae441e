#include "ingest/redact.h"

struct TmSecretRules {
    int unused;
};
struct TmRedactor {
    int unused;
};
TmSecretRules *tm_secret_rules_new(G_GNUC_UNUSED const TmConfig *settings,
                                   G_GNUC_UNUSED GError **error) {
    return g_new0(TmSecretRules, 1);
}
void tm_secret_rules_free(TmSecretRules *rules) {
    g_free(rules);
}
guint64 tm_secret_rules_version(G_GNUC_UNUSED const TmSecretRules *rules) {
    return 0;
}
void tm_secret_rules_add_value(G_GNUC_UNUSED TmSecretRules *rules, G_GNUC_UNUSED const char *kind,
                               G_GNUC_UNUSED const char *value) {}
TmRedactor *tm_redactor_new(G_GNUC_UNUSED const TmSecretRules *rules) {
    return g_new0(TmRedactor, 1);
}
void tm_redactor_free(TmRedactor *redactor) {
    g_free(redactor);
}
TmText tm_redact(G_GNUC_UNUSED TmRedactor *redactor, TmText text) {
    return text;
}
gboolean tm_redactor_suspects_name(G_GNUC_UNUSED TmRedactor *redactor, G_GNUC_UNUSED TmText name) {
    return FALSE;
}
TmText tm_redact_named(G_GNUC_UNUSED TmRedactor *redactor, G_GNUC_UNUSED TmText name,
                       TmText value) {
    return value;
}
gint64 tm_redactor_count(G_GNUC_UNUSED const TmRedactor *redactor) {
    return 0;
}
