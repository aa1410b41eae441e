#include "cli/help.h"

enum { HELP_COLUMN = 24, LINE_WIDTH = 79 };

static void append_entry(GString *out, const char *term, const char *help) {
    g_string_append_printf(out, "  %-*s", HELP_COLUMN - 2, term);
    gsize column = strlen(term) + 4 > HELP_COLUMN ? LINE_WIDTH : HELP_COLUMN;
    g_auto(GStrv) words = g_strsplit(help, " ", 0);
    for (char **word = words; *word; word++) {
        if (column + strlen(*word) >= LINE_WIDTH) {
            g_string_append_printf(out, "\n%*s", HELP_COLUMN, "");
            column = HELP_COLUMN;
        }
        g_string_append_printf(out, "%s%s", column > HELP_COLUMN ? " " : "", *word);
        column += strlen(*word) + (column > HELP_COLUMN);
    }
    g_string_append_c(out, '\n');
}

static void append_option(GString *out, const TmOption *option) {
    g_autoptr(GString) term = g_string_new(NULL);
    if (option->letter) g_string_printf(term, "-%c, ", option->letter);
    g_string_append_printf(term, "--%s", option->name);
    if (option->value) g_string_append_printf(term, " %s", option->value);
    append_entry(out, term->str, option->help);
}

static void append_overview(GString *out) {
    g_string_append(out, "Usage: tracemine [--db FILE] COMMAND [OPTION...]\n\n"
                         "Did the harness change help, why do runs fail, what should change next?\n"
                         "\nCommands:\n");
    for (const TmCommand *const *command = tm_commands(); *command; command++)
        g_string_append_printf(out, "  %-12s %s\n", (*command)->name, (*command)->summary);
    g_string_append(out, "\nOptions of every command:\n");
    for (const TmOption *option = tm_common_options; option->name; option++)
        append_option(out, option);
    append_entry(out, "--version", "Print the version");
    g_string_append(out, "\nExamples:\n"
                         "  tracemine ingest runs/last-night\n"
                         "  tracemine mine --batch latest\n"
                         "  tracemine compare 0.3.0 0.4.0\n"
                         "\nExit status: 0 done; 1 the gate says no; 2 an error, or input that was "
                         "not\nall read; 3 the gate cannot decide.\n");
}

void tm_help(GString *out, const TmCommand *command) {
    if (!command) {
        append_overview(out);
        return;
    }
    g_string_append_printf(out, "Usage: tracemine %s [OPTION...]%s%s\n\n%s\n\nOptions:\n",
                           command->name, command->arguments ? " " : "",
                           command->arguments ? command->arguments : "", command->description);
    g_autoptr(GPtrArray) options = tm_command_options(command);
    for (guint i = 0; i < options->len; i++) {
        if (i &&
            (options->pdata[i] == tm_selection_options || options->pdata[i] == tm_common_options))
            g_string_append_c(out, '\n');
        append_option(out, options->pdata[i]);
    }
    g_string_append(out, "\nExamples:\n");
    TmText examples = tm_text(command->examples), line;
    while (tm_text_next_line(&examples, &line))
        g_string_append_printf(out, "  %.*s\n", (int)line.length, line.data);
}
