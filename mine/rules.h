/* All the rules that patterns and classes are derived by: built in, and from tracemine.yaml. */
#pragma once
#include "mine/fingerprint.h"
#include "mine/lexicon.h"
#include "mine/taxonomy.h"

/* They never change, so threads share them. */
typedef struct {
    TmFingerprintRules *fingerprints;
    TmLexicon *lexicon;
    TmTaxonomy *taxonomy;
    guint64 version; /* differs whenever the same events would give other patterns or classes */
} TmRules;

/* `settings` must outlive the rules. */
TmRules *tm_rules_new(const TmConfig *settings, GError **error);
void tm_rules_free(TmRules *rules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TmRules, tm_rules_free)
