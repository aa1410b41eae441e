#include "model/http.h"
#include "runner/stage.h"

enum { DEFAULT_WAIT_MS = 10 * 1000 };

static gsize name_length(const char *text) {
    return g_ascii_isdigit(*text) ? 0 : strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
}

const char *tm_stage_fill(const TmStage *stage, TmArena *arena, const char *text,
                          const char **unfilled) {
    g_autoptr(GString) out = g_string_new(NULL);
    gboolean in_code = FALSE;
    for (const char *at = text; *at;) {
        in_code ^= *at == '`' && at[1] != '`';
        gboolean escaped = g_str_has_prefix(at, "$${");
        gsize length = g_str_has_prefix(at, "${") ? name_length(at + 2) : 0;
        if (!length || at[2 + length] != '}') {
            g_string_append_c(out, *at);
            at += 1 + escaped;
            continue;
        }
        const char *name = tm_arena_copy(arena, at + 2, length);
        const char *value = tm_json_string(stage->variables, name);
        if (!value && !in_code && unfilled && !*unfilled) *unfilled = name;
        g_string_append(out, value ? value : tm_arena_printf(arena, "${%s}", name));
        at += length + 3;
    }
    return tm_arena_strdup(arena, out->str);
}

typedef struct {
    TmStage stage;
    TmArena *arena;
    TmNeed **next_need;
    TmService **next_service;
} Reading;

/* The first of these keys that the form has, else the first. */
static const char *key_among(const TmForm *form, const char *const *keys) {
    for (const char *const *key = keys; *key; key++)
        if (tm_config_get(form->object, *key)) return *key;
    return *keys;
}
#define KEY_AMONG(form, ...) key_among(form, (const char *[]){__VA_ARGS__, NULL})

/* A value may use those above it. */
static void read_variables(Reading *reading, const TmForm *form) {
    const char *key = KEY_AMONG(form, "variables", "vars", "values", "placeholders", "env");
    const TmJson *given = tm_config_get(form->object, key);
    TmJson *variables = tm_json_new(reading->arena, TM_JSON_OBJECT);
    reading->stage.variables = variables;
    if (given && given->type != TM_JSON_OBJECT) {
        tm_form_fault(form, key, "expected NAME: value");
        return;
    }
    TM_JSON_EACH (variable, given) {
        const char *value = tm_json_as_string(reading->arena, variable, NULL);
        if (!value || !*variable->key || variable->key[name_length(variable->key)] ||
            variable->type >= TM_JSON_ARRAY)
            tm_form_fault(form, key, "'%s': expected NAME: value", variable->key);
        else
            tm_json_add_string(reading->arena, variables, variable->key,
                               tm_stage_fill(&reading->stage, reading->arena, value, NULL));
    }
}

/* A string, or a list of words that is quoted into one command. */
static const char *text_of(Reading *reading, const TmJson *node) {
    if (!node || node->type == TM_JSON_OBJECT || node->type == TM_JSON_NULL) return NULL;
    if (node->type != TM_JSON_ARRAY)
        return tm_stage_fill(&reading->stage, reading->arena,
                             tm_json_as_string(reading->arena, node, NULL), NULL);
    g_autoptr(GString) command = g_string_new(NULL);
    TM_JSON_EACH (word, node) {
        const char *text = text_of(reading, word);
        if (!text) return NULL;
        g_autofree char *quoted = g_shell_quote(text);
        g_string_append_printf(command, "%s%s", command->len ? " " : "", quoted);
    }
    return tm_arena_strdup(reading->arena, command->str);
}

static gboolean is_number(const char *text) {
    return *text && !text[strspn(text, G_CSET_DIGITS)];
}

static gboolean looks_like_an_address(const char *text) {
    const char *colon = strrchr(text, ':');
    return !strchr(text, ' ') && (strstr(text, "://") || is_number(colon ? colon + 1 : text));
}

static void add_need(Reading *reading, const TmForm *form, const char *key, TmNeedKind kind,
                     const char *subject) {
    if (!subject || !*subject) {
        tm_form_fault(form, key, "expected a file, a command, or a service's URL or HOST:PORT");
        return;
    }
    if (kind == TM_NEEDS_SERVICE && is_number(subject))
        subject = tm_arena_printf(reading->arena, "127.0.0.1:%s", subject);
    g_autoptr(GNetworkAddress) address =
        kind == TM_NEEDS_SERVICE ? tm_service_address(subject) : NULL;
    if (kind == TM_NEEDS_SERVICE && !address)
        tm_form_fault(form, key, "'%s' is no URL or HOST:PORT", subject);
    TmNeed *need = *reading->next_need = tm_arena_new0(reading->arena, TmNeed, 1);
    *need = (TmNeed){kind, subject, NULL};
    reading->next_need = &need->next;
}

static const struct {
    const char *key;
    TmNeedKind kind;
    gboolean is_list;
} need_keys[] = {{"file", TM_NEEDS_FILE, FALSE},        {"path", TM_NEEDS_FILE, FALSE},
                 {"fileExists", TM_NEEDS_FILE, FALSE},  {"files", TM_NEEDS_FILE, TRUE},
                 {"command", TM_NEEDS_COMMAND, FALSE},  {"argv", TM_NEEDS_COMMAND, FALSE},
                 {"run", TM_NEEDS_COMMAND, FALSE},      {"commands", TM_NEEDS_COMMAND, TRUE},
                 {"service", TM_NEEDS_SERVICE, FALSE},  {"url", TM_NEEDS_SERVICE, FALSE},
                 {"reachable", TM_NEEDS_SERVICE, TRUE}, {"tcp", TM_NEEDS_SERVICE, FALSE},
                 {"http", TM_NEEDS_SERVICE, FALSE},     {"port", TM_NEEDS_SERVICE, FALSE},
                 {"services", TM_NEEDS_SERVICE, TRUE},  {"fileAbsent", TM_NEEDS_NO_FILE, TRUE},
                 {"cmd", TM_NEEDS_COMMAND, FALSE}};

