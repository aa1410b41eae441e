#include "mine/fingerprint_scan.h"

/* Each batch starts a new scan, so a bound on its length keeps the whole linear. */
enum { WINDOW_BYTES = 64 << 10 };

void tm_line_scan_start(TmLineScan *scan, const TmFingerprintRules *rules, const TmRuleSet *wanted,
                        TmText text) {
    scan->rules = rules;
    scan->wanted = wanted;
    scan->text = scan->left_for_team = text;
    scan->scanned = scan->unread = text.data;
    scan->next = scan->count = 0;
}

static gboolean note_trigger(guint rule, gsize end, void *context) {
    TmLineScan *scan = context;
    if (!tm_rule_set_has(scan->wanted, rule) && rule != scan->rules->colour) return TRUE;
    const char *place = scan->scanned + end - 1;
    if (!scan->count || place > tm_text_end(scan->batch[scan->count - 1].line)) {
        if (scan->count == TM_SCAN_BATCH_LINES) return FALSE;
        scan->batch[scan->count++] = (TmSuspectLine){.line = tm_line_around(scan->text, place)};
    }
    tm_rule_set_add(&scan->batch[scan->count - 1].triggered, rule);
    return TRUE;
}

static void fill_batch(TmLineScan *scan) {
    scan->next = scan->count = 0;
    scan->scanned = MAX(scan->scanned, scan->unread);
    const char *stop = tm_text_end(scan->text);
    if (stop - scan->scanned > WINDOW_BYTES)
        stop = tm_text_end(tm_line_around(scan->text, scan->scanned + WINDOW_BYTES));
    tm_prefilter_scan(scan->rules->prefilter, tm_text_of(scan->scanned, stop - scan->scanned),
                      note_trigger, scan);
    scan->scanned =
        scan->count == TM_SCAN_BATCH_LINES ? tm_text_end(scan->batch[scan->count - 1].line) : stop;
}

/* The next unread line with a trigger. */
static const TmSuspectLine *next_suspect(TmLineScan *scan) {
    for (;;) {
        while (scan->next < scan->count) {
            const TmSuspectLine *suspect = &scan->batch[scan->next++];
            if (tm_text_end(suspect->line) > scan->unread) return suspect;
        }
        if (scan->scanned == tm_text_end(scan->text)) return NULL;
        fill_batch(scan);
    }
}

static const TmFingerprintRule *match_line(const TmLineScan *scan, TmRuleSet triggered,
                                           TmFoundLine *found) {
    const TmFingerprintRules *rules = scan->rules;
    if (tm_rule_set_has(&triggered, rules->colour) || found->raw.length > TM_LINE_MAX_BYTES)
        triggered = tm_rules_triggered(rules, found->clean);
    const TmFingerprintRule *rule =
        tm_rules_match(rules, &triggered, scan->wanted, found->clean, &found->match);
    if (!rule || scan->wanted == &rules->finders) return rule;
    /* An earlier rule that is not wanted may claim the line. */
    triggered = tm_rules_triggered(rules, found->clean);
    return tm_rules_match(rules, &triggered, &rules->finders, found->clean, &found->match);
}

static gboolean next_builtin_line(TmLineScan *scan, TmFoundLine *found) {
    for (const TmSuspectLine *suspect; (suspect = next_suspect(scan));) {
        found->raw = suspect->line;
        found->clean = tm_line_clean(found->raw, scan->rules->prefix, &found->buffer);
        found->rule = match_line(scan, suspect->triggered, found);
        if (found->rule) return TRUE;
    }
    return FALSE;
}

/* A team's rules have no triggers, and see every line, even those within a traceback. */
static gboolean next_team_line(TmLineScan *scan, TmFoundLine *found) {
    while (tm_text_next_line(&scan->left_for_team, &found->raw)) {
        found->clean = tm_line_clean(found->raw, scan->rules->prefix, &found->buffer);
        found->rule = tm_team_rules_match(scan->rules, found->clean, &found->match);
        if (found->rule) return TRUE;
    }
    return FALSE;
}

gboolean tm_line_scan_next(TmLineScan *scan, TmFoundLine *found) {
    if (!scan->text.length) return FALSE;
    return next_builtin_line(scan, found) ||
           (scan->rules->team->len && next_team_line(scan, found));
}

gboolean tm_line_scan_read_after(const TmLineScan *scan, TmText line, TmFoundLine *next) {
    if (tm_text_end(scan->text) - tm_text_end(line) < 2) return FALSE;
    next->raw = tm_line_around(scan->text, tm_text_end(line) + 1);
    next->clean = tm_line_clean(next->raw, scan->rules->prefix, &next->buffer);
    return TRUE;
}

void tm_line_scan_read_before(const TmLineScan *scan, TmText line, TmFoundLine *previous) {
    previous->raw = tm_line_around(scan->text, line.data - 1);
    previous->clean = tm_line_clean(previous->raw, scan->rules->prefix, &previous->buffer);
    previous->rule = match_line(scan, tm_rules_triggered(scan->rules, previous->clean), previous);
}

gboolean tm_line_scan_follow(const TmLineScan *scan, const TmFoundLine *head, TmFoundLine *later) {
    const TmFingerprintRule *rule = later->rule = head->rule;
    later->raw = head->raw;
    for (guint n = 0; n < rule->within && tm_line_scan_read_after(scan, later->raw, later); n++) {
        if (!later->clean.length || tm_text_starts(later->clean, "[… ")) continue;
        /* Stopping at the next line of the same kind keeps the search linear. */
        if (tm_regex_matches(rule->pattern, later->clean)) return FALSE;
        if (tm_regex_search(rule->then, later->clean, 0, &later->match) == TM_REGEX_MATCH)
            return TRUE;
    }
    return FALSE;
}

gboolean tm_found_line_is_certain(const TmLineScan *scan, const TmFoundLine *found) {
    TmFoundLine later;
    switch (found->rule->certain) {
    case TM_CERTAIN_AT_START: return found->raw.data == scan->text.data;
    case TM_CERTAIN_IF_FOLLOWED: return tm_line_scan_follow(scan, found, &later);
    default: return found->rule->certain == TM_CERTAIN_ALWAYS;
    }
}
