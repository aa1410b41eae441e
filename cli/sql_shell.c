#include "cli/sql_shell.h"

#include "base/error.h"
#include "cli/line_editor.h"
#include "cli/terminal.h"
#include "report/catalog.h"
#include "report/rows.h"
#include "store/adhoc.h"

#include <signal.h>

#define HELP                                                                                       \
    "End a statement with a semicolon. Tab completes, and Ctrl-C ends a query.\n"                  \
    "  .schema [VIEW]         explain the views and functions\n"                                   \
    "  .list                  list the named queries\n"                                            \
    "  .run NAME [K=V...]     run one\n"                                                           \
    "  .quit                  leave, as does Ctrl-D"

/* A signal handler gets no context. */
static TmStore *interruptible;
static volatile sig_atomic_t interrupted;

static void on_interrupt(G_GNUC_UNUSED int number) {
    interrupted = TRUE;
    tm_adhoc_interrupt(interruptible); // NOLINT(bugprone-signal-handler): it only sets a flag
}

gboolean tm_sql_run_named(TmCall *call, const char *name, const char *const *pairs,
                          GError **error) {
    g_autoptr(TmArena) arena = tm_arena_new();
    g_autoptr(GArray) queries = tm_named_queries(call->settings, arena, error);
    const TmNamedQuery *query = queries ? tm_named_query_find(queries, name, error) : NULL;
    const TmJson *parameters = query ? tm_query_parameters(query, pairs, arena, error) : NULL;
    return parameters &&
           tm_rows_stream(call->store, query->sql, parameters, &call->output, tm_print, error);
}

gboolean tm_sql_list(const TmCall *call, TmResult *result, GError **error) {
    g_autoptr(GArray) queries = tm_named_queries(call->settings, result->arena, error);
    if (queries) tm_named_queries_table(result, queries);
    return queries != NULL;
}

static gboolean run_dot_command(TmCall *call, const char *line, GError **error) {
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(line, NULL, &words, error)) return FALSE;
    if (g_str_equal(words[0], ".run") && words[1])
        return tm_sql_run_named(call, words[1], (const char *const *)words + 2, error);
    gboolean lists = g_str_equal(words[0], ".list");
    if (!lists && !g_str_equal(words[0], ".schema")) return tm_warn(HELP), TRUE;
    g_autoptr(TmResult) result = tm_result_new();
    g_autoptr(GString) out = g_string_new(NULL);
    return (lists ? tm_sql_list(call, result, error) : tm_schema_tables(result, words[1], error)) &&
           tm_render(out, result, &call->output, error) && tm_print(tm_text_in(out), error);
}

static void run_entry(TmCall *call, const char *entry, const TmJson *parameters) {
    g_autoptr(GError) error = NULL;
    interrupted = FALSE;
    tm_terminal_describe(&call->output); /* the window may have changed */
    gboolean done = *entry == '.' ? run_dot_command(call, entry, &error)
                                  : tm_rows_stream(call->store, entry, parameters, &call->output,
                                                   tm_print, &error);
    done = tm_print_flush(done ? &error : NULL) && done;
    if (!tm_store_check_unchanged(call->store, &error) || !done)
        tm_warn("%s", interrupted ? "Interrupted." : error->message);
}

static void read_entries(TmCall *call, TmLineEditor *editor, const TmJson *parameters) {
    g_autoptr(GString) pending = g_string_new(NULL);
    for (;;) {
        gboolean cancelled = FALSE;
        const char *line =
            tm_line_editor_read(editor, pending->len ? "       ... " : "tracemine> ", &cancelled);
        if (!line) {
            tm_warn("%s", "");
            if (!cancelled) return;
            g_string_truncate(pending, 0);
            continue;
        }
        g_autofree char *entry = g_strstrip(g_strdup(g_string_append(pending, line)->str));
        if (*entry && *entry != '.' && !tm_adhoc_is_complete(entry)) continue;
        g_string_truncate(pending, 0);
        if (g_str_equal(entry, ".quit") || g_str_equal(entry, ".exit")) return;
        if (!*entry) continue;
        tm_line_editor_remember(editor, entry);
        run_entry(call, entry, parameters);
    }
}

static int by_text(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static GPtrArray *completions(TmCall *call, GError **error) {
    static const char *const fixed[] = {
        ".help", ".list",  ".quit", ".run",  ".schema", "SELECT", "DISTINCT", "FROM",  "WHERE",
        "GROUP", "HAVING", "ORDER", "LIMIT", "JOIN",    "USING",  "BETWEEN",  "count("};
    g_autoptr(GArray) queries = tm_named_queries(call->settings, call->result->arena, error);
    if (!queries) return NULL;
    GPtrArray *words = g_ptr_array_new();
    for (gsize i = 0; i < G_N_ELEMENTS(fixed); i++) g_ptr_array_add(words, (char *)fixed[i]);
    for (guint i = 0; i < queries->len; i++)
        g_ptr_array_add(words, (char *)g_array_index(queries, TmNamedQuery, i).name);
    tm_schema_words(words, call->result->arena);
    g_ptr_array_sort(words, by_text);
    return words;
}

gboolean tm_sql_shell(TmCall *call, GError **error) {
    const TmJson *parameters =
        tm_query_parameters(NULL, tm_call_texts(call, "param"), call->result->arena, error);
    g_autoptr(GPtrArray) words = parameters ? completions(call, error) : NULL;
    g_autoptr(TmLineEditor) editor = words ? tm_line_editor_new(words, error) : NULL;
    if (!editor) return FALSE;
    interruptible = call->store;
    struct sigaction before;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_RESTART},
              &before);
    tm_warn("%s, read-only. Type .help for help.", call->store_path);
    read_entries(call, editor, parameters);
    sigaction(SIGINT, &before, NULL);
    return TRUE;
}
