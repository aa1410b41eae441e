#include "mine/action.h"
#include "base/json_parse.h"

static const char *role_of(const TmAction *action) {
    if (action->roles & TM_ROLE_TEST) return "test";
    if (action->roles & TM_ROLE_EDIT) return "edit";
    if (action->roles & TM_ROLE_BUILD) return "build";
    if (!action->only_shows) return "other";
    if (action->roles & TM_ROLE_SEARCH) return "search";
    return action->roles & TM_ROLE_READ ? "read" : "other";
}

static const TmLexicon *lexicon;

/* "edit sed: a.py", with every path that it edits. */
static char *described(const TmAction *action) {
    GString *words = g_string_new(NULL);
    g_string_printf(words, "%s %s", role_of(action), action->name);
    for (const TmEdit *edit = action->edits; edit; edit = edit->next)
        if (*edit->path) g_string_append_printf(words, ": %s", edit->path);
    return g_string_free(words, FALSE);
}

static const TmAction *action_of_script(TmText script, TmArena *arena) {
    TmJson *request = tm_json_new(arena, TM_JSON_OBJECT);
    tm_json_add_string(arena, request, "tool", "bash");
    tm_json_add_text(arena, tm_json_add(arena, request, "input", TM_JSON_OBJECT), "command",
                     script);
    return tm_action_of(lexicon, request, arena);
}

static void test_shell_commands_are_known_by_what_they_run(void) {
    static const char *const cases[][2] = {
        {"cd /repo && cat a.py | head -5", "read cat"},
        {"sed -n '1,20p' a.py", "read sed"},
        {"git -C /repo diff HEAD~1", "read git diff"},
        {"grep -rn 'a > b; rm x' src", "search grep"},
        {"find . -name '*.py' | xargs grep -l test", "search find"},
        {"echo \"$(grep -c x a; ls)\"", "other echo"},
        {"# rm a.py\nls tests", "read ls"},
        {"sed -i.bak 's/a/b/' ./src/a.py", "edit sed: src/a.py"},
        {"perl -pi -e 's/a/b/' a.pl", "edit perl: a.pl"},
        {"cat > a.py << 'EOF'\npytest\nrm b.py\nEOF", "edit cat: a.py"},
        {"cat <<-EOF | tee /dev/null\n\tx\n\tEOF\nmake", "build make"},
        {"echo x >> a.c 2>/dev/null", "edit echo: a.c"},
        {"git diff > patch.txt", "other git diff: patch.txt"},
        {"git checkout main", "other git checkout"},
        {"git checkout -- a.py", "edit git checkout: a.py"},
        {"python -c \"open('a.py', 'w').write(x)\"", "edit python"},
        {"python3.11 -c 'print(1)'", "other python3.11"},
        {"apply_patch <<EOF\n*** Begin Patch\n*** Update File: a.rs\n-a\n+b\nEOF",
         "edit apply_patch: a.rs"},
        {"pytest; sed -i s/a/b/ a.py", "edit pytest: a.py"},
        {"sed -i s/a/b/ a.py && pytest -q > log 2>&1", "test sed: a.py"},
        {"CI=1 timeout 60 python -m pytest -x 2>&1 | tail -20", "test pytest"},
        {"bash -lc 'cd x && uv run pytest'", "test pytest"},
        {"python tests/runtests.py auth", "test python"},
        {"python manage.py test", "test python"},
        {"npm run test:unit", "test npm run"},
        {"npx vitest run", "test vitest"},
        {"go test ./...", "test go test"},
        {"./gradlew :app:integrationTest", "test gradlew :app:integrationTest"},
        {"make -C build check", "test make"},
        {"./scripts/run_tests.sh", "test script"},
        {"make -j4", "build make"},
        {"ruff check tests/test_a.py", "build ruff check"},
        {"npm run build", "build npm run"},
        {"pip install pytest", "other pip install"},
        {"test -f a.py", "search test"},
        {"edit 3:4\npytest\nend_of_edit", "edit edit"},
    };
    g_autoptr(TmArena) arena = tm_arena_new();
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *got = described(action_of_script(tm_text(cases[i][0]), arena));
        g_assert_cmpstr(got, ==, cases[i][1]);
    }
}

static void test_the_tools_of_each_agent_are_known(void) {
    static const char *const cases[][3] = {
        {"Read", "{'file_path': 'a.c'}", "read Read"},
        {"Grep", "{'pattern': 'x'}", "search Grep"},
        {"MultiEdit", "{'file_path': 'a.c', 'edits': [{}, {}]}", "edit MultiEdit: a.c: a.c"},
        {"mcp__files__write_file", "{'path': 'a.c'}", "edit mcp__files__write_file: a.c"},
        {"str_replace_editor", "{'command': 'view', 'path': 'a.c'}", "read str_replace_editor"},
        {"str_replace_editor", "{'command': 'create', 'path': 'a.c'}",
         "edit str_replace_editor: a.c"},
        {"apply_patch", "'*** Begin Patch\\n*** Add File: a.c\\n+x'", "edit apply_patch: a.c"},
        {"bash_command", "{'keystrokes': 'cargo test\\n'}", "test cargo test"},
        {"exec_command", "{'cmd': 'rg x'}", "search rg"},
        {"shell", "{'command': ['bash', '-lc', 'ls | wc -l']}", "read ls"},
        {"shell", "{'command': ['rg', 'a > b']}", "search rg"},
        {"exec", "{'input': 'await tools.exec_command({cmd: \\'ctest\\'})'}", "test ctest"},
        {"a_new_tool", "{'command': 'tox'}", "test tox"},
        {"search_direct_flight", "{'origin': 'JFK'}", "other search_direct_flight"},
    };
    g_autoptr(TmArena) arena = tm_arena_new();
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        char *json =
            tm_arena_printf(arena, "{'tool': '%s', 'input': %s}", cases[i][0], cases[i][1]);
        const TmJson *request = tm_json_read(arena, tm_text(g_strdelimit(json, "'", '"')));
        g_autofree char *got = described(tm_action_of(lexicon, request, arena));
        g_assert_cmpstr(got, ==, cases[i][2]);
    }
}

/* Each script is alone in its memory, so that a sanitizer sees any step past its end. */
static void test_any_text_is_read_within_its_bounds(void) {
    static const char *const pieces[] = {
        "'",  "\"",  "`",     "\\",   "$(",   ")",       "<<",   "EOF",  "\n",           " ",
        " ",  ">",   "2>",    "&",    "|",    "#",       "sed ", "-i ",  "s/a/",         "bash -c ",
        "-m", "rm ", "patch", "cat ", "git ", "python ", "tee ", "--- ", "await tools.", "cmd:"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(TmArena) arena = tm_arena_new();
    for (int round = 0; round < 20000; round++) {
        g_autoptr(GString) script = g_string_new("");
        for (int count = g_rand_int_range(random, 1, 12); count--;)
            g_string_append(script, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_autofree char *bytes = g_memdup2(script->str, script->len);
        const TmAction *action = action_of_script(tm_text_of(bytes, script->len), arena);
        g_assert_true(*action->name && g_str_is_ascii(action->name));
        tm_arena_reset(arena);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_autoptr(TmLexicon) builtin = tm_lexicon_new(&(TmConfig){0}, NULL);
    lexicon = builtin;
    g_test_add_func("/action/shell", test_shell_commands_are_known_by_what_they_run);
    g_test_add_func("/action/tools", test_the_tools_of_each_agent_are_known);
    g_test_add_func("/action/bounds", test_any_text_is_read_within_its_bounds);
    return g_test_run();
}
