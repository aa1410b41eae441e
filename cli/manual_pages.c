/* The manual page and docs/commands.md. */
#include "cli/help.h"
#include "cli/manual.h"

#define SELECTION_WORDS                                                                            \
    "Commands that read runs share these options. The default is every run. An\noption that is "   \
    "given twice means either value."

/* Text between backticks is set in bold. */
static void append_roff(GString *out, const char *text) {
    gboolean bold = FALSE;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (c == '.' && (at == text || at[-1] == '\n')) g_string_append(out, "\\&");
        if (c == '`')
            g_string_append(out, (bold = !bold) ? "\\fB" : "\\fR");
        else if (c == '-' || c == '\\' || c == '\'')
            g_string_append(out, c == '-' ? "\\-" : c == '\\' ? "\\e" : "\\(aq");
        else if (c >= 0x80)
            g_string_append_printf(out, "\\[u%04X]", c);
        else
            g_string_append_c(out, (char)c);
    }
    g_string_append_c(out, '\n');
}

static void append_roff_entry(GString *out, const char *term, const char *text) {
    append_roff(g_string_append(out, ".TP\n\\fB"), term);
    append_roff(g_string_append(out, "\\fR"), text);
}

static void append_roff_options(GString *out, const TmOption *options) {
    for (; options && options->name; options++) {
        g_autofree char *term = tm_help_term(options);
        append_roff_entry(out, term, options->help);
    }
}

static void append_roff_command(GString *out, const TmCommand *command) {
    g_autofree char *usage = tm_help_usage(command), *selection = tm_help_selection(command);
    append_roff(g_string_append(out, ".SS "), usage);
    append_roff(out, command->description);
    if (*selection) g_string_append(out, "It takes the options under SELECTION.\n");
    append_roff_options(out, command->options);
    append_roff(g_string_append(out, ".PP\n.EX\n"), command->examples);
    g_string_append(out, ".EE\n");
}

void tm_manual_roff(GString *out) {
    g_string_append(out, ".TH TRACEMINE 1 \"\" \"tracemine " TM_VERSION "\" \"User Commands\"\n"
                         ".nh\n.ad l\n.ds AD l\n" /* groff 1.23 goes back to AD at each heading */
                         ".SH NAME\ntracemine \\- mine the runs of coding agents\n"
                         ".SH SYNOPSIS\n\\fBtracemine\\fR [\\fB\\-\\-db\\fR \\fIFILE\\fR] "
                         "\\fICOMMAND\\fR [\\fIOPTION\\fR...]\n"
                         ".SH DESCRIPTION\n" TM_PURPOSE "\n.SH OPTIONS\n");
    append_roff_options(out, tm_common_options);
    append_roff_entry(out, "--version", "Print the version");
    g_string_append(out, ".SH SELECTION\n" SELECTION_WORDS "\n");
    append_roff_options(out, tm_selection_options);
    g_string_append(out, ".SH COMMANDS\n");
    for (const TmCommand *const *command = tm_commands(); *command; command++)
        append_roff_command(out, *command);
    g_string_append(out, ".SH ENVIRONMENT\n");
    append_roff_entry(out, "TRACEMINE_DB", "The store, unless `--db` is given");
    append_roff_entry(out, "TRACEMINE_CONFIG", "The settings, unless `--config` is given");
    append_roff_entry(out, "TRACEMINE_RUNS_IN_MEMORY",
                      "How many runs `stats` and `mine` hold at a time");
    append_roff_entry(out, "COLUMNS", "The width that tables fit, in place of the terminal's");
    append_roff_entry(out, "NO_COLOR", "If it is not empty, nothing is coloured");
    g_string_append(out, ".SH EXIT STATUS\n" TM_EXIT_STATUS_WORDS "\n");
}

static void append_markdown_options(GString *out, const TmOption *options) {
    if (!options) return;
    g_string_append(out, "\n| Option | Meaning |\n|---|---|\n");
    for (; options->name; options++) {
        g_autofree char *term = tm_help_term(options);
        g_autoptr(GString) cell = g_string_new(term), help = g_string_new(options->help);
        g_string_replace(cell, "|", "\\|", 0);
        g_string_replace(help, "|", "\\|", 0);
        g_string_append_printf(out, "| `%s` | %s |\n", cell->str, help->str);
    }
}

void tm_manual_markdown(GString *out) {
    g_string_append(out, "# Commands\n\n<!-- Made by `tracemine manual markdown`; edit the "
                         "command's own file in cli/. -->\n\n| Command | Use |\n|---|---|\n");
    for (const TmCommand *const *command = tm_commands(); *command; command++)
        g_string_append_printf(out, "| [`%s`](#%s) | %s |\n", (*command)->name, (*command)->name,
                               (*command)->summary);
    g_string_append(out,
                    "\nExit status: " TM_EXIT_STATUS_WORDS "\n\n## Options of every command\n");
    append_markdown_options(out, tm_common_options);
    g_string_append(out, "\n## Selection\n\n" SELECTION_WORDS "\n");
    append_markdown_options(out, tm_selection_options);
    for (const TmCommand *const *each = tm_commands(); *each; each++) {
        const TmCommand *command = *each;
        g_autofree char *usage = tm_help_usage(command), *selection = tm_help_selection(command);
        g_string_append_printf(out, "\n## %s\n\n`%s`\n\n%s\n", command->name, usage,
                               command->description);
        if (*selection) g_string_append(out, "It takes the [selection](#selection).\n");
        append_markdown_options(out, command->options);
        g_string_append_printf(out, "\n```console\n%s\n```\n", command->examples);
    }
}
