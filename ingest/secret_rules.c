#include "ingest/secret_rules.h"

#include "base/resource.h"

enum { MAX_WORD_BYTES = 24, MAX_KIND_BYTES = 40, MIN_VALUE_BYTES = 6 };

/* Raise it when a change to the code changes what is redacted. */
enum { CODE_VERSION = 2 };

static const char RULE_FILE[] = "ingest/secrets.yaml";

static void clear_rule(void *rule) {
    tm_regex_free(((TmSecretRule *)rule)->regex);
}

static void clear_value(void *value) {
    g_free(((TmSecretValue *)value)->text);
}

static GArray *array_new(guint element_size, GDestroyNotify clear) {
    GArray *array = g_array_new(FALSE, FALSE, element_size);
    g_array_set_clear_func(array, clear);
    return array;
}

static guint place_among(const char *const *names, const char *name, guint otherwise) {
    for (guint i = 0; name && names[i]; i++)
        if (g_str_equal(names[i], name)) return i;
    g_assert(!name);
    return otherwise;
}

static TmRegex *builtin_pattern(const TmSecretRules *rules, const char *pattern) {
    g_autoptr(GString) whole = g_string_new(pattern);
    g_string_replace(whole, "(?&password_field)",
                     tm_json_string(rules->file->root, "syntax.password_field"), 0);
    return tm_regex_builtin(whole->str);
}

static TmSecretRule builtin_rule(const TmSecretRules *rules, const TmJson *node) {
    static const char *const finders[] = {"word",      "line",       "text",    "name",
                                          "key-after", "key-before", "encoded", "insert",
                                          "grid",      "copy",       NULL};
    static const char *const signs[] = {"none", "faint", "token", "password", "typed", NULL};
    TmSecretRule rule = {
        .kind = tm_json_string(node, "id"),
        .finder = place_among(finders, tm_json_string(node, "find"), TM_FIND_WORD),
        .sign = place_among(signs, tm_json_string(node, "sign"), TM_SIGN_CERTAIN),
    };
    const char *pattern = tm_json_string(node, "pattern"), *rest = tm_json_string(node, "rest");
    g_autofree char *token =
        rest ? g_strconcat("(?<![A-Za-z0-9])(?:", tm_json_string(node, "trigger"), ")", rest, NULL)
             : NULL;
    rule.crosses_lines = rule.finder == TM_FIND_TEXT;
    if (pattern || token) rule.regex = builtin_pattern(rules, pattern ? pattern : token);
    return rule;
}

static void add_builtin_rules(TmSecretRules *rules, const char *list) {
    TM_JSON_EACH (node, tm_json_get(rules->file->root, list)) {
        TmSecretRule rule = builtin_rule(rules, node);
        g_array_append_val(rules->builtin, rule);
    }
}

static void load_words(TmSecretRules *rules) {
    guint list_bit = 1;
    TM_JSON_EACH (list, tm_json_get(rules->file->root, "words")) {
        char *rest = tm_arena_strdup(rules->file->arena, tm_json_string(list, NULL));
        for (char *word; (word = strsep(&rest, " "));) {
            guint lists = GPOINTER_TO_UINT(g_hash_table_lookup(rules->words, word));
            g_hash_table_insert(rules->words, word, GUINT_TO_POINTER(lists | list_bit));
        }
        list_bit <<= 1;
    }
}

guint tm_secret_word(const TmSecretRules *rules, TmText word) {
    char lower[MAX_WORD_BYTES + 1];
    if (word.length > MAX_WORD_BYTES) return 0;
    for (gsize i = 0; i < word.length; i++)
        lower[i] = (char)(word.data[i] | (g_ascii_isupper(word.data[i]) ? 0x20 : 0));
    lower[word.length] = '\0';
    return GPOINTER_TO_UINT(g_hash_table_lookup(rules->words, lower));
}

static void load_builtin(TmSecretRules *rules) {
    rules->file = tm_config_builtin(RULE_FILE);
    rules->version = tm_hash(tm_resource(RULE_FILE), CODE_VERSION);
    add_builtin_rules(rules, "rules");
    rules->first_unmarked = rules->builtin->len;
    add_builtin_rules(rules, "unmarked");
    TmRegex **syntax = rules->syntax;
    TM_JSON_EACH (node, tm_json_get(rules->file->root, "syntax"))
        *syntax++ = tm_regex_builtin(tm_json_string(node, NULL));
    load_words(rules);
}

