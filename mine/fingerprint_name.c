#include "mine/fingerprint_name.h"

static TmText without_advice(const TmFingerprintRules *rules, TmText message) {
    TmMatch match;
    if (tm_regex_search(rules->advice, message, 0, &match) == TM_REGEX_MATCH)
        message.length = match.group[0].data - message.data;
    return message;
}

static void name_by_family(const TmFingerprintRule *rule, const TmMatch *match, TmCause *cause) {
    tm_line_append(&cause->family, tm_text(rule->family));
    if (rule->title) {
        tm_match_expand(rule->pattern, match, rule->title, &cause->wording);
        cause->wording.length = tm_text_trim(tm_line_text(&cause->wording)).length;
        return;
    }
    tm_line_append(&cause->wording, tm_text(rule->family));
    if (!cause->subject.length) return;
    tm_line_append(&cause->wording, tm_text(": "));
    tm_line_append(&cause->wording, tm_line_text(&cause->subject));
}

static void name_by_wording(const TmFingerprintRules *rules, TmText message, TmMaskOptions options,
                            TmCause *cause) {
    message = without_advice(rules, message);
    tm_mask(rules->vocabulary, message, options, &cause->wording);
    if (!cause->subject.length) return;
    options.instead = "*";
    tm_mask(rules->vocabulary, message, options, &cause->family);
}

static const TmFingerprintRule *find_namer(const TmFingerprintRules *rules,
                                           const TmFingerprintRule *finder, TmText message,
                                           TmMatch *match) {
    if (finder && finder->rank == TM_RANK_TEAM) return tm_team_rules_match(rules, message, match);
    TmRuleSet triggered = tm_rules_triggered(rules, message);
    return tm_rules_match(rules, &triggered, &rules->namers, message, match);
}

void tm_cause_name(const TmFingerprintRules *rules, const TmFingerprintRule *finder, TmText message,
                   TmCause *cause) {
    cause->wording.length = cause->family.length = cause->subject.length = 0;
    TmMatch match;
    const TmFingerprintRule *namer = find_namer(rules, finder, message, &match);
    /* Finders without a class stay out of it: an exception is the same under any test runner. */
    const TmFingerprintRule *fallback = finder && finder->class ? finder : NULL;
    cause->rule = namer && (namer->class || namer->family || !fallback) ? namer : fallback;
    TmMaskOptions options = {.prose = (namer && namer->prose) || (fallback && fallback->prose)};
    if (!namer) {
        name_by_wording(rules, message, options, cause);
        return;
    }
    TmText subject = tm_match_group(namer->pattern, &match, "subject");
    tm_line_append(&cause->subject, subject);
    options.kept = subject.length ? subject : tm_match_group(namer->pattern, &match, "keep");
    if (namer->family) {
        name_by_family(namer, &match, cause);
    } else {
        TmText part = tm_match_group(namer->pattern, &match, "message");
        name_by_wording(rules, part.data ? part : message, options, cause);
    }
}

guint64 tm_cause_hash(const TmCause *cause) {
    guint64 seed = cause->rule ? tm_hash(tm_text(cause->rule->id), 0) : 0;
    return tm_hash(tm_line_text(&cause->wording), tm_hash(tm_line_text(&cause->subject), seed));
}

gboolean tm_cause_precedes(const TmCause *a, const TmCause *b) {
    if (a->rule != b->rule) return a->rule && (!b->rule || a->rule < b->rule);
    gsize shared = MIN(a->wording.length, b->wording.length);
    int order = memcmp(a->wording.data, b->wording.data, shared);
    if (order) return order < 0;
    /* Of a message and its shortened form, the full one says more. */
    if (a->wording.length != b->wording.length) return a->wording.length > b->wording.length;
    return tm_cause_hash(a) < tm_cause_hash(b);
}
