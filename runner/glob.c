#include "runner/glob.h"

#include <fnmatch.h>

/* Brackets and braces are also part of real names, as in app/[id]/page.tsx. */
static gboolean match_name(const char *pattern, const char *name) {
    return g_str_equal(pattern, name) || fnmatch(pattern, name, 0) == 0;
}

/* Matches the first `count` names. A closing `**` needs at least one, as in git. */
static gboolean match_names(char *const *pattern, char *const *names, guint count) {
    if (!*pattern || !count) return !*pattern && !count;
    if (!g_str_equal(*pattern, "**"))
        return match_name(*pattern, *names) && match_names(pattern + 1, names + 1, count - 1);
    if (!pattern[1]) return TRUE;
    for (guint skipped = 0; skipped < count; skipped++)
        if (match_names(pattern + 1, names + skipped, count - skipped)) return TRUE;
    return FALSE;
}

static gboolean match_plain(const char *pattern, GStrv names) {
    g_autofree char *tidy = tm_path_tidy(pattern + strspn(pattern, "/"));
    if (!tidy || !*tidy) return tidy != NULL;
    g_auto(GStrv) parts = g_strsplit(tidy, "/", -1);
    const char *last = parts[g_strv_length(parts) - 1];
    for (guint count = g_strv_length(names); count; count--) {
        gboolean may_end_here = !names[count] || g_str_has_suffix(pattern, "/") ||
                                !strpbrk(last, "*?[") || g_str_equal(last, names[count - 1]);
        if (may_end_here && match_names(parts, names, count)) return TRUE;
    }
    return FALSE;
}

static gboolean match_choices(const char *pattern, GStrv names) {
    const char *close = strchr(pattern, '}');
    const char *open = close ? memrchr(pattern, '{', close - pattern) : NULL;
    if (match_plain(pattern, names)) return TRUE;
    if (!open) return FALSE;
    for (const char *choice = open + 1; choice <= close; choice += strcspn(choice, ",}") + 1) {
        g_autofree char *chosen = g_strdup_printf("%.*s%.*s%s", (int)(open - pattern), pattern,
                                                  (int)strcspn(choice, ",}"), choice, close + 1);
        if (match_choices(chosen, names)) return TRUE;
    }
    return FALSE;
}

const char *tm_glob_find(const char *const *patterns, const char *path) {
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    for (; patterns && *patterns; patterns++)
        if (match_choices(*patterns, names)) return *patterns;
    return NULL;
}

typedef struct {
    GStrv pattern;
    gboolean negated, folders_only;
} Rule;

struct TmIgnoreRules {
    GHashTable *by_folder; /* "" or "src/lib/" to a GArray of Rule */
};

static void rule_clear(void *rule) {
    g_strfreev(((Rule *)rule)->pattern);
}

static void add_rule(GArray *rules, TmText line) {
    while (line.length && line.data[line.length - 1] == ' ' &&
           !(line.length > 1 && line.data[line.length - 2] == '\\'))
        line.length--;
    if (!line.length || *line.data == '#') return;
    Rule rule = {.negated = *line.data == '!', .folders_only = line.data[line.length - 1] == '/'};
    g_autofree char *text =
        g_strndup(line.data + rule.negated, line.length - rule.negated - rule.folders_only);
    g_autofree char *anchored =
        strchr(text, '/') ? g_strdup(text + (*text == '/')) : g_strconcat("**/", text, NULL);
    rule.pattern = g_strsplit(anchored, "/", -1);
    g_array_append_val(rules, rule);
}

TmIgnoreRules *tm_ignore_rules_new(const TmFiles *files, GError **error) {
    g_autoptr(TmIgnoreRules) all = g_new(TmIgnoreRules, 1);
    all->by_folder =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    for (guint i = 0; i < files->list->len; i++) {
        const TmFile *file = files->list->pdata[i];
        const char *slash = strrchr(file->path, '/'), *name = slash ? slash + 1 : file->path;
        if (!S_ISREG(file->mode) || !g_str_equal(name, ".gitignore")) continue;
        g_autoptr(GBytes) content = tm_file_content(file, error);
        if (!content) return NULL;
        GArray *rules = g_array_new(FALSE, FALSE, sizeof(Rule));
        g_array_set_clear_func(rules, rule_clear);
        TmText rest = tm_bytes_text(content), line;
        if (tm_text_starts(rest, "\xEF\xBB\xBF")) rest = tm_text_of(rest.data + 3, rest.length - 3);
        while (tm_text_next_line(&rest, &line)) add_rule(rules, line);
        g_hash_table_insert(all->by_folder, g_strndup(file->path, name - file->path), rules);
    }
    return g_steal_pointer(&all);
}

void tm_ignore_rules_free(TmIgnoreRules *rules) {
    if (!rules) return;
    g_hash_table_unref(rules->by_folder);
    g_free(rules);
}

/* The last rule that matches decides, and a deeper file comes later. */
static gboolean is_excluded(const TmIgnoreRules *all, GStrv names, guint count) {
    gboolean excluded = FALSE, is_folder = names[count] != NULL;
    g_autoptr(GString) folder = g_string_new(NULL);
    for (guint depth = 0; depth < count; depth++) {
        const GArray *rules = g_hash_table_lookup(all->by_folder, folder->str);
        for (guint i = 0; rules && i < rules->len; i++) {
            const Rule *rule = &g_array_index(rules, Rule, i);
            if ((is_folder || !rule->folders_only) &&
                match_names(rule->pattern, names + depth, count - depth))
                excluded = !rule->negated;
        }
        g_string_append_printf(folder, "%s/", names[depth]);
    }
    return excluded;
}

gboolean tm_ignored(const TmIgnoreRules *rules, const char *path) {
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    for (guint count = 1; names[count - 1]; count++)
        if (is_excluded(rules, names, count)) return TRUE;
    return FALSE;
}
