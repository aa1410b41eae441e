#include "runner/form.h"

#include "runner/files.h"
#include "runner/sandbox.h"

#include <errno.h>

enum { LONGEST_TIMEOUT_S = 365 * 24 * 3600 };

void tm_form_note(const TmForm *form, GError **error) {
    if (!*error) return;
    g_ptr_array_add(form->faults, form->place
                                      ? g_strdup_printf("%s (%s)", (*error)->message, form->place)
                                      : g_strdup((*error)->message));
    g_clear_error(error);
}

void tm_form_fault(const TmForm *form, const char *key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const TmJson *node = tm_config_get(form->object, key), missing = {.key = key};
    GError *error = NULL;
    tm_config_fail(form->config, node ? node : &missing, &error, "%s", cause);
    tm_form_note(form, &error);
}

gboolean tm_form_keys(const TmForm *form, const char *const *known) {
    GError *error = NULL;
    if (!tm_json_is(form->object, TM_JSON_OBJECT)) {
        tm_config_fail(form->config, form->object, &error,
                       "expected keys with values, such as '%s'", known[0]);
        tm_form_note(form, &error);
        return FALSE;
    }
    guint before = form->faults->len;
    TM_JSON_EACH (member, form->object) {
        TmJson *alone = tm_json_new(form->config->arena, TM_JSON_OBJECT);
        TmJson *copy = tm_arena_new0(form->config->arena, TmJson, 1);
        *copy = *member;
        copy->next = NULL;
        tm_json_link(alone, copy);
        tm_config_check_keys(form->config, alone, known, &error);
        tm_form_note(form, &error);
    }
    if (form->faults->len == before)
        tm_config_check_keys(form->config, form->object, known, &error);
    tm_form_note(form, &error);
    return TRUE;
}

TmForm tm_form_within(const TmForm *form, const char *key, const TmJson *object, guint number) {
    TmForm inner = *form;
    inner.object = object;
    inner.place = number ? tm_arena_printf(form->config->arena, "item %u of %s", number, key)
                         : tm_arena_printf(form->config->arena, "in %s", key);
    return inner;
}

const TmJson *tm_form_array(const TmForm *form, const char *key) {
    const TmJson *node = tm_config_get(form->object, key);
    if (!node || node->type == TM_JSON_ARRAY) return node;
    tm_form_fault(form, key, "expected a list");
    return NULL;
}

const char *tm_form_text(const TmForm *form, const char *key) {
    const char *text = NULL;
    GError *error = NULL;
    tm_config_string(form->config, form->object, key, &text, &error);
    tm_form_note(form, &error);
    return text && tm_text_trim(tm_text(text)).length ? text : NULL;
}

const char *tm_form_required(const TmForm *form, const char *key) {
    guint before = form->faults->len;
    const char *text = tm_form_text(form, key);
    if (!text && form->faults->len == before) tm_form_fault(form, key, "is missing");
    return text;
}

int tm_form_choice(const TmForm *form, const char *key, const char *const *choices, int otherwise) {
    const char *text = tm_form_text(form, key);
    if (!text) return otherwise;
    for (int i = 0; choices[i]; i++)
        if (tm_config_same_key(text, choices[i])) return i;
    g_autofree char *all = g_strjoinv(", ", (char **)choices);
    tm_form_fault(form, key, "unknown value '%s'; it may be %s", text, all);
    return otherwise;
}

gboolean tm_form_flag(const TmForm *form, const char *key, gboolean otherwise) {
    GError *error = NULL;
    tm_config_boolean(form->config, form->object, key, &otherwise, &error);
    tm_form_note(form, &error);
    return otherwise;
}

double tm_form_positive(const TmForm *form, const char *key, double otherwise) {
    double number = NAN;
    GError *error = NULL;
    tm_config_number(form->config, form->object, key, &number, &error);
    tm_form_note(form, &error);
    if (number <= 0) tm_form_fault(form, key, "must be positive, not %g", number);
    return number > 0 ? number : otherwise;
}

gint64 tm_form_count(const TmForm *form, const char *key) {
    double number = tm_form_positive(form, key, 0);
    if (number != floor(number)) tm_form_fault(form, key, "must be a whole number");
    return (gint64)fmin(number, G_MAXINT32);
}

gint64 tm_form_timeout(const TmForm *form, const char *key, gint64 otherwise_ms) {
    double seconds = tm_form_positive(form, key, 0);
    return seconds ? (gint64)ceil(fmin(seconds, LONGEST_TIMEOUT_S) * 1000) : otherwise_ms;
}

const char **tm_form_list(const TmForm *form, const char *key) {
    const char **list = tm_arena_new0(form->config->arena, const char *, 1);
    GError *error = NULL;
    tm_config_strings(form->config, form->object, key, &list, &error);
    tm_form_note(form, &error);
    return list;
}

const char **tm_form_names(const TmForm *form, const char *key) {
    const char **names = tm_form_list(form, key);
    for (const char **name = names; *name; name++)
        if (!**name || strpbrk(*name, "= \t$*"))
            tm_form_fault(form, key, "item %td is not a name; values come from the environment",
                          name - names + 1);
    return names;
}

const char **tm_form_hosts(const TmForm *form, const char *key) {
    if (!tm_config_get(form->object, key)) return NULL;
    const char **hosts = tm_form_list(form, key);
    if (hosts[0] && !hosts[1]) {
        g_autofree char *word = g_ascii_strdown(*hosts, -1);
        if (g_strv_contains((const char *[]){"none", "false", "no", "off", NULL}, word))
            *hosts = NULL;
        else if (g_strv_contains((const char *[]){TM_WHOLE_NETWORK, "true", "yes", "on", NULL},
                                 word))
            *hosts = TM_WHOLE_NETWORK;
    }
    for (const char **host = hosts; *host; host++) {
        g_autoptr(GNetworkAddress) address = tm_proxy_parse_host(*host);
        if (!address) tm_form_fault(form, key, "'%s' is not HOST or HOST:PORT", *host);
    }
    return hosts;
}

const char *tm_form_path(const TmForm *form, const char *key, const char *path) {
    if (!path) return NULL;
    g_autofree char *real = tm_path_resolve(form->base, path);
    if (!real) tm_form_fault(form, key, "%s: %s", path, g_strerror(errno));
    return tm_arena_strdup(form->config->arena, real);
}

const char **tm_form_paths(const TmForm *form, const char *key) {
    const char **paths = tm_form_list(form, key), **kept = paths;
    for (const char **path = paths; *path; path++) {
        const char *real = tm_form_path(form, key, *path);
        if (real) *kept++ = real;
    }
    *kept = NULL;
    return paths;
}

const char *tm_form_inner_path(const TmForm *form, const char *key, const char *path) {
    if (!path) return NULL;
    g_autofree char *tidy = tm_path_tidy(path);
    if (!tidy) tm_form_fault(form, key, "%s is outside the workspace", path);
    return tm_arena_strdup(form->config->arena, tidy);
}
