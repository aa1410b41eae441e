/* The rules as the fingerprint_*.c files see them. fingerprints.yaml explains each field. */
#pragma once
#include "base/prefilter.h"
#include "mine/fingerprint.h"
#include "mine/fingerprint_mask.h"

/* How near a line is to the cause. The highest rank in a text wins. */
typedef enum {
    TM_RANK_NONE,
    TM_RANK_FRAMING,
    TM_RANK_WRAPPER,
    TM_RANK_HINT,
    TM_RANK_RELAY,
    TM_RANK_TEST_NOTE,
    TM_RANK_COMPLAINT,
    TM_RANK_ERROR,
    TM_RANK_DIAGNOSTIC,
    TM_RANK_EXCEPTION,
    TM_RANK_TEST,
    TM_RANK_TEAM,
} TmRank;

typedef enum { TM_CHAIN_NONE, TM_CHAIN_CAUSE, TM_CHAIN_EFFECT_FOLLOWS } TmChain;
typedef enum {
    TM_CERTAIN_NEVER,
    TM_CERTAIN_ALWAYS,
    TM_CERTAIN_AT_START,
    TM_CERTAIN_IF_FOLLOWED
} TmCertainty;

typedef struct {
    const char *id, *class, *family, *title, *says;
    TmRegex *pattern, *then, *skip;
    guint within;
    TmRank rank; /* TM_RANK_NONE: it names messages and finds none */
    TmChain chain;
    TmCertainty certain;
    gboolean loose, prose;
} TmFingerprintRule;

/* Built-in rules, by their place in the file. */
enum { TM_RULE_SET_WORDS = 4, TM_RULE_SET_WORD_BITS = 64 };
typedef struct {
    guint64 words[TM_RULE_SET_WORDS];
} TmRuleSet;

static inline void tm_rule_set_add(TmRuleSet *set, guint rule) {
    set->words[rule / TM_RULE_SET_WORD_BITS] |= (guint64)1 << rule % TM_RULE_SET_WORD_BITS;
}

static inline gboolean tm_rule_set_has(const TmRuleSet *set, guint rule) {
    return (set->words[rule / TM_RULE_SET_WORD_BITS] >> rule % TM_RULE_SET_WORD_BITS & 1) != 0;
}

struct TmFingerprintRules {
    TmConfig *file;
    GArray *builtin, *team; /* of TmFingerprintRule */
    TmPrefilter *prefilter;
    TmRuleSet finders, namers, certain;
    guint colour; /* the rule whose trigger says that others may be hidden by escape codes */
    TmRegex *prefix, *advice;
    GPtrArray *noise; /* of TmRegex */
    TmVocabulary *vocabulary;
    guint64 version;
};

/* The built-in rules whose triggers occur in `text`. */
TmRuleSet tm_rules_triggered(const TmFingerprintRules *rules, TmText text);

/* The first built-in rule that is in both sets and matches a clean line or message, or NULL. */
const TmFingerprintRule *tm_rules_match(const TmFingerprintRules *rules, const TmRuleSet *triggered,
                                        const TmRuleSet *among, TmText text, TmMatch *match);
const TmFingerprintRule *tm_team_rules_match(const TmFingerprintRules *rules, TmText line,
                                             TmMatch *match);

/* Whether a clean line is a warning, a stack frame, quoted source or the like. */
gboolean tm_rules_call_noise(const TmFingerprintRules *rules, TmText line);

/* What the group of this name matched; no data if there is none or it took no part. */
TmText tm_match_group(TmRegex *regex, const TmMatch *match, const char *name);
/* Appends `template` with each {name} replaced by that group. */
void tm_match_expand(TmRegex *regex, const TmMatch *match, const char *template, TmLine *out);
