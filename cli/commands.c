#include "cli/command.h"

#define COMMANDS(X)                                                                                \
    X(ingest)                                                                                      \
    X(run)                                                                                         \
    X(report)                                                                                      \
    X(mine) X(stats) X(compare) X(gate) X(propose) X(proposals) X(runs) X(show) X(diff) X(sql)     \
        X(label) X(relabel) X(judge) X(export) X(merge) X(prune) X(reindex) X(init) X(redact)      \
            X(fingerprint) X(manual)

#define DECLARE(name) extern const TmCommand tm_command_##name __attribute__((weak));
#define LIST(name) &tm_command_##name,

COMMANDS(DECLARE)

const TmCommand *const *tm_commands(void) {
    static const TmCommand *commands[] = {COMMANDS(LIST) NULL};
    static gsize count = G_N_ELEMENTS(commands);
    gsize kept = 0;
    for (gsize i = 0; i < count; i++)
        if (commands[i]) commands[kept++] = commands[i];
    commands[count = kept] = NULL;
    return commands;
}