static void read_needs(Reading *reading, const TmForm *form, const char *key, const TmJson *node);

/* The key says what is checked. A `type` may repeat that, or turn a file's check round. */
static gboolean wants_absence(const TmForm *form) {
    const char *types[G_N_ELEMENTS(need_keys) + 1] = {0};
    for (gsize i = 0; i < G_N_ELEMENTS(need_keys); i++) types[i] = need_keys[i].key;
    return need_keys[tm_form_choice(form, "type", types, 0)].kind == TM_NEEDS_NO_FILE;
}

static void read_keyed_needs(Reading *reading, const TmForm *form) {
    const char *keys[G_N_ELEMENTS(need_keys) + 5] = {"name", "description", "type", "host"};
    for (gsize i = 0; i < G_N_ELEMENTS(need_keys); i++) keys[4 + i] = need_keys[i].key;
    guint faults = form->faults->len;
    TmNeed **before = reading->next_need;
    tm_form_keys(form, keys);
    gboolean absent = wants_absence(form);
    const char *host = text_of(reading, tm_config_get(form->object, "host"));
    for (gsize i = 0; i < G_N_ELEMENTS(need_keys); i++) {
        const char *key = need_keys[i].key;
        const TmJson *node = tm_config_get(form->object, key);
        TmNeedKind kind =
            absent && need_keys[i].kind == TM_NEEDS_FILE ? TM_NEEDS_NO_FILE : need_keys[i].kind;
        gboolean several = need_keys[i].is_list && tm_json_is(node, TM_JSON_ARRAY);
        for (const TmJson *one = several ? tm_json_first(node) : node; one;
             one = several ? one->next : NULL) {
            const char *subject = text_of(reading, one);
            if (subject && host && is_number(subject))
                subject = tm_arena_printf(reading->arena, "%s:%s", host, subject);
            if (one->type == TM_JSON_OBJECT)
                read_needs(reading, form, key, one);
            else
                add_need(reading, form, key, kind, subject);
        }
        if (node) before = NULL;
    }
    if (before && form->faults->len == faults)
        tm_form_fault(form, "file", "a pre-check needs a file, a command or a service");
}

static void read_needs(Reading *reading, const TmForm *form, const char *key, const TmJson *node) {
    if (tm_json_is(node, TM_JSON_ARRAY)) {
        TM_JSON_EACH (element, node)
            if (element->type == TM_JSON_ARRAY)
                add_need(reading, form, key, TM_NEEDS_COMMAND, text_of(reading, element));
            else
                read_needs(reading, form, key, element);
    } else if (tm_json_is(node, TM_JSON_OBJECT)) {
        TmForm inner = tm_form_within(form, key, node, 0);
        if (node->count) read_keyed_needs(reading, &inner);
    } else if (node) {
        const char *text = text_of(reading, node);
        add_need(reading, form, key,
                 text && looks_like_an_address(text) ? TM_NEEDS_SERVICE : TM_NEEDS_COMMAND, text);
    }
}

static void read_service(Reading *reading, const TmForm *form, const TmJson *node, guint number) {
    static const char *const keys[] = {"name", "description", "start", "command",
                                       "argv", "stop",        "ready", "port",
                                       "url",  "healthcheck", NULL};
    TmService *service = *reading->next_service = tm_arena_new0(reading->arena, TmService, 1);
    reading->next_service = &service->next;
    service->name = node->key ? node->key : tm_arena_printf(reading->arena, "%u", number);
    if ((service->start = text_of(reading, node))) return;
    TmForm inner = tm_form_within(form, "services", node, number);
    if (!tm_form_keys(&inner, keys)) return;
    if (tm_form_text(&inner, "name")) service->name = tm_form_text(&inner, "name");
    service->start =
        text_of(reading, tm_config_get(node, KEY_AMONG(&inner, "start", "command", "argv")));
    service->stop = text_of(reading, tm_config_get(node, "stop"));
    if (!service->start) tm_form_fault(&inner, "start", "is missing");
    const char *key = KEY_AMONG(&inner, "ready", "healthcheck", "url", "port");
    service->has_ready = tm_config_get(node, key) != NULL;
    read_needs(reading, &inner, key, tm_config_get(node, key));
}

TmStage tm_stage_read(const TmForm *form) {
    static const char *const keys[] = {"preChecks", "services", "variables", "waitSeconds",
                                       "checks",    "vars",     "values",    "placeholders",
                                       "env",       NULL};
    Reading reading = {.arena = form->config->arena};
    reading.next_need = &reading.stage.needs;
    reading.next_service = &reading.stage.services;
    if (!tm_json_get(form->object, NULL) || !tm_form_keys(form, keys)) return reading.stage;
    read_variables(&reading, form);
    const TmJson *services = tm_config_get(form->object, "services");
    if (services && services->type < TM_JSON_ARRAY)
        tm_form_fault(form, "services", "expected a list");
    guint number = 0;
    TM_JSON_EACH (service, services) read_service(&reading, form, service, ++number);
    const char *key = KEY_AMONG(form, "preChecks", "checks");
    read_needs(&reading, form, key, tm_config_get(form->object, key));
    reading.stage.wait_ms = tm_form_timeout(form, "waitSeconds", DEFAULT_WAIT_MS);
    return reading.stage;
}
