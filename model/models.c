#include "model/models.h"

#include "base/error.h"

enum { DEFAULT_TIMEOUT_S = 180, DEFAULT_PAUSE_S = 3, LONGEST_S = 24 * 3600 };
#define DEFAULT_CONFIDENCE 0.7
#define DEFAULT_LIKENESS 0.85

/* An endpoint while layers of settings are laid over it. */
typedef struct {
    const char *role;
    const char *url, *api, *model, *key;
    double timeout_s, pause_s, likeness;
    const TmJson *parameters;
} Draft;

static Draft draft_for(const char *role) {
    return (Draft){.role = role,
                   .timeout_s = DEFAULT_TIMEOUT_S,
                   .pause_s = DEFAULT_PAUSE_S,
                   .likeness = DEFAULT_LIKENESS};
}

/* NULL unless it is an address of the web without a password. */
static const char *origin_of(const char *url, TmArena *arena) {
    g_autoptr(GUri) uri = url ? g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL) : NULL;
    if (!uri || !g_uri_get_host(uri) || !*g_uri_get_host(uri) || g_uri_get_userinfo(uri) ||
        !g_strv_contains((const char *[]){"http", "https", NULL}, g_uri_get_scheme(uri)))
        return NULL;
    g_autofree char *origin = g_uri_join(G_URI_FLAGS_ENCODED, g_uri_get_scheme(uri), NULL,
                                         g_uri_get_host(uri), g_uri_get_port(uri), "", NULL, NULL);
    return tm_arena_strdup(arena, origin);
}

static gboolean read_within(const TmConfig *config, const TmJson *object, const char *key,
                            double least, double most, double *value, GError **error) {
    return tm_config_number(config, object, key, value, error) &&
           ((*value >= least && *value <= most) ||
            tm_config_fail(config, tm_config_get(object, key), error, "must be from %g to %g",
                           least, most));
}

static gboolean is_variable_name(const char *name) {
    return *name && !name[strspn(name, G_CSET_A_2_Z G_CSET_DIGITS "_")];
}

static gboolean lay_over(Draft *draft, const TmConfig *config, const TmJson *layer,
                         GError **error) {
    static const char *const keys[] = {"url",          "model",       "api",
                                       "keyVariable",  "parameters",  "timeoutSeconds",
                                       "pauseSeconds", "minLikeness", NULL};
    const char *url = NULL;
    if (!tm_config_check_keys(config, layer, keys, error) ||
        !tm_config_string(config, layer, "url", &url, error))
        return FALSE;
    if (url && !origin_of(url, config->arena))
        return tm_config_fail(config, tm_config_get(layer, "url"), error,
                              "expected http://HOST/... or https://HOST/..., without a password");
    if (url && draft->url &&
        !g_str_equal(origin_of(url, config->arena), origin_of(draft->url, config->arena)))
        draft->key = draft->api = NULL, draft->parameters = NULL;
    if (url) draft->url = url;
    const TmJson *parameters = tm_config_get(layer, "parameters");
    if (parameters && parameters->type != TM_JSON_OBJECT)
        return tm_config_fail(config, parameters, error, "expected keys with values");
    if (parameters) draft->parameters = parameters;
    if (!tm_config_string(config, layer, "model", &draft->model, error) ||
        !tm_config_string(config, layer, "api", &draft->api, error) ||
        !tm_config_string(config, layer, "keyVariable", &draft->key, error))
        return FALSE;
    if (draft->key && !is_variable_name(draft->key))
        return tm_config_fail(config, tm_config_get(layer, "keyVariable"), error,
                              "expected the NAME of the variable that holds the key, in capitals");
    if (draft->api && !tm_config_same_key(draft->api, "openai") &&
        !tm_config_same_key(draft->api, "anthropic"))
        return tm_config_fail(config, tm_config_get(layer, "api"), error,
                              "expected openai or anthropic");
    return read_within(config, layer, "timeoutSeconds", 0.001, LONGEST_S, &draft->timeout_s,
                       error) &&
           read_within(config, layer, "pauseSeconds", 0, LONGEST_S, &draft->pause_s, error) &&
           read_within(config, layer, "minLikeness", 0, 1, &draft->likeness, error);
}

/* People give the base that their provider's SDK takes, or the whole address. */
static void settle_address(TmEndpoint *endpoint, const Draft *draft, TmArena *arena) {
    g_autoptr(GUri) uri = g_uri_parse(draft->url, G_URI_FLAGS_ENCODED, NULL);
    g_autoptr(GString) path = g_string_new(g_uri_get_path(uri));
    while (g_str_has_suffix(path->str, "/")) g_string_truncate(path, path->len - 1);
    gboolean anthropic = draft->api ? tm_config_same_key(draft->api, "anthropic")
                                    : g_str_has_suffix(path->str, "/messages") ||
                                          (g_str_equal(g_uri_get_host(uri), "api.anthropic.com") &&
                                           !g_str_has_suffix(path->str, "/chat/completions"));
    const char *call = anthropic ? "/messages" : "/chat/completions";
    if (g_str_equal(draft->role, "embeddings")) call = "/embeddings", anthropic = FALSE;
    if (!g_str_has_suffix(path->str, call)) {
        if (anthropic ? !g_str_has_suffix(path->str, "/v1") : !path->len)
            g_string_append(path, "/v1");
        g_string_append(path, call);
    }
    if (g_uri_get_query(uri)) g_string_append_printf(path, "?%s", g_uri_get_query(uri));
    endpoint->api = anthropic ? TM_API_ANTHROPIC : TM_API_OPENAI;
    endpoint->origin = origin_of(draft->url, arena);
    endpoint->url = tm_arena_printf(arena, "%s%s", endpoint->origin, path->str);
}

