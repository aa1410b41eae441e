/* Completion for bash, zsh and fish. What an option's value may be follows from its placeholder. */
#include "cli/help.h"
#include "cli/manual.h"

typedef enum { NO_VALUE, A_FILE, A_FOLDER, A_CHOICE, FREE_TEXT } ValueKind;

static ValueKind kind_of(const char *placeholder) {
    if (!placeholder) return NO_VALUE;
    if (strstr(placeholder, "FILE") || strstr(placeholder, "PATH")) return A_FILE;
    if (strstr(placeholder, "DIR")) return A_FOLDER;
    gboolean lists = strchr(placeholder, '|') && g_ascii_islower(*placeholder);
    return lists ? A_CHOICE : FREE_TEXT;
}

static char *choices_in(const char *placeholder) {
    return g_strdelimit(g_strdup(placeholder), "|", ' ');
}

/* Between single quotes, which all three shells end and resume alike. */
static void append_quoted(GString *out, const char *text) {
    g_autofree char *quoted = g_shell_quote(text);
    g_string_append(out, quoted);
}

static void append_bash_command(GString *out, const char *name, const GPtrArray *options,
                                const char *arguments) {
    g_autoptr(GString) names = g_string_new(NULL);
    g_string_append_printf(out, "    %s)\n", name);
    for (guint i = 0; i < options->len; i++) {
        const TmOption *option = options->pdata[i];
        g_string_append_printf(names, "%s--%s", i ? " " : "", option->name);
        if (kind_of(option->value) != A_CHOICE) continue;
        g_autofree char *choices = choices_in(option->value);
        g_string_append_printf(out, "        [[ $previous != --%s ]] || words='%s'\n", option->name,
                               choices);
    }
    g_string_append_printf(out, "        [[ $current != -* ]] || words='%s'\n", names->str);
    if (kind_of(arguments) == A_CHOICE) {
        g_autofree char *choices = choices_in(arguments);
        g_string_append_printf(out, "        words=${words:-%s}\n", choices);
    }
    g_string_append(out, "        ;;\n");
}

static GPtrArray *common_options(void) {
    return tm_command_options(&(TmCommand){0});
}

void tm_completion_bash(GString *out) {
    g_autoptr(GPtrArray) common = common_options();
    g_string_append(out, "# shellcheck shell=bash\n_tracemine() {\n"
                         "    local current=$2 previous=$3 command='' words='' i\n"
                         "    for ((i = 1; i < COMP_CWORD; i++)); do\n"
                         "        case ${COMP_WORDS[i]} in\n        =");
    for (const TmOption *option = tm_common_options; option->name; option++)
        if (option->value) g_string_append_printf(out, " | --%s", option->name);
    g_string_append(out, ") [[ ${COMP_WORDS[i + 1]} == = ]] || ((i++)) ;;\n        -*) ;;\n"
                         "        *) command=${COMP_WORDS[i]} && break ;;\n"
                         "        esac\n    done\n    case $command in\n");
    g_autoptr(GString) names = g_string_new(NULL);
    for (const TmCommand *const *command = tm_commands(); *command; command++) {
        g_autoptr(GPtrArray) options = tm_command_options(*command);
        append_bash_command(out, (*command)->name, options, (*command)->arguments);
        g_string_append_printf(names, "%s%s", names->len ? " " : "", (*command)->name);
    }
    append_bash_command(out, "''", common, NULL);
    g_string_append_printf(out,
                           "    esac\n"
                           "    [[ $command$words || $i -gt $COMP_CWORD ]] || words='%s'\n"
                           "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
                           "}\ncomplete -o default -F _tracemine tracemine\n",
                           names->str);
}

static void append_zsh_action(GString *spec, const char *placeholder) {
    static const char *const actions[] = {
        [A_FILE] = "_files", [A_FOLDER] = "_files -/", [FREE_TEXT] = " "};
    g_autofree char *choices = choices_in(placeholder);
    if (kind_of(placeholder) == A_CHOICE)
        g_string_append_printf(spec, ":value:(%s)", choices);
    else
        g_string_append_printf(spec, ":value:%s", actions[kind_of(placeholder)]);
}

