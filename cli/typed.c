#include "cli/typed.h"

#include "base/error.h"
#include "ingest/clean.h"

const TmJson *tm_call_clean(TmCall *call, const TmJson *node, GError **error) {
    g_autoptr(TmSecretRules) secrets = tm_secret_rules_new(call->settings, error);
    if (!secrets) return NULL;
    g_autoptr(TmRules) rules = tm_rules_new(call->settings, error);
    if (!rules) return NULL;
    g_autoptr(TmCleaner) cleaner = tm_cleaner_new(secrets, rules);
    return tm_json_copy(call->result->arena, tm_clean_json(cleaner, node));
}

gboolean tm_call_clean_text(TmCall *call, const char *option, const char **text, GError **error) {
    const char *typed = *text = tm_call_text(call, option);
    if (!typed) return TRUE;
    if (!g_utf8_validate(typed, -1, NULL))
        return tm_fail(error, TM_ERROR_USAGE, "--%s: this is not UTF-8 text", option);
    const TmJson *clean =
        tm_call_clean(call, &(TmJson){.type = TM_JSON_STRING, .as.string = tm_text(typed)}, error);
    *text = tm_json_string(clean, NULL);
    return clean != NULL;
}
