#include "cli/manual.h"
#include "base/error.h"
#include "cli/command.h"
#include "cli/terminal.h"

#define KINDS "man|markdown|bash|zsh|fish"

static gboolean run(TmCall *call, GError **error) {
    static const struct {
        const char *name;
        void (*write)(GString *out);
    } kinds[] = {{"man", tm_manual_roff},
                 {"markdown", tm_manual_markdown},
                 {"bash", tm_completion_bash},
                 {"zsh", tm_completion_zsh},
                 {"fish", tm_completion_fish}};
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (!g_str_equal(kinds[i].name, call->arguments[0])) continue;
        g_autoptr(GString) out = g_string_new(NULL);
        kinds[i].write(out);
        return tm_print(tm_text_in(out), error);
    }
    return tm_fail(error, TM_ERROR_USAGE, "manual: '%s' is not one of " KINDS, call->arguments[0]);
}

const TmCommand tm_command_manual = {
    .name = "manual",
    .arguments = KINDS,
    .min_arguments = 1,
    .max_arguments = 1,
    .flags = TM_PRINTS_ITSELF,
    .summary = "Print the manual page, or completion for a shell",
    .description = "Prints the manual page, the same as Markdown, or a shell's completion script.\n"
                   "An installed tracemine has these in place already.",
    .examples = "tracemine manual man | man -l -\n"
                "source <(tracemine manual bash)",
    .run = run,
};