static void append_zsh_options(GString *out, const GPtrArray *options) {
    for (guint i = 0; i < options->len; i++) {
        const TmOption *option = options->pdata[i];
        g_autoptr(GString) help = g_string_new(option->help), spec = g_string_new(NULL);
        g_string_replace(help, "]", "\\]", 0);
        g_string_printf(spec, "*--%s%s[%s]", option->name, option->value ? "=" : "", help->str);
        if (option->value) append_zsh_action(spec, option->value);
        append_quoted(g_string_append(out, " \\\n    "), spec->str);
    }
}

void tm_completion_zsh(GString *out) {
    g_autoptr(GPtrArray) common = common_options();
    g_string_append(out, "#compdef tracemine\nlocal curcontext=$curcontext state line\n"
                         "local -a subcommands=(");
    for (const TmCommand *const *command = tm_commands(); *command; command++) {
        g_autofree char *entry = g_strjoin(":", (*command)->name, (*command)->summary, NULL);
        append_quoted(g_string_append(out, "\n    "), entry);
    }
    append_zsh_options(g_string_append(out, "\n)\n_arguments -C"), common);
    g_string_append(out, " \\\n    '1: :->command' '*:: :->rest'\n"
                         "[[ $state == command ]] && { _describe command subcommands; return }\n"
                         "[[ $state == rest ]] && case $words[1] in\n");
    for (const TmCommand *const *command = tm_commands(); *command; command++) {
        g_autoptr(GPtrArray) options = tm_command_options(*command);
        g_string_append_printf(out, "%s) _arguments", (*command)->name);
        append_zsh_options(out, options);
        const char *arguments = (*command)->arguments;
        append_zsh_action(g_string_append(out, " \\\n    '*"),
                          kind_of(arguments) == A_CHOICE ? arguments : "FILE");
        g_string_append(out, "' ;;\n");
    }
    g_string_append(out, "esac\n");
}

static void append_fish_options(GString *out, const char *start, const GPtrArray *options) {
    static const char *const values[] = {[NO_VALUE] = "",
                                         [A_FILE] = " -rF",
                                         [A_FOLDER] = " -xa '(__fish_complete_directories)'",
                                         [A_CHOICE] = " -xa ",
                                         [FREE_TEXT] = " -x"};
    for (guint i = 0; i < options->len; i++) {
        const TmOption *option = options->pdata[i];
        g_autofree char *choices =
            kind_of(option->value) == A_CHOICE ? choices_in(option->value) : NULL;
        g_string_append_printf(out, "%s -l %s%s", start, option->name,
                               values[kind_of(option->value)]);
        if (choices) append_quoted(out, choices);
        append_quoted(g_string_append(out, " -d "), option->help);
        g_string_append_c(out, '\n');
    }
}

void tm_completion_fish(GString *out) {
    g_autoptr(GPtrArray) common = common_options();
    g_string_append(out, "function __tracemine_is --argument-names wanted\n"
                         "    set -l words (commandline -opc)\n"
                         "    argparse --ignore-unknown --stop-nonopt");
    for (const TmOption *option = tm_common_options; option->name; option++)
        g_string_append_printf(out, " %s%s", option->name, option->value ? "=" : "");
    g_string_append(out, " -- $words[2..] 2>/dev/null; or set argv\n"
                         "    test \"$argv[1]\" = \"$wanted\"\nend\n");
    append_fish_options(out, "complete -c tracemine -n __tracemine_is", common);
    for (const TmCommand *const *each = tm_commands(); *each; each++) {
        const TmCommand *command = *each;
        g_autoptr(GPtrArray) options = tm_command_options(command);
        g_autofree char *start =
            g_strdup_printf("complete -c tracemine -n '__tracemine_is %s'", command->name);
        g_string_append_printf(out, "complete -c tracemine -n __tracemine_is -fa %s -d ",
                               command->name);
        append_quoted(out, command->summary);
        g_string_append_c(out, '\n');
        append_fish_options(out, start, options);
        if (kind_of(command->arguments) != A_CHOICE) continue;
        g_autofree char *choices = choices_in(command->arguments);
        g_string_append_printf(out, "%s -fa '%s'\n", start, choices);
    }
}
