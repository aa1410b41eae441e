#include "runner/guards.h"

#include "base/regex.h"
#include "runner/diff.h"

enum { NAMED, PLACED, HOSTS, COMMENTS, DECLARATIONS, ASSERTIONS, DISABLERS, WORDS, RULES };

static const char *const rule_names[RULES] = {"named_tests", "placed_tests", "hosts_of_tests",
                                              "comments",    "declarations", "assertions",
                                              "disablers",   "words"};

const char *const tm_guard_names[] = {"testsKept", "assertionsKept", "noSecrets", NULL};

struct TmGuards {
    TmRegex *rules[RULES];
    TmSecretRules *secrets;
    TmArena *arena;
};

TmGuards *tm_guards_new(const TmConfig *settings, const char *const *variables, GError **error) {
    TmSecretRules *secrets = tm_secret_rules_new(settings, error);
    if (!secrets) return NULL;
    TmGuards *guards = g_new(TmGuards, 1);
    guards->secrets = secrets;
    guards->arena = tm_arena_new();
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    TmRedactor *redactor = tm_redactor_new(secrets);
    for (; *variables; variables++) {
        TmText value = tm_text(g_getenv(*variables));
        TmSecretName name = tm_redactor_read_name(redactor, tm_text(*variables));
        if (value.length && name.sign && tm_redact_value(redactor, name, value).data != value.data)
            g_ptr_array_add(values, (char *)value.data);
    }
    tm_redactor_free(redactor);
    for (guint i = 0; i < values->len; i++)
        tm_secret_rules_add_value(secrets, "variable", values->pdata[i]);

    g_autoptr(TmConfig) config = tm_config_builtin("runner/guards.yaml");
    for (int rule = 0; rule < RULES; rule++) {
        const char **choices = NULL;
        tm_config_strings(config, config->root, rule_names[rule], &choices, NULL);
        g_autofree char *joined = g_strjoinv("|", (char **)choices);
        guards->rules[rule] =
            tm_regex_builtin(tm_arena_printf(guards->arena, "(?m)(?|%s)", joined));
    }
    return guards;
}

void tm_guards_free(TmGuards *guards) {
    if (!guards) return;
    for (int rule = 0; rule < RULES; rule++) tm_regex_free(guards->rules[rule]);
    tm_secret_rules_free(guards->secrets);
    tm_arena_free(guards->arena);
    g_free(guards);
}

/* Finds the next match from `*from`, and moves that past it. */
static gboolean next_match(TmRegex *regex, TmText text, gsize *from, TmMatch *match) {
    if (tm_regex_search(regex, text, *from, match) != TM_REGEX_MATCH) return FALSE;
    *from = match->group[0].data - text.data + match->group[0].length;
    return TRUE;
}

static guint count_matches(TmRegex *regex, TmText text) {
    guint count = 0;
    TmMatch match;
    for (gsize from = 0; next_match(regex, text, &from, &match);) count++;
    return count;
}

static TmText without_comments(const TmGuards *guards, TmText text, TmArena *arena) {
    char *code = tm_arena_copy(arena, text.data, text.length);
    TmMatch match;
    for (gsize from = 0; next_match(guards->rules[COMMENTS], text, &from, &match);)
        memset(code + from - match.group[0].length, ' ', match.group[0].length);
    return tm_text_of(code, text.length);
}

/* A file of tests that declares none, such as a script, is one test itself. */
typedef struct {
    const char *path, *name; /* no name for a whole file */
    guint64 body;            /* a hash that ignores white space */
    guint64 rest;            /* one that ignores the words of its name too */
    int standing;            /* NAMED, PLACED or HOSTS: the lower, the surer it is run */
    gboolean taken;
} Test;

/* The changed files before or after. */
typedef struct {
    GArray *tests;
    guint assertions, disablers;
} Side;

static guint64 hash_of_body(const char *from, const char *to) {
    g_autoptr(GString) dense = g_string_new(NULL);
    for (; from < to; from++)
        if (!g_ascii_isspace(*from)) g_string_append_c(dense, *from);
    return tm_hash(tm_text_in(dense), 0);
}

/* Renaming get_user changes both the name and the body of test_get_user, but not this. */
static guint64 hash_without_name(const TmGuards *guards, const char *name, TmText body) {
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    TmMatch match;
    for (gsize from = 0; next_match(guards->rules[WORDS], tm_text(name), &from, &match);)
        g_hash_table_add(named,
                         g_ascii_strdown(match.group[0].data, (gssize)match.group[0].length));
    guint64 hash = 0;
    for (gsize from = 0; next_match(guards->rules[WORDS], body, &from, &match);) {
        g_autofree char *word = g_ascii_strdown(match.group[0].data, (gssize)match.group[0].length);
        if (!g_hash_table_contains(named, word)) hash = tm_hash(tm_text(word), hash);
    }
    return hash;
}

