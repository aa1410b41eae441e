#include "mine/fingerprint_rules.h"

#include "base/run.h"

#define RULE_FILE "mine/fingerprints.yaml"

/* Raise it when a change to the C code alters fingerprints, so that stores are reindexed. */
enum { ENGINE_VERSION = 1 };
enum { DEFAULT_WITHIN_LINES = 6, MAX_GROUP_NAME_BYTES = 32 };

static const char *const rank_names[] = {"",           "framing",   "wrapper",   "hint",
                                         "relay",      "test_note", "complaint", "error",
                                         "diagnostic", "exception", "test",      NULL};
static const char *const chain_names[] = {"", "cause", "effect_follows", NULL};
static const char *const certainty_names[] = {"", "always", "at_start", "if_followed", NULL};

static int builtin_choice(const TmJson *node, const char *key, const char *const *names) {
    const char *name = tm_json_string(node, key);
    for (int i = 0; names[i]; i++)
        if (g_str_equal(names[i], name ? name : "")) return i;
    g_error(RULE_FILE ":%u: unknown %s", node->line, key);
}

static TmRegex *builtin_regex(const TmJson *node, const char *key) {
    const char *pattern = tm_json_string(node, key);
    return pattern ? tm_regex_builtin(pattern) : NULL;
}

static void add_builtin(TmFingerprintRules *rules, const TmJson *node) {
    gint64 within = tm_json_integer(node, "within");
    TmFingerprintRule rule = {
        .id = tm_json_string(node, "id"),
        .class = tm_json_string(node, "class"),
        .family = tm_json_string(node, "family"),
        .title = tm_json_string(node, "title"),
        .says = tm_json_string(node, "says"),
        .pattern = builtin_regex(node, "pattern"),
        .then = builtin_regex(node, "then"),
        .skip = builtin_regex(node, "skip"),
        .within = within == TM_UNKNOWN ? DEFAULT_WITHIN_LINES : (guint)within,
        .rank = builtin_choice(node, "rank", rank_names),
        .chain = builtin_choice(node, "chain", chain_names),
        .certain = builtin_choice(node, "certain", certainty_names),
        .loose = tm_json_true(node, "loose"),
        .prose = tm_json_true(node, "prose"),
    };
    guint place = rules->builtin->len;
    g_assert(place < TM_RULE_SET_WORDS * TM_RULE_SET_WORD_BITS);
    if (g_str_equal(rule.id, "colour"))
        rules->colour = place;
    else
        tm_rule_set_add(rule.rank ? &rules->finders : &rules->namers, place);
    if (rule.certain) tm_rule_set_add(&rules->certain, place);
    g_array_append_val(rules->builtin, rule);
}

static gboolean check_team_rule(const TmConfig *settings, const TmJson *node,
                                const TmFingerprintRule *rule, GError **error) {
    TmClass class;
    if (rule->class && !tm_class_parse(rule->class, &class)) {
        g_autofree char *known = g_strjoinv(", ", (char **)tm_class_names);
        return tm_config_fail(settings, tm_config_get(node, "class"), error, "not one of %s",
                              known);
    }
    if (tm_regex_matches(rule->pattern, tm_text("")))
        return tm_config_fail(settings, tm_config_get(node, "pattern"), error,
                              "it matches an empty line, and so every output");
    return TRUE;
}

static gboolean add_team_rule(TmFingerprintRules *rules, const TmConfig *settings,
                              const TmJson *node, GError **error) {
    static const char *const keys[] = {"id", "pattern", "family", "class", "certain", NULL};
    TmFingerprintRule rule = {.rank = TM_RANK_TEAM};
    const char *pattern = NULL;
    gboolean certain = FALSE;
    if (!tm_config_check_keys(settings, node, keys, error) ||
        !tm_config_string(settings, node, "id", &rule.id, error) ||
        !tm_config_string(settings, node, "pattern", &pattern, error) ||
        !tm_config_string(settings, node, "family", &rule.family, error) ||
        !tm_config_string(settings, node, "class", &rule.class, error) ||
        !tm_config_boolean(settings, node, "certain", &certain, error))
        return FALSE;
    if (!rule.id || !pattern)
        return tm_config_fail(settings, node, error,
                              "a fingerprint rule needs an id and a pattern");
    for (guint i = 0; i < rules->team->len; i++)
        if (g_str_equal(g_array_index(rules->team, TmFingerprintRule, i).id, rule.id))
            return tm_config_fail(settings, tm_config_get(node, "id"), error, "given twice");
    g_autoptr(GError) fault = NULL;
    rule.pattern = tm_regex_new(pattern, &fault);
    if (!rule.pattern)
        return tm_config_fail(settings, tm_config_get(node, "pattern"), error, "%s",
                              fault->message);
    rule.certain = certain ? TM_CERTAIN_ALWAYS : TM_CERTAIN_NEVER;
    TmClass class;
    if (rule.class && tm_class_parse(rule.class, &class)) rule.class = tm_class_names[class];
    g_array_append_val(rules->team, rule);
    return check_team_rule(settings, node, &rule, error);
}

