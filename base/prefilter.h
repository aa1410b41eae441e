/* Vectorscan's answer to "which of these rules may match?", so that PCRE2 runs on those alone.
 *
 * Compiling hundreds of expressions takes a second, so tools/compile_prefilter.c does it at build
 * time, from the `trigger` (else the `pattern`) of each item under `rules` in a YAML file. */
#pragma once
#include "base/text.h"

typedef struct TmPrefilter TmPrefilter;

/* `name` is the rule file's without its ending, such as "secrets". Threads share the result. */
TmPrefilter *tm_prefilter_load(const char *name, GError **error);
void tm_prefilter_free(TmPrefilter *prefilter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmPrefilter, tm_prefilter_free)

/* Gets the place of a rule in its file, and the offset at which its trigger's match ends. Returns
 * FALSE to end the scan. It must not scan again. */
typedef gboolean (*TmPrefilterHit)(guint rule, gsize end, void *context);

/* Calls `hit` in the order of offsets. FALSE if the text could not be scanned. */
gboolean tm_prefilter_scan(const TmPrefilter *prefilter, TmText text, TmPrefilterHit hit,
                           void *context);
