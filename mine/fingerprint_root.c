/* One pass. Each line that a rule finds is a candidate with that rule's rank. A candidate waits
 * until the next arrives, since "Caused by" may replace it; then it is weighed against the best. */
#include "mine/fingerprint_root.h"

#include "mine/fingerprint_scan.h"

enum { MAX_LAST_WORDS_LINES = 200 };

typedef struct {
    const TmFingerprintRule *rule;
    TmRank rank;
    TmText line, message_line;
    TmLine message;
} Candidate;

typedef struct {
    TmLineScan scan;
    TmRoot *root;
    Candidate waiting;
    gboolean effect_follows; /* the next exception only wraps the last */
} Search;

/* Tests fail in any order, so content decides between them. Elsewhere the first error is the cause
 * of those that follow. */
static gboolean comes_in_any_order(TmRank rank) {
    return rank == TM_RANK_TEST || rank == TM_RANK_EXCEPTION || rank == TM_RANK_TEST_NOTE ||
           rank == TM_RANK_RELAY;
}

static void weigh_waiting(Search *search) {
    const Candidate *candidate = &search->waiting;
    TmRoot *root = search->root;
    if (!candidate->rule || candidate->rank < root->rank) return;
    TmText message = tm_line_text(&candidate->message);
    if (candidate->rank > root->rank) {
        tm_cause_name(search->scan.rules, candidate->rule, message, &root->cause);
    } else {
        if (!comes_in_any_order(root->rank)) return;
        TmCause cause;
        tm_cause_name(search->scan.rules, candidate->rule, message, &cause);
        if (!tm_cause_precedes(&cause, &root->cause)) return;
        root->cause = cause;
    }
    root->rank = candidate->rank;
    root->line = candidate->line;
    root->message = candidate->message_line;
}

static TmText text_after(const Search *search, TmText line) {
    const char *start = line.data + line.length;
    const char *end = search->scan.text.data + search->scan.text.length;
    const char *newline = memchr(start, '\n', end - start);
    return newline ? tm_text_of(newline + 1, end - newline - 1) : tm_text_of(end, 0);
}

/* Moves `found` on to the line that its rule's `then` matches. Stopping at the next line of the
 * same kind keeps the search linear. */
static gboolean follow(const Search *search, TmFoundLine *found) {
    const TmFingerprintRule *rule = found->rule;
    TmText rest = text_after(search, found->raw);
    for (guint n = 0; n < rule->within && tm_text_next_line(&rest, &found->raw); n++) {
        found->clean = tm_line_clean(found->raw, search->scan.rules->prefix, &found->buffer);
        if (!found->clean.length || tm_text_starts(found->clean, "[… ")) continue;
        if (tm_regex_matches(rule->pattern, found->clean)) return FALSE;
        if (tm_regex_search(rule->then, found->clean, 0, &found->match) == TM_REGEX_MATCH)
            return TRUE;
    }
    return FALSE;
}

/* A message that only passes a failure on has that low rank, whatever announced it. */
static TmRank rank_of_followed(const TmFingerprintRules *rules, const TmFoundLine *found) {
    TmRuleSet triggered = tm_rules_triggered(rules, found->clean);
    TmMatch match;
    const TmFingerprintRule *own =
        tm_rules_match(rules, &triggered, &rules->finders, found->clean, &match);
    gboolean passes_on = own && (own->rank == TM_RANK_RELAY || own->rank == TM_RANK_WRAPPER);
    return passes_on ? MIN(own->rank, found->rule->rank) : found->rule->rank;
}

static void mark_read(Search *search, TmText line) {
    const char *rest = text_after(search, line).data;
    search->scan.unread = rest > line.data && rest[-1] == '\n' ? rest - 1 : rest;
}

static void skip_continuation(Search *search, TmRegex *continues, TmText line) {
    TmText rest = text_after(search, line);
    TmLine buffer;
    while (tm_text_next_line(&rest, &line) &&
           tm_regex_matches(continues, tm_line_clean(line, search->scan.rules->prefix, &buffer)))
        mark_read(search, line);
}

static void read_message(const TmFoundLine *found, TmLine *message) {
    const TmFingerprintRule *rule = found->rule;
    TmRegex *regex = rule->then ? rule->then : rule->pattern;
    message->length = 0;
    if (rule->says) {
        tm_match_expand(regex, &found->match, rule->says, message);
        return;
    }
    TmText part =
        rule->rank == TM_RANK_TEAM ? found->clean : tm_match_group(regex, &found->match, "message");
    tm_line_append(message, part.data ? part : found->clean);
}

static void consider(Search *search, TmFoundLine *found) {
    const TmFingerprintRule *rule = found->rule;
    if (rule->chain == TM_CHAIN_EFFECT_FOLLOWS) {
        search->effect_follows = search->waiting.rule != NULL;
        return;
    }
    TmText line = found->raw;
    TmRank rank = rule->rank;
    if (rule->then) {
        if (!follow(search, found)) return;
        rank = rank_of_followed(search->scan.rules, found);
        mark_read(search, found->raw);
    }
    if (rule->skip) skip_continuation(search, rule->skip, found->raw);
    Candidate *waiting = &search->waiting;
    gboolean thrown = rule->rank == TM_RANK_EXCEPTION || rule->rank == TM_RANK_TEST;
    if (thrown && search->effect_follows) {
        search->effect_follows = FALSE;
        return;
    }
    if (rule->chain == TM_CHAIN_CAUSE && rank > TM_RANK_RELAY && waiting->rank != TM_RANK_TEAM) {
        rank = MAX(rank, waiting->rank);
    } else {
        if (rank < waiting->rank || (rank == waiting->rank && !comes_in_any_order(rank))) return;
        if (rank == waiting->rank) weigh_waiting(search);
    }
    waiting->rule = rule;
    waiting->rank = rank;
    waiting->line = line;
    waiting->message_line = found->raw;
    read_message(found, &waiting->message);
}

/* Names the last line that has words and is neither noise nor framing, if there is one. */
static void take_last_words(const TmFingerprintRules *rules, TmText text, TmRoot *root) {
    for (guint n = 0; n < MAX_LAST_WORDS_LINES && text.length; n++) {
        TmText raw = tm_line_around(text, text.data + text.length);
        text.length = raw.data - text.data - (raw.data > text.data);
        TmLine buffer;
        TmText line = tm_line_clean(raw, rules->prefix, &buffer);
        if (!line.length || tm_rules_call_noise(rules, line)) continue;
        TmCause cause;
        tm_cause_name(rules, NULL, line, &cause);
        if (!cause.wording.length) continue;
        root->rank = TM_RANK_NONE;
        root->cause = cause;
        root->line = root->message = raw;
        return;
    }
}

void tm_root_find(const TmFingerprintRules *rules, TmText text, TmRoot *root) {
    root->rank = TM_RANK_NONE;
    root->line = root->message = root->witness = tm_text(NULL);
    root->cause.rule = NULL;
    root->cause.wording.length = root->cause.family.length = root->cause.subject.length = 0;
    Search search;
    search.root = root;
    search.waiting.rule = NULL;
    search.waiting.rank = TM_RANK_NONE;
    search.effect_follows = FALSE;
    tm_line_scan_start(&search.scan, rules, &rules->finders, text);
    for (TmFoundLine found; tm_line_scan_next(&search.scan, &found);) {
        if (!root->witness.data && tm_found_line_is_certain(&search.scan, &found))
            root->witness = found.raw;
        consider(&search, &found);
    }
    weigh_waiting(&search);
    if (root->rank <= TM_RANK_FRAMING) take_last_words(rules, text, root);
}
