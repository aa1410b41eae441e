/* What a person typed or wrote is redacted like all else, before it reaches the store. */
#pragma once
#include "cli/command.h"

/* A redacted copy of `node`, kept in the result's arena. */
const TmJson *tm_call_clean(TmCall *call, const TmJson *node, GError **error);
/* The redacted value of an option; NULL if it was not given. */
gboolean tm_call_clean_text(TmCall *call, const char *option, const char **text, GError **error);
