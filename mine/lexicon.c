#include "mine/lexicon.h"

#include "base/error.h"

enum { NAME_MAX_BYTES = 63 };

/* In the order of TmRole's bits, and of TmExpression. */
static const char *const role_names[] = {"read",     "search", "edit",        "test",    "build",
                                         "install",  "finish", "wait",        "other",   "answers",
                                         "compares", "quiet",  "remove",      "revert",  "patch",
                                         "shell",    "editor", "interpreter", "wrapper", NULL};
static const char *const expression_names[] = {
    "test_word",   "test_file", "scratch_file",   "assertion",      "disabled_test",
    "writes_file", "refusal",   "claims_success", "admits_failure", NULL};

static void add_role(GHashTable *names, const char *name, gsize length, guint role) {
    char *key = g_ascii_strdown(name, (gssize)length);
    role |= GPOINTER_TO_UINT(g_hash_table_lookup(names, key));
    g_hash_table_insert(names, key, GUINT_TO_POINTER(role));
}

static gboolean add_names(GHashTable *names, const TmConfig *config, const TmJson *lists,
                          GError **error) {
    if (!tm_config_check_keys(config, lists, role_names, error)) return FALSE;
    for (guint bit = 0; role_names[bit]; bit++) {
        const char **list = NULL;
        if (!tm_config_strings(config, lists, role_names[bit], &list, error)) return FALSE;
        for (; list && *list; list++) {
            add_role(names, *list, strlen(*list), 1U << bit);
            const char *space = strchr(*list, ' ');
            if (space) add_role(names, *list, space - *list, TM_ROLE_HAS_SUBCOMMANDS);
        }
    }
    return TRUE;
}

static gboolean set_expressions(TmLexicon *lexicon, const TmConfig *config,
                                const TmJson *expressions, GError **error) {
    if (!tm_config_check_keys(config, expressions, expression_names, error)) return FALSE;
    for (TmExpression i = 0; i < TM_EXPRESSIONS; i++) {
        const char *pattern = NULL;
        if (!tm_config_string(config, expressions, expression_names[i], &pattern, error))
            return FALSE;
        if (!pattern) continue;
        g_autoptr(GError) fault = NULL;
        TmRegex *builtin = lexicon->expressions[i];
        TmRegex *regex = builtin ? tm_regex_new(pattern, &fault) : tm_regex_builtin(pattern);
        if (fault)
            return tm_config_fail(config, tm_config_get(expressions, expression_names[i]), error,
                                  "%s", fault->message);
        tm_regex_free(builtin);
        lexicon->expressions[i] = regex;
    }
    return TRUE;
}

static gboolean add_section(TmLexicon *lexicon, const TmConfig *config, const TmJson *section,
                            GError **error) {
    static const char *const keys[] = {"tools", "programs", "expressions", NULL};
    lexicon->version = lexicon->version * 31 + tm_json_hash(section);
    return tm_config_check_keys(config, section, keys, error) &&
           add_names(lexicon->tools, config, tm_config_get(section, "tools"), error) &&
           add_names(lexicon->programs, config, tm_config_get(section, "programs"), error) &&
           set_expressions(lexicon, config, tm_config_get(section, "expressions"), error);
}

TmLexicon *tm_lexicon_new(const TmConfig *settings, GError **error) {
    g_autoptr(TmLexicon) lexicon = g_new0(TmLexicon, 1);
    lexicon->tools = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    lexicon->programs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(TmConfig) builtin = tm_config_builtin("mine/actions.yaml");
    if (!add_section(lexicon, builtin, builtin->root, error) ||
        !add_section(lexicon, settings, tm_config_get(settings->root, "actions"), error))
        return NULL;
    return g_steal_pointer(&lexicon);
}

void tm_lexicon_free(TmLexicon *lexicon) {
    if (!lexicon) return;
    g_hash_table_unref(lexicon->tools);
    g_hash_table_unref(lexicon->programs);
    for (TmExpression i = 0; i < TM_EXPRESSIONS; i++) tm_regex_free(lexicon->expressions[i]);
    g_free(lexicon);
}

static char *append_lower(char *to, TmText text) {
    for (gsize i = 0; i < text.length; i++)
        *to++ = text.data[i] >= 'A' && text.data[i] <= 'Z' ? text.data[i] | 0x20 : text.data[i];
    return to;
}

static guint roles_in(GHashTable *names, TmText first, TmText second) {
    char key[NAME_MAX_BYTES + 1];
    if (first.length + second.length >= NAME_MAX_BYTES) return 0;
    char *end = append_lower(key, first);
    if (second.length) *end++ = ' ';
    *append_lower(end, second) = '\0';
    return GPOINTER_TO_UINT(g_hash_table_lookup(names, key));
}

guint tm_tool_roles(const TmLexicon *lexicon, TmText tool) {
    for (gsize at = tool.length; at > 1; at--)
        if (tool.data[at - 1] == '.' || (tool.data[at - 1] == '_' && tool.data[at - 2] == '_')) {
            tool = tm_text_of(tool.data + at, tool.length - at);
            break;
        }
    return roles_in(lexicon->tools, tool, tm_text(NULL));
}

guint tm_program_roles(const TmLexicon *lexicon, TmText program, TmText subcommand) {
    guint roles = roles_in(lexicon->programs, program, subcommand);
    if (roles || !program.length || !g_ascii_isdigit(program.data[program.length - 1]))
        return roles;
    while (program.length && strchr("0123456789.-", program.data[program.length - 1]))
        program.length--;
    return roles_in(lexicon->programs, program, subcommand);
}
