#include "cli/command.h"

// clang-format off
#define COMMANDS(X) \
    X(ingest) X(run) X(report) X(mine) X(stats) X(compare) X(gate) X(propose) X(proposals) \
    X(runs) X(show) X(diff) X(sql) X(label) X(relabel) X(judge) X(export) X(merge) X(prune) \
    X(reindex) X(init) X(redact) X(fingerprint) X(manual)
// clang-format on

#define DECLARE(name) extern const TmCommand tm_command_##name;
#define LIST(name) &tm_command_##name,

COMMANDS(DECLARE)

const TmCommand *const *tm_commands(void) {
    static const TmCommand *const commands[] = {COMMANDS(LIST) NULL};
    return commands;
}
