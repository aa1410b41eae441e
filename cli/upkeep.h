#pragma once
#include "cli/command.h"
#include "cli/terminal.h"
#include "ingest/upkeep.h"

static inline TmUpkeep tm_call_upkeep(const TmCall *call) {
    return (TmUpkeep){call->store, call->settings, tm_warn, tm_progress};
}
