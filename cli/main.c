/* Finds the command, sets up what it asks for, prints its result, and picks the exit status. */
#include "base/error.h"
#include "cli/help.h"
#include "cli/terminal.h"

#include <locale.h>
#include <signal.h>

/* Options of every command may stand before its name. Returns the name's place, or `argc`. */
static int find_command_word(int argc, char **argv) {
    int at = 1;
    for (; at < argc && argv[at][0] == '-'; at++)
        for (const TmOption *option = tm_common_options; option->name; option++)
            if (option->value && g_str_has_prefix(argv[at], "--") &&
                g_str_equal(argv[at] + 2, option->name)) {
                at++;
                break;
            }
    return MIN(at, argc);
}

static const TmCommand *command_named(const char *name, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const TmCommand *const *command = tm_commands(); *command; command++) {
        if (g_str_equal((*command)->name, name)) return *command;
        g_ptr_array_add(names, (char *)(*command)->name);
    }
    g_ptr_array_add(names, NULL);
    const char *meant = tm_text_suggest(name, (const char *const *)names->pdata);
    if (meant)
        tm_fail(error, TM_ERROR_USAGE, "there is no command '%s'; did you mean '%s'?", name, meant);
    else
        tm_fail(error, TM_ERROR_USAGE, "there is no command '%s'; see `tracemine --help`", name);
    return NULL;
}

static gboolean print_help(const TmCommand *command, GError **error) {
    g_autoptr(GString) help = g_string_new(NULL);
    tm_help(help, command);
    return tm_print(tm_text_in(help), error);
}

/* CSV has no place for words, so they go to standard error. */
static void warn_of_words(const TmResult *result) {
    for (guint i = 0; i < result->parts->len; i++) {
        const TmPart *part = &g_array_index(result->parts, TmPart, i);
        if (part->kind <= TM_PART_SENTENCE) tm_warn("%s", part->text);
    }
}

static gboolean run_command(TmCall *call, GError **error) {
    guint flags = call->command->flags;
    call->settings = tm_config_settings(tm_call_text(call, "config"), error);
    if (!call->settings) return FALSE;
    tm_warn_use_settings(call->settings);
    TmStoreMode mode = flags & TM_CREATES_STORE  ? TM_STORE_CREATE
                       : flags & TM_WRITES_STORE ? TM_STORE_WRITE
                                                 : TM_STORE_READ;
    if (flags & (TM_READS_STORE | TM_WRITES_STORE | TM_CREATES_STORE) &&
        !tm_call_open_store(call, mode, error))
        return FALSE;
    gboolean done = call->command->run(call, error);
    if (!tm_store_check_unchanged(call->store, error) || !done) return FALSE;
    tm_progress_end();
    if (flags & TM_PRINTS_ITSELF && !call->result->parts->len) return TRUE;
    if (call->output.format == TM_OUTPUT_CSV) warn_of_words(call->result);
    g_autoptr(GString) out = g_string_new(NULL);
    return tm_render(out, call->result, &call->output, error) && tm_print(tm_text_in(out), error);
}

static gboolean dispatch(TmCall *call, int argc, char **argv, GError **error) {
    int at = find_command_word(argc, argv);
    if (at == argc) {
        const char *const *words = (const char *const *)argv;
        if (g_strv_contains(words, "--version"))
            return tm_print(tm_text("tracemine " TM_VERSION "\n"), error);
        if (g_strv_contains(words, "--help") || g_strv_contains(words, "-h"))
            return print_help(NULL, error);
        return tm_fail(error, TM_ERROR_USAGE, "no command given; see `tracemine --help`");
    }
    gboolean wants_help = g_str_equal(argv[at], "help");
    if (wants_help && ++at == argc) return print_help(NULL, error);
    if (!(call->command = command_named(argv[at], error))) return FALSE;
    memmove(argv + 1, argv, at * sizeof *argv); /* over the command's name */
    if (!wants_help && !tm_call_parse(call, argv + 1, error)) return FALSE;
    if (wants_help || tm_call_has(call, "help")) return print_help(call->command, error);
    return run_command(call, error);
}

int main(int argc, char **argv) {
    setlocale(LC_CTYPE, "");
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is an error with a message */
    g_auto(TmCall) call = {0};
    g_autoptr(GError) error = NULL;
    if (!dispatch(&call, argc, argv, &error) || !tm_print_flush(&error)) {
        tm_warn("tracemine: %s", error->message);
        call.status = TM_EXIT_ERROR;
    }
    tm_warn_use_settings(NULL);
    return call.status;
}
