#include "cli/help.h"

enum { SUMMARY_COLUMN = 15, HELP_COLUMN = 24, LINE_WIDTH = 79 };

char *tm_help_usage(const TmCommand *command) {
    return g_strjoin(" ", "tracemine", command->name, "[OPTION...]", command->arguments, NULL);
}

char *tm_help_term(const TmOption *option) {
    GString *term = g_string_new(NULL);
    if (option->letter) g_string_printf(term, "-%c, ", option->letter);
    g_string_append_printf(term, "--%s", option->name);
    if (option->value) g_string_append_printf(term, " %s", option->value);
    return g_string_free(term, FALSE);
}

char *tm_help_selection(const TmCommand *command) {
    g_autoptr(GPtrArray) taken = tm_command_options(command);
    GString *names = g_string_new(NULL);
    for (const TmOption *option = tm_selection_options; option->name; option++)
        if (g_ptr_array_find(taken, option, NULL))
            g_string_append_printf(names, "%s--%s", names->len ? ", " : "", option->name);
    return g_string_free(names, FALSE);
}

static void append_entry(GString *out, const char *term, int indent, const char *help) {
    gboolean overhangs = (int)strlen(term) + 4 > indent;
    g_string_append_printf(out, "  %-*s", overhangs ? 0 : indent - 2, term);
    int column = overhangs ? LINE_WIDTH : indent;
    g_auto(GStrv) words = g_strsplit(help, " ", 0);
    for (char **word = words; *word; word++) {
        if (column + (int)strlen(*word) >= LINE_WIDTH) {
            g_string_append_printf(out, "\n%*s", indent, "");
            column = indent;
        }
        g_string_append_printf(out, "%s%s", column > indent ? " " : "", *word);
        column += (int)strlen(*word) + (column > indent);
    }
    g_string_append_c(out, '\n');
}

/* Those of `options` that are in `taken`, or all if that is NULL. */
static void append_options(GString *out, const char *heading, const TmOption *options,
                           GPtrArray *taken) {
    for (const TmOption *option = options; option && option->name; option++) {
        if (taken && !g_ptr_array_find(taken, option, NULL)) continue;
        if (heading) g_string_append_printf(out, "\n%s:\n", heading);
        heading = NULL;
        g_autofree char *term = tm_help_term(option);
        append_entry(out, term, HELP_COLUMN, option->help);
    }
}

static void append_examples(GString *out, const char *examples) {
    g_string_append(out, "\nExamples:\n");
    TmText rest = tm_text(examples), line;
    while (tm_text_next_line(&rest, &line))
        g_string_append_printf(out, "  %.*s\n", (int)line.length, line.data);
}

static void append_overview(GString *out) {
    g_string_append(out, "Usage: tracemine [--db FILE] COMMAND [OPTION...]\n\n" TM_PURPOSE
                         "\n\nCommands:\n");
    for (const TmCommand *const *command = tm_commands(); *command; command++)
        append_entry(out, (*command)->name, SUMMARY_COLUMN, (*command)->summary);
    append_options(out, "Options of every command", tm_common_options, NULL);
    append_entry(out, "--version", HELP_COLUMN, "Print the version");
    append_examples(out, "tracemine ingest runs/last-night\n"
                         "tracemine report\n"
                         "tracemine compare 0.3.0 0.4.0\n"
                         "tracemine mine --help");
    g_string_append(out, "\nExit status: " TM_EXIT_STATUS_WORDS "\n");
}

void tm_help(GString *out, const TmCommand *command) {
    if (!command) {
        append_overview(out);
        return;
    }
    g_autofree char *usage = tm_help_usage(command);
    g_autoptr(GPtrArray) taken = tm_command_options(command);
    g_autoptr(GString) line = g_string_append(g_string_new("Usage: "), usage);
    if (line->len > LINE_WIDTH) g_string_replace(line, "...] ", "...]\n         ", 1);
    g_string_append_printf(out, "%s\n\n%s\n", line->str, command->description);
    append_options(out, "Options", command->options, NULL);
    append_options(out, "Selection", tm_selection_options, taken);
    append_options(out, "Options of every command", tm_common_options, taken);
    append_examples(out, command->examples);
}
