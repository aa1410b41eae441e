#include "mine/taxonomy.h"

#include "base/error.h"
#include "base/regex.h"

#include <fnmatch.h>

enum { ANY = -1, WHEN_NEVER = TM_WHEN_HIDDEN << 1 };

/* In the order of TmWhen's bits. */
static const char *const when_names[] = {"unrecovered", "last", "late", "hidden", "never", NULL};

typedef struct {
    int kind, has_class, class, when; /* places in their lists of names, or ANY */
    const char *rule, *gate;
    TmRegex *title;
} Rule;

struct TmTaxonomy {
    GArray *rules;
    TmConfig *builtin;
    guint64 version;
};

static gboolean find_name(const char *typed, const char *const *names, int *place, GError **error) {
    for (*place = 0; names[*place]; ++*place)
        if (tm_config_same_key(typed, names[*place])) return TRUE;
    const char *meant = tm_text_suggest(typed, names);
    if (meant)
        return tm_fail(error, TM_ERROR_USAGE, "'%s' is unknown; did you mean %s?", typed, meant);
    g_autofree char *list = g_strjoinv(", ", (char **)names);
    return tm_fail(error, TM_ERROR_USAGE, "'%s' is not one of %s", typed, list);
}

gboolean tm_class_from_words(const char *typed, TmClass *class, GError **error) {
    int place = 0;
    if (tm_class_parse(typed, class)) return TRUE;
    if (!find_name(typed, tm_class_names, &place, error))
        return tm_fail_within(error, "the class ");
    *class = place;
    return TRUE;
}

static gboolean read_choice(const TmConfig *config, const TmJson *entry, const char *key,
                            const char *const *names, int *place, GError **error) {
    const char *typed = NULL;
    g_autoptr(GError) fault = NULL;
    *place = ANY;
    if (!tm_config_string(config, entry, key, &typed, error)) return FALSE;
    return !typed || find_name(typed, names, place, &fault) ||
           tm_config_fail(config, tm_config_get(entry, key), error, "%s", fault->message);
}

static gboolean add_rule(TmTaxonomy *taxonomy, const TmConfig *config, const TmJson *entry,
                         GError **error) {
    static const char *const keys[] = {"id",   "kind", "rule",  "title", "has_class",
                                       "gate", "when", "class", NULL};
    Rule rule = {0};
    const char *title = NULL;
    if (!tm_config_check_keys(config, entry, keys, error) ||
        !read_choice(config, entry, "kind", tm_pattern_kind_names, &rule.kind, error) ||
        !read_choice(config, entry, "has_class", tm_class_names, &rule.has_class, error) ||
        !read_choice(config, entry, "class", tm_class_names, &rule.class, error) ||
        !read_choice(config, entry, "when", when_names, &rule.when, error) ||
        !tm_config_string(config, entry, "rule", &rule.rule, error) ||
        !tm_config_string(config, entry, "gate", &rule.gate, error) ||
        !tm_config_string(config, entry, "title", &title, error))
        return FALSE;
    if (rule.kind == ANY && rule.has_class == ANY && !rule.rule && !rule.gate && !title)
        return tm_config_fail(config, entry, error,
                              "a rule needs a kind, rule, title, has_class or gate to go by");
    g_autoptr(GError) fault = NULL;
    if (title)
        rule.title =
            config == taxonomy->builtin ? tm_regex_builtin(title) : tm_regex_new(title, &fault);
    if (fault)
        return tm_config_fail(config, tm_config_get(entry, "title"), error, "%s", fault->message);
    g_array_append_val(taxonomy->rules, rule);
    return TRUE;
}

static gboolean add_rules(TmTaxonomy *taxonomy, const TmConfig *config, const TmJson *list,
                          GError **error) {
    if (list && list->type != TM_JSON_ARRAY)
        return tm_config_fail(config, list, error, "expected a list of rules");
    taxonomy->version = taxonomy->version * 31 + tm_json_hash(list);
    TM_JSON_EACH (entry, list)
        if (!add_rule(taxonomy, config, entry, error)) return FALSE;
    return TRUE;
}

static void rule_clear(void *rule) {
    tm_regex_free(((Rule *)rule)->title);
}

TmTaxonomy *tm_taxonomy_new(const TmConfig *settings, GError **error) {
    g_autoptr(TmTaxonomy) taxonomy = g_new0(TmTaxonomy, 1);
    taxonomy->rules = g_array_new(FALSE, FALSE, sizeof(Rule));
    g_array_set_clear_func(taxonomy->rules, rule_clear);
    taxonomy->builtin = tm_config_builtin("mine/taxonomy.yaml");
    if (!add_rules(taxonomy, settings, tm_config_get(settings->root, "taxonomy"), error) ||
        !add_rules(taxonomy, taxonomy->builtin, taxonomy->builtin->root, error))
        return NULL;
    return g_steal_pointer(&taxonomy);
}

void tm_taxonomy_free(TmTaxonomy *taxonomy) {
    if (!taxonomy) return;
    g_array_unref(taxonomy->rules);
    tm_config_free(taxonomy->builtin);
    g_free(taxonomy);
}

guint64 tm_taxonomy_version(const TmTaxonomy *taxonomy) {
    return taxonomy->version;
}

static gboolean names_rule(const char *wanted, const char *rule) {
    if (g_ascii_isalpha(*wanted) && *wanted != *rule) return FALSE; /* settles nearly all */
    return strchr(wanted, '*') ? fnmatch(wanted, rule, 0) == 0 : g_str_equal(wanted, rule);
}

static gboolean fits(const Rule *rule, const TmPattern *pattern) {
    return (rule->kind == ANY || rule->kind == (int)pattern->kind) &&
           (rule->has_class == ANY || rule->has_class == (int)pattern->class) &&
           (!rule->rule || names_rule(rule->rule, pattern->rule)) &&
           (!rule->title || tm_regex_matches(rule->title, tm_text(pattern->title)));
}

static guint condition_of(const Rule *rule) {
    return rule->when == ANY ? 0 : 1U << rule->when;
}

void tm_classify_pattern(const TmTaxonomy *taxonomy, TmPattern *pattern) {
    for (guint i = 0; i < taxonomy->rules->len; i++) {
        const Rule *rule = &g_array_index(taxonomy->rules, Rule, i);
        if (rule->gate || condition_of(rule) & (TM_WHEN_LATE | TM_WHEN_HIDDEN) ||
            !fits(rule, pattern))
            continue;
        if (rule->class != ANY) pattern->class = rule->class;
        return;
    }
}

TmSuspicion tm_suspect(const TmTaxonomy *taxonomy, const TmPattern *pattern, guint when,
                       const char *gate) {
    for (guint i = 0; i < taxonomy->rules->len; i++) {
        const Rule *rule = &g_array_index(taxonomy->rules, Rule, i);
        guint condition = condition_of(rule);
        if ((condition & ~(when | WHEN_NEVER)) ||
            (rule->gate && g_strcmp0(rule->gate, gate) != 0) || !fits(rule, pattern))
            continue;
        if (condition == WHEN_NEVER) break;
        return (TmSuspicion){rule->class == ANY ? pattern->class : (TmClass)rule->class, i};
    }
    return (TmSuspicion){TM_CLASS_UNCLASSIFIED, G_MAXUINT};
}