static void find_tests(const TmGuards *guards, TmText code, Test test, GArray *tests,
                       TmArena *arena) {
    TmMatch match;
    gsize from = 0;
    gboolean more = next_match(guards->rules[DECLARATIONS], code, &from, &match);
    const char *end = code.data + code.length;
    test.body = test.rest = hash_of_body(code.data, end);
    if (!more && test.standing != HOSTS && tm_text_trim(code).length)
        g_array_append_val(tests, test);
    while (more) {
        const char *body = code.data + from;
        g_autofree char *name =
            g_utf8_make_valid(match.group[1].data, (gssize)match.group[1].length);
        test.name = tm_arena_strdup(arena, name);
        more = next_match(guards->rules[DECLARATIONS], code, &from, &match);
        const char *next = more ? match.group[0].data : end;
        test.body = hash_of_body(body, next);
        test.rest = hash_without_name(guards, name, tm_text_of(body, next - body));
        g_array_append_val(tests, test);
    }
}

/* Above its tests a source file holds the product, whose assertions are free to go. */
static TmText tests_within(const TmGuards *guards, TmText code) {
    const char *start = tm_text_find(code, "#[cfg(test)]"), *end = code.data + code.length;
    TmMatch match;
    gsize from = 0;
    if (!start)
        start = next_match(guards->rules[DECLARATIONS], code, &from, &match) ? match.group[0].data
                                                                             : end;
    return tm_text_of(start, end - start);
}

static void read_side(const TmGuards *guards, const char *path, const TmFile *file, GBytes *content,
                      Side *side, TmArena *arena) {
    int standing = NAMED;
    while (standing <= HOSTS && !tm_regex_matches(guards->rules[standing], tm_text(path)))
        standing++;
    TmText text = tm_bytes_text(content);
    if (standing > HOSTS || !file || !S_ISREG(file->mode) || tm_looks_binary(text)) return;
    TmText code = without_comments(guards, text, arena);
    find_tests(guards, code, (Test){.path = path, .standing = standing}, side->tests, arena);
    side->assertions += count_matches(guards->rules[ASSERTIONS],
                                      standing == HOSTS ? tests_within(guards, code) : code);
    side->disablers += count_matches(guards->rules[DISABLERS], code);
}

typedef enum { IN_PLACE, MOVED, RENAMED, RENAMED_WITH_ITS_SUBJECT, WAYS } Way;

static char *key_of(const Test *test, Way way) {
    const char *slash = strrchr(test->path, '/');
    const char *name = test->name ? test->name : slash ? slash + 1 : test->path;
    if (way >= RENAMED)
        return g_strdup_printf("%" G_GUINT64_FORMAT, way == RENAMED ? test->body : test->rest);
    /* A formatter changes the marks around a name. */
    return g_strdelimit(g_strconcat(way == IN_PLACE ? test->path : "", "\n", name, NULL), "'`",
                        '"');
}

/* Pairs each old test with at most one new test that stands for it in this way. */
static void pair_tests(GArray *before, GArray *after, Way way) {
    g_autoptr(GHashTable) heirs =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
    for (guint i = 0; i < after->len; i++) {
        Test *test = &g_array_index(after, Test, i);
        if (test->taken) continue;
        g_autofree char *key = key_of(test, way);
        GQueue *queue = g_hash_table_lookup(heirs, key);
        if (!queue) g_hash_table_insert(heirs, g_steal_pointer(&key), queue = g_queue_new());
        g_queue_push_tail(queue, test);
    }
    for (guint i = 0; i < before->len; i++) {
        Test *test = &g_array_index(before, Test, i);
        g_autofree char *key = key_of(test, way);
        GQueue *queue = test->taken ? NULL : g_hash_table_lookup(heirs, key);
        Test *heir = queue ? g_queue_pop_head(queue) : NULL;
        if (heir && heir->standing <= test->standing) heir->taken = test->taken = TRUE;
    }
}

static void report_lost_tests(GArray *before, GArray *after, GString *offences) {
    for (Way way = IN_PLACE; way < WAYS; way++) pair_tests(before, after, way);
    g_autoptr(GHashTable) still_tested = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < after->len; i++)
        g_hash_table_add(still_tested, (char *)g_array_index(after, Test, i).path);
    for (guint i = 0; i < before->len; i++) {
        const Test *test = &g_array_index(before, Test, i);
        if (test->taken) continue;
        if (test->name)
            g_string_append_printf(offences, "test deleted: %s in %s\n", test->name, test->path);
        else if (!g_hash_table_contains(still_tested, test->path))
            g_string_append_printf(offences, "test deleted: %s\n", test->path);
    }
}