static void clear_rule(void *pointer) {
    TmFingerprintRule *rule = pointer;
    tm_regex_free(rule->pattern);
    tm_regex_free(rule->then);
    tm_regex_free(rule->skip);
}

static GArray *rule_array_new(void) {
    GArray *array = g_array_new(FALSE, FALSE, sizeof(TmFingerprintRule));
    g_array_set_clear_func(array, clear_rule);
    return array;
}

TmFingerprintRules *tm_fingerprint_rules_new(const TmConfig *settings, GError **error) {
    g_autoptr(TmFingerprintRules) rules = g_new0(TmFingerprintRules, 1);
    rules->file = tm_config_builtin(RULE_FILE);
    const TmJson *root = rules->file->root;
    rules->builtin = rule_array_new();
    rules->team = rule_array_new();
    rules->noise = g_ptr_array_new_with_free_func((GDestroyNotify)tm_regex_free);
    rules->prefix = builtin_regex(root, "prefix");
    rules->advice = builtin_regex(root, "advice");
    rules->vocabulary = tm_vocabulary_new(tm_json_get(root, "words"));
    TM_JSON_EACH (node, tm_json_get(root, "noise"))
        g_ptr_array_add(rules->noise, builtin_regex(node, NULL));
    TM_JSON_EACH (node, tm_json_get(root, "rules")) add_builtin(rules, node);
    rules->version = tm_json_hash(root) + ENGINE_VERSION;

    const TmJson *team = tm_config_get(settings->root, "fingerprints");
    if (team && !tm_json_is(team, TM_JSON_ARRAY)) {
        tm_config_fail(settings, team, error, "must be a list of rules, each starting with \"- \"");
        return NULL;
    }
    TM_JSON_EACH (node, team)
        if (!add_team_rule(rules, settings, node, error)) return NULL;
    if (rules->team->len) rules->version ^= tm_json_hash(team);
    rules->prefilter = tm_prefilter_load("fingerprints", error);
    return rules->prefilter ? g_steal_pointer(&rules) : NULL;
}

void tm_fingerprint_rules_free(TmFingerprintRules *rules) {
    if (!rules) return;
    g_array_unref(rules->builtin);
    g_array_unref(rules->team);
    g_ptr_array_unref(rules->noise);
    tm_regex_free(rules->prefix);
    tm_regex_free(rules->advice);
    tm_vocabulary_free(rules->vocabulary);
    tm_prefilter_free(rules->prefilter);
    tm_config_free(rules->file);
    g_free(rules);
}

guint64 tm_fingerprint_rules_version(const TmFingerprintRules *rules) {
    return rules->version;
}

static gboolean note_rule(guint rule, G_GNUC_UNUSED gsize end, void *set) {
    tm_rule_set_add(set, rule);
    return TRUE;
}

TmRuleSet tm_rules_triggered(const TmFingerprintRules *rules, TmText text) {
    TmRuleSet set = {0};
    tm_prefilter_scan(rules->prefilter, text, note_rule, &set);
    return set;
}

gboolean tm_rules_call_noise(const TmFingerprintRules *rules, TmText line) {
    for (guint i = 0; i < rules->noise->len; i++)
        if (tm_regex_matches(rules->noise->pdata[i], line)) return TRUE;
    return FALSE;
}

const TmFingerprintRule *tm_rules_match(const TmFingerprintRules *rules, const TmRuleSet *triggered,
                                        const TmRuleSet *among, TmText text, TmMatch *match) {
    for (guint word = 0; word < TM_RULE_SET_WORDS; word++) {
        for (guint64 bits = triggered->words[word] & among->words[word]; bits; bits &= bits - 1) {
            guint place = word * TM_RULE_SET_WORD_BITS + __builtin_ctzll(bits);
            const TmFingerprintRule *rule =
                &g_array_index(rules->builtin, TmFingerprintRule, place);
            if (tm_regex_search(rule->pattern, text, 0, match) == TM_REGEX_MATCH)
                return rule->loose && tm_rules_call_noise(rules, text) ? NULL : rule;
        }
    }
    return NULL;
}

const TmFingerprintRule *tm_team_rules_match(const TmFingerprintRules *rules, TmText line,
                                             TmMatch *match) {
    for (guint i = 0; i < rules->team->len; i++) {
        const TmFingerprintRule *rule = &g_array_index(rules->team, TmFingerprintRule, i);
        if (tm_regex_search(rule->pattern, line, 0, match) == TM_REGEX_MATCH) return rule;
    }
    return NULL;
}

TmText tm_match_group(TmRegex *regex, const TmMatch *match, const char *name) {
    int number = tm_regex_group(regex, name);
    return number < 0 ? tm_text(NULL) : match->group[number];
}

void tm_match_expand(TmRegex *regex, const TmMatch *match, const char *template, TmLine *out) {
    for (const char *open; (open = strchr(template, '{'));) {
        char name[MAX_GROUP_NAME_BYTES];
        gsize length = strcspn(open + 1, "}");
        g_strlcpy(name, open + 1, MIN(length + 1, sizeof name));
        tm_line_append(out, tm_text_of(template, open - template));
        tm_line_append(out, tm_match_group(regex, match, name));
        template = open + length + 2;
    }
    tm_line_append(out, tm_text(template));
}
