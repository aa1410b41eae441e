#include "base/config.h"

#include "base/error.h"
#include "base/json_parse.h"
#include "base/resource.h"
#include "base/yaml.h"

#include <sys/stat.h>

enum { MAX_FILE_MB = 64 };

static TmConfig *config_new(const char *path) {
    TmConfig *config = g_new0(TmConfig, 1);
    config->arena = tm_arena_new();
    config->path = tm_arena_strdup(config->arena, path);
    return config;
}

void tm_config_free(TmConfig *config) {
    if (!config) return;
    tm_arena_free(config->arena);
    g_free(config);
}

GString *tm_config_read_text(const char *path, GError **error) {
    struct stat status;
    if (stat(path, &status) != 0) return tm_fail_errno(error, path), NULL;
    if (status.st_size > (off_t)MAX_FILE_MB << 20) {
        tm_fail(error, TM_ERROR_LIMIT, "%s: larger than the limit of %d MB", path, MAX_FILE_MB);
        return NULL;
    }
    g_autofree char *bytes = NULL;
    gsize length = 0;
    if (!g_file_get_contents(path, &bytes, &length, error)) return NULL;
    TmText text = tm_text_of(bytes, length);
    g_autofree char *converted = NULL;
    if (tm_text_starts(text, "\xFF\xFE") || tm_text_starts(text, "\xFE\xFF")) {
        converted = g_convert(bytes, (gssize)length, "UTF-8", "UTF-16", NULL, &length, error);
        if (!converted) return g_prefix_error(error, "%s: ", path), NULL;
        text = tm_text_of(converted, length);
    }
    gsize mark = tm_text_starts(text, "\xEF\xBB\xBF") ? 3 : 0;
    const char *bad = NULL;
    if (!g_utf8_validate_len(text.data, text.length, &bad)) {
        guint line = 1;
        for (const char *at = text.data; at < bad; at++) line += *at == '\n';
        tm_fail(error, TM_ERROR_PARSE, "%s:%u: not UTF-8 text; save the file as UTF-8", path, line);
        return NULL;
    }
    return g_string_new_len(text.data + mark, (gssize)(text.length - mark));
}

TmConfig *tm_config_load(const char *path, GError **error) {
    g_autoptr(GString) text = tm_config_read_text(path, error);
    if (!text) return NULL;
    g_autoptr(TmConfig) config = config_new(path);
    const char *ending = strrchr(path, '.');
    if (ending && !g_ascii_strcasecmp(ending, ".json")) {
        g_autoptr(TmJsonParser) parser = tm_json_parser_new();
        config->root = tm_json_copy(config->arena, tm_json_parse(parser, tm_text_in(text), error));
        if (!config->root)
            g_prefix_error(error, "%s:%u: ", path, tm_json_parser_error_line(parser));
    } else {
        config->root = tm_yaml_parse(config->arena, tm_text_in(text), path, error);
    }
    return config->root ? g_steal_pointer(&config) : NULL;
}

TmConfig *tm_config_builtin(const char *name) {
    TmConfig *config = config_new(name);
    g_autoptr(GError) error = NULL;
    config->root = tm_yaml_parse(config->arena, tm_resource(name), name, &error);
    if (!config->root) g_error("%s", error->message);
    return config;
}

static char *nearest_settings(void) {
    static const char *const names[] = {"/tracemine.yaml", "/tracemine.yml", NULL};
    g_autofree char *folder = g_get_current_dir();
    for (char *end = strchr(folder, '\0'); end; end = strrchr(folder, '/')) {
        *end = '\0';
        for (const char *const *name = names; *name; name++) {
            g_autofree char *path = g_strconcat(folder, *name, NULL);
            if (g_file_test(path, G_FILE_TEST_EXISTS)) return g_steal_pointer(&path);
        }
    }
    return NULL;
}

TmConfig *tm_config_settings(const char *path, GError **error) {
    static const char *const sections[] = {"redaction", "fingerprints", "taxonomy", "actions",
                                           "prices",    "models",       "queries",  NULL};
    if (!path) path = g_getenv("TRACEMINE_CONFIG");
    g_autofree char *found = path && *path ? g_strdup(path) : nearest_settings();
    if (!found) return config_new("tracemine.yaml");
    g_autoptr(TmConfig) settings = tm_config_load(found, error);
    if (!settings || !tm_config_check_keys(settings, settings->root, sections, error)) return NULL;
    return g_steal_pointer(&settings);
}

gboolean tm_config_same_key(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, "_- ");
        b += strspn(b, "_- ");
        if (g_ascii_tolower(*a) != g_ascii_tolower(*b)) return FALSE;
        if (!*a) return TRUE;
    }
}

