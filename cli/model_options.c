#include "cli/model_options.h"

#include "base/error.h"

static gboolean takes(const TmCall *call, const char *name) {
    for (const TmOption *option = call->command->options; option->name; option++)
        if (g_str_equal(option->name, name)) return TRUE;
    return FALSE;
}

static gboolean copy_option(const TmCall *call, const char *option, TmJson *to, const char *key,
                            GError **error) {
    const char *text = takes(call, option) ? tm_call_text(call, option) : NULL;
    if (text && !g_utf8_validate(text, -1, NULL))
        return tm_fail(error, TM_ERROR_USAGE, "--%s: this is not UTF-8", option);
    tm_json_add_string(call->result->arena, to, key, text);
    return TRUE;
}

static gboolean add_role(const TmCall *call, const char *role, TmJson *overrides, GError **error) {
    static const char *const names[][2] = {{"url", "url"},
                                           {"model", "model"},
                                           {"api", "api"},
                                           {"key-variable", "key-variable"},
                                           {"timeout", "timeout-seconds"}};
    TmJson *layer = tm_json_add(call->result->arena, overrides, role, TM_JSON_OBJECT);
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *option = g_strjoin("-", role, names[i][0], NULL);
        if (!copy_option(call, option, layer, names[i][1], error)) return FALSE;
    }
    return TRUE;
}

TmModels *tm_call_models(TmCall *call, GError **error) {
    TmJson *overrides = tm_json_new(call->result->arena, TM_JSON_OBJECT);
    if (!add_role(call, "judge", overrides, error) ||
        !add_role(call, "examiner", overrides, error) ||
        !copy_option(call, "review-sample", overrides, "review-sample", error))
        return NULL;
    return tm_models_new(call->settings, overrides, error);
}
