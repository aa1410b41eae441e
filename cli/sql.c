#include "base/error.h"
#include "cli/sql_shell.h"
#include "cli/terminal.h"
#include "report/catalog.h"
#include "report/rows.h"
#include "store/adhoc.h"

#include <unistd.h>

static const TmOption options[] = {
    {"file", "FILE", "Take the SQL from this file", 'f'},
    {"run", "NAME", "Run a named query", 0},
    {"param", "NAME=VALUE", "Give :NAME a value; may be repeated", 0},
    {"list", NULL, "List the named queries, the team's among them", 0},
    {"schema", NULL, "Explain the views and functions, or the view that is named", 0},
    {0}};

/* No statement is a single word, so such an argument can only be meant as a file. */
static gboolean names_file(const char *argument) {
    return g_str_equal(argument, "-") ||
           (g_str_has_suffix(argument, ".sql") && !strpbrk(argument, " \n")) ||
           g_file_test(argument, G_FILE_TEST_IS_REGULAR);
}

/* Not through /dev/stdin, which cannot be opened where the input is a socket. */
static GString *read_standard_input(GError **error) {
    g_autoptr(GIOChannel) input = g_io_channel_unix_new(STDIN_FILENO);
    g_autofree char *text = NULL;
    if (g_io_channel_read_to_end(input, &text, NULL, error) == G_IO_STATUS_NORMAL)
        return g_string_new(text);
    return g_prefix_error(error, "standard input: "), NULL;
}

static GString *read_sql(const TmCall *call, GError **error) {
    const char *argument = call->arguments[0], *file = tm_call_text(call, "file");
    if (argument && !names_file(argument)) return g_string_new(argument);
    if (!file) file = argument;
    return file && !g_str_equal(file, "-") ? tm_config_read_text(file, error)
                                           : read_standard_input(error);
}

/* An empty answer would not show that it was the selection that had a slip in it. */
static gboolean warn_if_none_selected(TmCall *call, GError **error) {
    if (tm_selection_is_everything(&call->selection)) return TRUE;
    gint64 any = tm_select_count(call->store, &call->selection, 1, error);
    if (any) return any > 0;
    g_autofree char *why = tm_selection_explain_empty(call->store, &call->selection, error);
    if (why) tm_warn("%s", why);
    return why != NULL;
}

static gboolean run(TmCall *call, GError **error) {
    if (tm_call_has(call, "schema"))
        return tm_schema_tables(call->result, call->arguments[0], error);
    if (tm_call_has(call, "list")) return tm_sql_list(call, call->result, error);
    guint sources = call->argument_count + tm_call_has(call, "file") + tm_call_has(call, "run");
    if (sources > 1) return tm_fail(error, TM_ERROR_USAGE, "give one of QUERY, --file and --run");
    gboolean shell = !sources && isatty(STDIN_FILENO);
    if (!tm_call_open_store(call, TM_STORE_READ, error) || !warn_if_none_selected(call, error) ||
        !tm_adhoc_begin(call->store, &call->selection, shell, error))
        return FALSE;
    if (shell) return tm_sql_shell(call, error);
    const char *const *pairs = tm_call_texts(call, "param");
    if (tm_call_has(call, "run"))
        return tm_sql_run_named(call, tm_call_text(call, "run"), pairs, error);
    const TmJson *parameters = tm_query_parameters(NULL, pairs, call->result->arena, error);
    g_autoptr(GString) sql = parameters ? read_sql(call, error) : NULL;
    return sql && tm_rows_stream(call->store, sql->str, parameters, &call->output, tm_print, error);
}

const TmCommand tm_command_sql = {
    .name = "sql",
    .arguments = "[QUERY]",
    .max_arguments = 1,
    .flags = TM_SELECTS_RUNS | TM_PRINTS_ITSELF,
    .summary = "Ask the store anything, in SQL",
    .description = "Runs SQL from the argument, a file or standard input; with none of these, at\n"
                   "a terminal, it opens a shell. It cannot change the store or write a file.\n"
                   "The selection options narrow every view. JSON is a bare array of rows.",
    .examples = "tracemine sql \"SELECT harness, median(duration_ms) FROM runs GROUP BY 1\"\n"
                "tracemine sql --schema tool_calls\n"
                "tracemine sql --run flaky_cases --batch latest\n"
                "tracemine sql --run search_outputs --param text=Traceback",
    .options = options,
    .run = run,
};