static const TmJson *first_member(const TmJson *object, const char *key) {
    if (!tm_json_is(object, TM_JSON_OBJECT)) return NULL;
    TM_JSON_EACH (member, object)
        if (tm_config_same_key(member->key, key)) return member;
    return NULL;
}

const TmJson *tm_config_get(const TmJson *object, const char *key) {
    return tm_json_get(first_member(object, key), NULL);
}

gboolean tm_config_fail(const TmConfig *config, const TmJson *node, GError **error,
                        const char *format, ...) {
    g_autoptr(GString) message = g_string_new(config->path);
    if (node && node->line) g_string_append_printf(message, ":%u", node->line);
    if (node && node->key) g_string_append_printf(message, ": %s", node->key);
    g_string_append(message, ": ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(message, format, arguments);
    va_end(arguments);
    return tm_fail(error, TM_ERROR_PARSE, "%s", message->str);
}

gboolean tm_config_check_keys(const TmConfig *config, const TmJson *object,
                              const char *const *known, GError **error) {
    if (!tm_json_get(object, NULL)) return TRUE;
    if (object->type != TM_JSON_OBJECT)
        return tm_config_fail(config, object, error, "expected keys with values, such as '%s: ...'",
                              known[0]);
    TM_JSON_EACH (member, object) {
        const char *const *match = known;
        while (*match && !tm_config_same_key(*match, member->key)) match++;
        if (*match && first_member(object, *match) != member)
            return tm_config_fail(config, member, error, "this key is given twice");
        if (*match) continue;
        const char *meant = tm_text_suggest(member->key, known);
        if (meant)
            return tm_config_fail(config, member, error, "unknown key; did you mean '%s'?", meant);
        g_autofree char *all = g_strjoinv(", ", (char **)known);
        return tm_config_fail(config, member, error, "unknown key; the keys here are %s", all);
    }
    return TRUE;
}

gboolean tm_config_string(const TmConfig *config, const TmJson *object, const char *key,
                          const char **value, GError **error) {
    const TmJson *node = tm_config_get(object, key);
    if (!node) return TRUE;
    if (node->type >= TM_JSON_ARRAY) return tm_config_fail(config, node, error, "expected text");
    *value = tm_json_as_string(config->arena, node, NULL);
    return TRUE;
}

gboolean tm_config_number(const TmConfig *config, const TmJson *object, const char *key,
                          double *value, GError **error) {
    const TmJson *node = tm_config_get(object, key);
    if (!node) return TRUE;
    double number = tm_json_real(node, NULL);
    if (isnan(number) && node->type == TM_JSON_STRING) {
        g_autofree char *text = g_strstrip(g_strdup(node->as.string.data));
        const char *comma = strchr(text, ',');
        if (comma && strspn(comma + 1, "0123456789") == 3 && g_ascii_strtoll(text, NULL, 10) != 0)
            return tm_config_fail(config, node, error,
                                  "the comma in '%s' may mark thousands or decimals; write the "
                                  "number without it, or with a point",
                                  text);
        char *end = NULL;
        number = g_ascii_strtod(g_strdelimit(text, ",", '.'), &end);
        if (end == text || (*end && !g_str_equal(g_strchug(end), "%")))
            number = NAN;
        else if (*end)
            number /= 100;
    }
    if (!isfinite(number)) return tm_config_fail(config, node, error, "expected a number");
    *value = number;
    return TRUE;
}

gboolean tm_config_boolean(const TmConfig *config, const TmJson *object, const char *key,
                           gboolean *value, GError **error) {
    static const char *const pairs[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    const TmJson *node = tm_config_get(object, key);
    if (!node) return TRUE;
    const char *text = tm_json_as_string(config->arena, node, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (!g_ascii_strcasecmp(text, pairs[i])) return *value = i % 2 == 1, TRUE;
    return tm_config_fail(config, node, error, "expected true or false");
}

gboolean tm_config_strings(const TmConfig *config, const TmJson *object, const char *key,
                           const char ***value, GError **error) {
    const TmJson *node = tm_config_get(object, key);
    if (!node) return TRUE;
    if (node->type == TM_JSON_OBJECT) return tm_config_fail(config, node, error, "expected a list");
    const char **list = tm_arena_new0(config->arena, const char *, node->count + 2);
    gsize count = 0;
    if (node->type != TM_JSON_ARRAY) list[0] = tm_json_as_string(config->arena, node, NULL);
    TM_JSON_EACH (element, node) {
        if (element->type == TM_JSON_NULL || element->type >= TM_JSON_ARRAY)
            return tm_config_fail(config, node, error, "item %zu is not text", count + 1);
        list[count++] = tm_json_as_string(config->arena, element, NULL);
    }
    *value = list;
    return TRUE;
}
