#include "mine/naming.h"

#include "mine/evidence.h"

enum { NAME_CHARACTERS = 60, REMARK_CHARACTERS = 200 };

static TmPattern *classified(const TmRules *rules, TmPattern pattern, TmArena *arena) {
    tm_classify_pattern(rules->taxonomy, &pattern);
    TmPattern *kept = tm_arena_alloc(arena, sizeof *kept);
    *kept = pattern;
    return kept;
}

static TmPattern of_fingerprint(TmPatternKind kind, const TmFingerprint *found) {
    TmPattern pattern = {.key = tm_pattern_key(kind, found->hash),
                         .kind = kind,
                         .title = found->title,
                         .family = found->family,
                         .rule = found->rule,
                         .subject = found->subject};
    tm_class_parse(found->class, &pattern.class);
    return pattern;
}

/* A pattern that is known by its words: "family: subject", or the family alone. */
static TmPattern of_words(TmPatternKind kind, const char *rule, const char *family,
                          const char *subject, TmArena *arena) {
    const char *title = subject ? tm_arena_printf(arena, "%s: %s", family, subject) : family;
    return (TmPattern){.key =
                           tm_pattern_key(kind, tm_hash(tm_text(title), tm_hash(tm_text(rule), 0))),
                       .kind = kind,
                       .title = title,
                       .family = family,
                       .rule = rule,
                       .subject = subject};
}

static const char *name_in(const TmJson *payload, const char *key, TmArena *arena) {
    TmText name = tm_text_trim(tm_text(tm_json_as_string(arena, payload, key)));
    return name.length ? tm_one_line(arena, name, NAME_CHARACTERS) : NULL;
}

TmPattern *tm_name_error(const TmRules *rules, TmText output, gint64 exit_code, TmArena *arena,
                         TmEvidence *evidence) {
    TmFingerprint found;
    tm_fingerprint(rules->fingerprints, output, exit_code, arena, &found);
    *evidence = found.evidence;
    return classified(rules, of_fingerprint(TM_PATTERN_ERROR, &found), arena);
}

TmPattern *tm_name_denial(const TmRules *rules, const TmEvent *event, TmArena *arena) {
    const char *subject = name_in(event->payload, "rule", arena);
    TmText reason = tm_text_trim(tm_event_text(event));
    if (reason.length) {
        TmFingerprint found;
        tm_fingerprint(rules->fingerprints, reason, TM_UNKNOWN, arena, &found);
        subject = subject ? tm_arena_printf(arena, "%s (%s)", found.title, subject) : found.title;
    }
    if (!subject) subject = name_in(event->payload, "tool", arena);
    return classified(rules, of_words(TM_PATTERN_ERROR, "policy-denied", "Denied", subject, arena),
                      arena);
}

static gboolean is_a_sentence(const char *title) {
    enum { LEAST_WORDS = 4 };
    guint words = 0;
    for (const char *at = title; *at; at++)
        words += (g_ascii_isalpha(*at) || (guchar)*at >= 0x80) && (at == title || at[-1] == ' ');
    return words >= LEAST_WORDS;
}

/* One change cures the breaking of both testsKept and assertionsKept. */
static const char *guard_family(const char *guard) {
    return g_str_has_suffix(guard, "Kept") ? "Guard on tests failed" : "Guard failed";
}

/* The runner's own guards are known by their names, other checks by what they said. A few last
 * words that tell of no failure, such as a scorer's echo of the answer, are no reason. */
TmPattern *tm_name_check(const TmRules *rules, const TmEvent *event, TmArena *arena) {
    const char *check = name_in(event->payload, "check", arena);
    if (check && tm_json_true(event->payload, "builtin"))
        return classified(
            rules, of_words(TM_PATTERN_VERDICT, "guard", guard_family(check), check, arena), arena);
    TmText output = tm_text_trim(tm_event_text(event));
    if (output.length) {
        TmFingerprint found;
        tm_fingerprint(rules->fingerprints, output, tm_json_integer(event->payload, "exit_code"),
                       arena, &found);
        if (found.evidence != TM_EVIDENCE_NONE || found.subject || is_a_sentence(found.title))
            return classified(rules, of_fingerprint(TM_PATTERN_VERDICT, &found), arena);
    }
    return classified(
        rules, of_words(TM_PATTERN_VERDICT, "silent-check", "Check failed", check, arena), arena);
}

TmPattern *tm_name_outage(const TmRules *rules, TmText error, gboolean of_judge, TmArena *arena) {
    if (!tm_text_trim(error).length)
        return classified(
            rules,
            of_words(TM_PATTERN_OUTAGE, "no-reason", "Invalid, no reason given", NULL, arena),
            arena);
    TmFingerprint found;
    tm_fingerprint(rules->fingerprints, error, TM_UNKNOWN, arena, &found);
    if (of_judge)
        return classified(
            rules, of_words(TM_PATTERN_OUTAGE, "judge-error", "Judge broke", found.title, arena),
            arena);
    return classified(rules, of_fingerprint(TM_PATTERN_OUTAGE, &found), arena);
}

static const char *remark(TmText text, TmArena *arena) {
    text = tm_text_trim(text);
    if (text.length && text.data[text.length - 1] == '.') text.length--;
    return text.length ? tm_one_line(arena, text, REMARK_CHARACTERS) : NULL;
}

/* The fix is what different runs have in common; the evidence is each run's own. */
TmPattern *tm_name_finding(const TmRules *rules, const TmJson *finding, TmArena *arena) {
    static const char *const paths[] = {NULL, "required_fix", "message", "description", "evidence"};
    const char *said = NULL, *category = name_in(finding, "category", arena);
    for (gsize i = 0; !said && i < G_N_ELEMENTS(paths); i++)
        said = remark(tm_json_text(finding, paths[i]), arena);
    if (!said && !category) return NULL;
    const char *family = category ? tm_arena_printf(arena, "Finding (%s)", category) : "Finding";
    return classified(rules, of_words(TM_PATTERN_VERDICT, "finding", family, said, arena), arena);
}

TmPattern *tm_name_improvement(const TmRules *rules, const TmJson *improvement, TmArena *arena) {
    static const struct {
        const char *tag, *rule, *family;
    } kinds[] = {{"[workflow]", "improvement-workflow", "Improvement (workflow)"},
                 {"[eval]", "improvement-eval", "Improvement (eval)"},
                 {"[capability]", "improvement-capability", "Improvement (capability)"},
                 {"", "improvement", "Improvement"}};
    TmText text = tm_text_trim(tm_json_text(improvement, NULL));
    if (!text.length) return NULL;
    gsize kind = 0;
    while (!tm_text_starts(text, kinds[kind].tag)) kind++;
    gsize tag = strlen(kinds[kind].tag);
    const char *said = remark(tm_text_of(text.data + tag, text.length - tag), arena);
    if (!said) return NULL;
    return classified(
        rules, of_words(TM_PATTERN_VERDICT, kinds[kind].rule, kinds[kind].family, said, arena),
        arena);
}

gboolean tm_pattern_is_remark(const TmPattern *pattern) {
    return pattern->kind == TM_PATTERN_VERDICT && (g_str_equal(pattern->rule, "finding") ||
                                                   g_str_has_prefix(pattern->rule, "improvement"));
}

TmPattern *tm_name_overruling(const TmRules *rules, TmArena *arena) {
    return classified(rules,
                      of_words(TM_PATTERN_VERDICT, "overruled",
                               "The judge passed what a person rejected", NULL, arena),
                      arena);
}