/* A provider's usual variable goes to that provider alone. */
static void settle_key(TmEndpoint *endpoint, const Draft *draft, TmModels *models) {
    const char *name = draft->key;
    if (!name && g_str_equal(endpoint->origin, "https://api.openai.com")) name = "OPENAI_API_KEY";
    if (!name && g_str_equal(endpoint->origin, "https://api.anthropic.com"))
        name = "ANTHROPIC_API_KEY";
    endpoint->key_variable = name;
    TmText key = tm_text_trim(tm_text(name ? g_getenv(name) : NULL));
    if (!key.length) return;
    endpoint->key = tm_arena_copy(models->arena, key.data, key.length);
    models->key_variables[g_strv_length((char **)models->key_variables)] = name;
}

/* A draft that names neither an address nor a model gives no endpoint. */
static gboolean settle(const Draft *draft, TmModels *models, const TmEndpoint **settled,
                       GError **error) {
    if (!draft->url && !draft->model) return TRUE;
    if (!draft->url || !draft->model) {
        const char *missing = draft->url ? "model" : "url";
        return tm_fail(
            error, TM_ERROR_USAGE, "the %s has no %s; set models.%s.%s in tracemine.yaml%s",
            draft->role, missing, draft->role, missing,
            g_str_equal(draft->role, "embeddings")
                ? ""
                : tm_arena_printf(models->arena, ", or give --%s-%s", draft->role, missing));
    }
    TmEndpoint *endpoint = tm_arena_new0(models->arena, TmEndpoint, 1);
    *endpoint = (TmEndpoint){.model = draft->model,
                             .price = tm_price_of(models->prices, draft->model),
                             .timeout_ms = (gint64)ceil(draft->timeout_s * 1000),
                             .pause_ms = (gint64)ceil(draft->pause_s * 1000),
                             .parameters = draft->parameters,
                             .least_likeness = draft->likeness};
    settle_address(endpoint, draft, models->arena);
    settle_key(endpoint, draft, models);
    *settled = endpoint;
    return TRUE;
}

/* `given` is the settings' `models:`, and `typed` the options in the same form. */
static gboolean read_judges(TmModels *models, const TmConfig *given, const TmConfig *typed,
                            Draft *first, GError **error) {
    const TmJson *judge = tm_config_get(given->root, "judge"), *second = NULL;
    const TmJson *over = tm_config_get(typed->root, "judge");
    if (tm_json_is(judge, TM_JSON_ARRAY)) {
        if (judge->count > TM_MAX_JUDGES)
            return tm_config_fail(given, judge, error, "give one judge or two");
        second = tm_json_get(judge, "1");
        judge = tm_json_first(judge);
    }
    if (!lay_over(first, given, judge, error) || !lay_over(first, typed, over, error) ||
        !settle(first, models, &models->judges[0], error))
        return FALSE;
    Draft other = *first;
    if (second && !tm_config_get(over, "url") && !tm_config_get(over, "model") &&
        (!lay_over(&other, given, second, error) ||
         !settle(&other, models, &models->judges[1], error)))
        return FALSE;
    models->judge_count = models->judges[0] ? 1 + (models->judges[1] != NULL) : 0;
    return TRUE;
}

TmModels *tm_models_new(const TmConfig *settings, const TmJson *overrides, GError **error) {
    static const char *const keys[] = {"judge", "examiner", "embeddings", "minConfidence", NULL};
    g_autoptr(TmModels) models = g_new0(TmModels, 1);
    TmArena *arena = models->arena = tm_arena_new();
    models->key_variables = tm_arena_new0(arena, const char *, TM_MAX_JUDGES + 3);
    models->least_confidence = DEFAULT_CONFIDENCE;
    models->review_share = 1;
    TmConfig given = {settings->path, tm_config_get(settings->root, "models"), arena};
    TmConfig typed = {"the command line", overrides, arena};
    Draft chat = draft_for("judge"), embeddings = draft_for("embeddings");
    if (!tm_price_list_read(settings, arena, &models->prices, error) ||
        !tm_config_check_keys(&given, given.root, keys, error) ||
        !read_within(&given, given.root, "minConfidence", 0, 1, &models->least_confidence, error) ||
        !read_within(&typed, typed.root, "reviewSample", 0, 1, &models->review_share, error) ||
        !read_judges(models, &given, &typed, &chat, error))
        return NULL;
    chat.role = "examiner";
    if (!lay_over(&chat, &given, tm_config_get(given.root, "examiner"), error) ||
        !lay_over(&chat, &typed, tm_config_get(typed.root, "examiner"), error) ||
        !settle(&chat, models, &models->examiner, error) ||
        !lay_over(&embeddings, &given, tm_config_get(given.root, "embeddings"), error) ||
        !settle(&embeddings, models, &models->embeddings, error))
        return NULL;
    return g_steal_pointer(&models);
}

void tm_models_free(TmModels *models) {
    if (!models) return;
    tm_arena_free(models->arena);
    g_free(models);
}

gboolean tm_endpoint_check(const TmEndpoint *endpoint, GError **error) {
    if (endpoint->key_variable && !endpoint->key)
        return tm_fail(error, TM_ERROR_USAGE, "the variable %s is not set; %s needs it as its key",
                       endpoint->key_variable, endpoint->model);
    for (const char *at = endpoint->key; at && *at; at++)
        if (!g_ascii_isgraph(*at))
            return tm_fail(error, TM_ERROR_USAGE,
                           "the variable %s holds a space or a control code, as no key does",
                           endpoint->key_variable);
    return TRUE;
}
