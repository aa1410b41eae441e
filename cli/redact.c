#include "base/error.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "ingest/redact_stream.h"

#include <fcntl.h>
#include <unistd.h>

static gboolean print_at_once(TmText text, GError **error) {
    return tm_print(text, error) && tm_print_flush(error);
}

static gboolean redact_file(TmRedactor *redactor, const char *path, GError **error) {
    if (g_str_equal(path, "-"))
        return tm_redact_stream(redactor, STDIN_FILENO, "standard input", print_at_once, error);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return tm_fail_errno(error, path);
    gboolean done = tm_redact_stream(redactor, file, path, print_at_once, error);
    close(file);
    return done;
}

static gboolean run(TmCall *call, GError **error) {
    g_autoptr(TmSecretRules) rules = tm_secret_rules_new(call->settings, error);
    if (!rules) return FALSE;
    g_autoptr(TmRedactor) redactor = tm_redactor_new(rules);
    if (!call->argument_count && !redact_file(redactor, "-", error)) return FALSE;
    for (guint i = 0; i < call->argument_count; i++)
        if (!redact_file(redactor, call->arguments[i], error)) return FALSE;
    gint64 count = tm_redactor_count(redactor);
    if (isatty(STDERR_FILENO))
        tm_warn("%" G_GINT64_FORMAT " %s redacted", count, count == 1 ? "secret" : "secrets");
    return TRUE;
}

const TmCommand tm_command_redact = {
    .name = "redact",
    .arguments = "[FILE...]",
    .max_arguments = G_MAXUINT,
    .flags = TM_PRINTS_ITSELF,
    .summary = "Copy text with its secrets and e-mail addresses taken out",
    .description = "Reads the files, or standard input, and puts [REDACTED:kind] in the place of\n"
                   "each secret. Every other byte is copied as it is, whatever --format says.\n"
                   "The rules are those of `ingest`, with your own from tracemine.yaml, so this\n"
                   "is also the way to try a new rule.",
    .examples = "tracemine redact build.log > shareable.log\n"
                "env | tracemine redact\n"
                "tracemine redact agent.log | diff agent.log -",
    .run = run,
};