/* A kind must fit in a mark that is recognised again, and that is harmless in JSON. */
static const char *tidy_kind(TmSecretRules *rules, const char *kind) {
    char *tidy = tm_arena_copy(rules->file->arena, kind, MIN(strlen(kind), MAX_KIND_BYTES));
    return *tidy ? g_strcanon(tidy, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.-", '-') : "custom";
}

/* Errs towards yes: any escape, class, range or option that is not known to keep to one line. */
static gboolean may_cross_lines(const char *pattern) {
    return g_regex_match_simple("[\\x00-\\x1f]|\\\\[^dwSbBK\\W]|\\[[\\^:]|\\(\\*|\\(\\?[a-z^-]*s",
                                pattern, G_REGEX_RAW, 0);
}

/* Reads a bare pattern, or a mapping that has one. */
static TmRegex *team_pattern(TmSecretRules *rules, const TmConfig *settings, const TmJson *node,
                             TmSecretRule *rule, GError **error) {
    const char **kind = &rule->kind;
    static const char *const keys[] = {"pattern", "regex",       "id", "name",
                                       "kind",    "description", NULL};
    const char *pattern = NULL, *description = NULL;
    const char **targets[] = {&pattern, &pattern, kind, kind, kind, &description};
    if (node->type == TM_JSON_OBJECT) {
        if (!tm_config_check_keys(settings, node, keys, error)) return NULL;
        for (gsize i = 0; keys[i]; i++)
            if (!tm_config_string(settings, node, keys[i], targets[i], error)) return NULL;
    } else if (node->type != TM_JSON_ARRAY) {
        pattern = tm_json_as_string(rules->file->arena, node, NULL);
    }
    if (!pattern) {
        tm_config_fail(settings, node, error,
                       "expected a regular expression in single quotes, or 'pattern: ...'");
        return NULL;
    }
    g_autoptr(GError) fault = NULL;
    g_autoptr(TmRegex) regex = tm_regex_new(pattern, &fault);
    if (!regex || tm_regex_matches(regex, tm_text(""))) {
        tm_config_fail(settings, node, error, "%s",
                       fault ? fault->message : "this pattern matches even an empty text");
        return NULL;
    }
    rules->version = tm_hash(tm_text(pattern), tm_hash(tm_text(*kind), rules->version));
    rule->crosses_lines = may_cross_lines(pattern);
    g_autofree char *by_line =
        g_strconcat(g_str_has_prefix(pattern, "(*") ? "" : "(?m)", pattern, NULL);
    return tm_regex_builtin(by_line);
}

static gboolean add_team_rule(TmSecretRules *rules, const TmConfig *settings, const TmJson *node,
                              GError **error) {
    TmSecretRule rule = {.kind = "custom", .finder = TM_FIND_TEXT, .sign = TM_SIGN_CERTAIN};
    rule.regex = team_pattern(rules, settings, node, &rule, error);
    if (!rule.regex) return FALSE;
    rule.kind = tidy_kind(rules, rule.kind);
    g_array_append_val(rules->team, rule);
    return TRUE;
}

static gboolean add_allowed(TmSecretRules *rules, const TmConfig *settings, const TmJson *node,
                            GError **error) {
    rules->version++; /* the same pattern as a rule is another version */
    TmRegex *regex = team_pattern(rules, settings, node, &(TmSecretRule){.kind = ""}, error);
    if (regex) g_ptr_array_add(rules->allowed, regex);
    return regex != NULL;
}

static gboolean load_team(TmSecretRules *rules, const TmConfig *settings, GError **error) {
    static const char *const keys[] = {"rules", "allow", NULL};
    const TmJson *section = tm_config_get(settings->root, "redaction");
    if (!tm_config_check_keys(settings, section, keys, error)) return FALSE;
    for (gsize i = 0; keys[i]; i++) {
        gboolean (*add)(TmSecretRules *, const TmConfig *, const TmJson *, GError **) =
            i == 0 ? add_team_rule : add_allowed;
        const TmJson *list = tm_config_get(section, keys[i]);
        if (tm_json_is(list, TM_JSON_ARRAY)) {
            TM_JSON_EACH (node, list)
                if (!add(rules, settings, node, error)) return FALSE;
        } else if (list && !add(rules, settings, list, error)) {
            return FALSE;
        }
    }
    return TRUE;
}

TmSecretRules *tm_secret_rules_new(const TmConfig *settings, GError **error) {
    g_autoptr(TmSecretRules) rules = g_new0(TmSecretRules, 1);
    rules->builtin = array_new(sizeof(TmSecretRule), clear_rule);
    rules->team = array_new(sizeof(TmSecretRule), clear_rule);
    rules->values = array_new(sizeof(TmSecretValue), clear_value);
    rules->allowed = g_ptr_array_new_with_free_func((GDestroyNotify)tm_regex_free);
    rules->words = g_hash_table_new(g_str_hash, g_str_equal);
    rules->clean_texts = g_new0(TmHashSlot, TM_REMEMBERED_TEXTS);
    load_builtin(rules);
    rules->prefilter = tm_prefilter_load("secrets", error);
    if (!rules->prefilter || !load_team(rules, settings, error)) return NULL;
    return g_steal_pointer(&rules);
}

void tm_secret_rules_free(TmSecretRules *rules) {
    if (!rules) return;
    for (gsize i = 0; i < TM_SYNTAX_COUNT; i++) tm_regex_free(rules->syntax[i]);
    g_hash_table_unref(rules->words);
    g_ptr_array_unref(rules->allowed);
    g_array_unref(rules->values);
    g_array_unref(rules->team);
    g_array_unref(rules->builtin);
    tm_prefilter_free(rules->prefilter);
    tm_config_free(rules->file);
    g_free((void *)rules->clean_texts);
    g_free(rules);
}

guint64 tm_secret_rules_version(const TmSecretRules *rules) {
    return rules->version;
}

static void take_spelling(TmSecretRules *rules, const char *kind, char *text) {
    TmSecretValue value = {kind, text};
    gboolean wanted = strlen(text) >= MIN_VALUE_BYTES;
    for (guint i = 0; wanted && i < rules->values->len; i++)
        wanted = !g_str_equal(g_array_index(rules->values, TmSecretValue, i).text, text);
    if (wanted)
        g_array_append_val(rules->values, value);
    else
        g_free(text);
}

/* Inside a longer base64 text a value has one of three spellings, by its offset. The characters
 * at either end that also depend on its neighbours are left off. */
static void add_base64_spellings(TmSecretRules *rules, const char *kind, const char *value) {
    for (gsize shift = 0; shift < 3; shift++) {
        g_autofree char *shifted = g_strconcat(&"  "[2 - shift], value, NULL);
        gsize length = strlen(shifted), first = (shift * 8 + 5) / 6;
        g_autofree char *encoded = g_base64_encode((const guchar *)shifted, length);
        if (!shift) take_spelling(rules, kind, g_strdup(encoded));
        encoded[length * 8 / 6] = '\0';
        take_spelling(rules, kind, g_strdup(encoded + first));
        g_strdelimit(g_strdelimit(encoded, "+", '-'), "/", '_');
        take_spelling(rules, kind, g_strdup(encoded + first));
    }
}

void tm_secret_rules_add_value(TmSecretRules *rules, const char *kind, const char *value) {
    g_autofree char *bare = g_strstrip(g_strdup(value));
    if (strlen(bare) < MIN_VALUE_BYTES) return;
    kind = tidy_kind(rules, kind);
    take_spelling(rules, kind, g_strdup(bare));
    take_spelling(rules, kind, g_uri_escape_string(bare, NULL, FALSE));
    take_spelling(rules, kind, g_strdelimit(g_strdup(bare), " ", '+'));
    add_base64_spellings(rules, kind, bare);
    g_autofree char *valid = g_utf8_make_valid(bare, -1);
    g_autoptr(GString) json = g_string_new(NULL);
    tm_json_write_text(json, tm_text(valid));
    take_spelling(rules, kind, g_strndup(json->str + 1, json->len - 2));
}