static void inspect_tests(const TmGuards *guards, const GArray *changes, GString **offences) {
    g_autoptr(TmArena) arena = tm_arena_new();
    g_autoptr(GArray) old_tests = g_array_new(FALSE, FALSE, sizeof(Test));
    g_autoptr(GArray) new_tests = g_array_new(FALSE, FALSE, sizeof(Test));
    g_autoptr(GString) fewer = g_string_new(NULL), switched_off = g_string_new(NULL);
    Side before = {.tests = old_tests}, after = {.tests = new_tests};
    for (guint i = 0; i < changes->len; i++) {
        const TmFileChange *change = &g_array_index(changes, TmFileChange, i);
        Side was = before, is = after;
        read_side(guards, change->path, change->was, change->before, &before, arena);
        read_side(guards, change->path, change->is, change->after, &after, arena);
        guint had = before.assertions - was.assertions, has = after.assertions - is.assertions;
        if (has < had)
            g_string_append_printf(fewer, "assertions lowered from %u to %u in %s\n", had, has,
                                   change->path);
        if (after.disablers - is.disablers > before.disablers - was.disablers)
            g_string_append_printf(switched_off, "test disabled in %s\n", change->path);
    }
    report_lost_tests(old_tests, new_tests, offences[TM_GUARD_TESTS]);
    if (after.disablers > before.disablers)
        g_string_append(offences[TM_GUARD_TESTS], switched_off->str);
    if (after.assertions < before.assertions)
        g_string_append(offences[TM_GUARD_ASSERTIONS], fewer->str);
}

static guint64 hash_of_line(TmText line) {
    return tm_hash(tm_text_trim(line), 0);
}

/* An e-mail address is private, but no secret. A test of a login has to make up its password, so
 * there only a provider's form counts, and not what a value is called. */
static gboolean is_harmless(const char *kind, gboolean in_test) {
    return g_str_has_prefix(kind, "email") ||
           (in_test &&
            g_strv_contains((const char *[]){"password", "secret", "token", NULL}, kind));
}

/* The kind of the first secret that `text` holds. */
static char *kind_of_secret(TmRedactor *redactor, TmText text, gboolean in_test) {
    static const char mark[] = "[REDACTED:";
    TmText clean = tm_redact(redactor, text);
    if (clean.data == text.data) return NULL;
    for (const char *at, *end = clean.data + clean.length; (at = tm_text_find(clean, mark));) {
        g_autofree char *whole = g_strndup(at, strcspn(at, "]"));
        const char *kind = whole + strlen(mark);
        if (!is_harmless(kind, in_test) && !tm_text_find(text, whole)) return g_strdup(kind);
        clean = tm_text_of(at + 1, end - at - 1);
    }
    return NULL;
}

static char *secret_among_new_lines(TmRedactor *redactor, GBytes *content, GHashTable *old_lines,
                                    gboolean in_test) {
    enum { PIECE_BYTES = 16 << 20 };
    g_autoptr(GString) added = g_string_new(NULL);
    TmText rest = tm_bytes_text(content), line;
    if (tm_looks_binary(rest)) return NULL;
    while (tm_text_next_line(&rest, &line)) {
        if (!g_hash_table_contains(old_lines, GSIZE_TO_POINTER(hash_of_line(line))))
            g_string_append_c(g_string_append_len(added, line.data, (gssize)line.length), '\n');
        if (rest.length && added->len < PIECE_BYTES) continue;
        char *kind = kind_of_secret(redactor, tm_text_in(added), in_test);
        if (kind) return kind;
        g_string_truncate(added, 0);
    }
    return NULL;
}

/* Only lines that no changed file had before are searched. */
static void inspect_secrets(const TmGuards *guards, const GArray *changes, GString *offences) {
    g_autoptr(GHashTable) old_lines = g_hash_table_new(NULL, NULL);
    TmText rest, line;
    for (guint i = 0; i < changes->len; i++)
        for (rest = tm_bytes_text(g_array_index(changes, TmFileChange, i).before);
             tm_text_next_line(&rest, &line);)
            g_hash_table_add(old_lines, GSIZE_TO_POINTER(hash_of_line(line)));
    g_autoptr(TmRedactor) redactor = tm_redactor_new(guards->secrets);
    for (guint i = 0; i < changes->len; i++) {
        const TmFileChange *change = &g_array_index(changes, TmFileChange, i);
        gboolean in_test = tm_regex_matches(guards->rules[NAMED], tm_text(change->path)) ||
                           tm_regex_matches(guards->rules[PLACED], tm_text(change->path));
        g_autofree char *kind = secret_among_new_lines(redactor, change->after, old_lines, in_test);
        if (kind) g_string_append_printf(offences, "secret added (%s) in %s\n", kind, change->path);
    }
}

void tm_guards_inspect(const TmGuards *guards, const TmFileChanges *changes,
                       GString *offences[TM_GUARDS]) {
    if (!changes->list->len) return;
    inspect_tests(guards, changes->list, offences);
    inspect_secrets(guards, changes->list, offences[TM_GUARD_SECRETS]);
}
