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
    Candidate *waiting, *spare;
    gboolean effect_follows; /* the next exception only wraps the last */
} Search;

/* Tests fail in any order, so content decides between them. Elsewhere the first error is the cause
 * of those that follow. */
static gboolean comes_in_any_order(TmRank rank) {
    return rank == TM_RANK_TEST || rank == TM_RANK_EXCEPTION || rank == TM_RANK_TEST_NOTE ||
           rank == TM_RANK_RELAY || rank == TM_RANK_TEAM;
}

static void weigh_waiting(Search *search) {
    const Candidate *candidate = search->waiting;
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

/* A message that only passes a failure on has that low rank, whatever announced it. */
static TmRank rank_of_followed(const TmFingerprintRules *rules, const TmFoundLine *found) {
    TmRuleSet triggered = tm_rules_triggered(rules, found->clean);
    TmMatch match;
    const TmFingerprintRule *own =
        tm_rules_match(rules, &triggered, &rules->finders, found->clean, &match);
    gboolean passes_on = own && (own->rank == TM_RANK_RELAY || own->rank == TM_RANK_WRAPPER);
    return passes_on ? MIN(own->rank, found->rule->rank) : found->rule->rank;
}

static void append_message(TmRegex *regex, const TmFoundLine *found, TmLine *message) {
    TmText part = tm_match_group(regex, &found->match, "message");
    tm_line_append(message, part.data ? part : found->clean);
}

/* Passes over the lines that go on with a message. One that holds a deeper cause replaces it. */
static void skip_continuation(Search *search, gsize lead_length, Candidate *candidate) {
    TmRegex *skip = candidate->rule->skip;
    TmFoundLine next;
    next.raw = candidate->message_line;
    while (tm_line_scan_read_after(&search->scan, next.raw, &next) &&
           tm_regex_search(skip, next.clean, 0, &next.match) == TM_REGEX_MATCH) {
        search->scan.unread = next.raw.data + next.raw.length;
        if (!tm_match_group(skip, &next.match, "message").data) continue;
        candidate->message.length = lead_length;
        append_message(skip, &next, &candidate->message);
        candidate->message_line = next.raw;
    }
}

/* A traceback's last frame may say more of the message than its heading does. */
static void prefer_nearer_lead(const TmLineScan *scan, const TmFoundLine *later, TmLine *message) {
    TmFoundLine lead, again;
    tm_line_scan_read_before(scan, later->raw, &lead);
    const TmFingerprintRule *rule = lead.rule;
    if (!rule || !rule->then || !rule->says || !tm_line_scan_follow(scan, &lead, &again)) return;
    message->length = 0;
    tm_match_expand(rule->pattern, &lead.match, rule->says, message);
    append_message(rule->then, &again, message);
}

/* FALSE if the line announces a message that does not come, and proves nothing itself. */
static gboolean read_candidate(Search *search, const TmFoundLine *found, Candidate *candidate) {
    const TmFingerprintRule *rule = candidate->rule = found->rule;
    TmLine *message = &candidate->message;
    candidate->rank = rule->rank;
    candidate->line = candidate->message_line = found->raw;
    message->length = 0;
    if (rule->says) tm_match_expand(rule->pattern, &found->match, rule->says, message);
    gsize lead_length = message->length;
    TmFoundLine later;
    if (rule->rank == TM_RANK_TEAM) {
        tm_line_append(message, found->clean);
    } else if (!rule->then) {
        if (!rule->says) append_message(rule->pattern, found, message);
    } else if (tm_line_scan_follow(&search->scan, found, &later)) {
        append_message(rule->then, &later, message);
        if (!rule->says) prefer_nearer_lead(&search->scan, &later, message);
        candidate->rank = rank_of_followed(search->scan.rules, &later);
        candidate->message_line = later.raw;
        search->scan.unread = later.raw.data + later.raw.length;
    } else {
        if (rule->certain != TM_CERTAIN_ALWAYS) return FALSE;
        if (!rule->says) append_message(rule->pattern, found, message);
        candidate->rank = MIN(rule->rank, TM_RANK_ERROR);
    }
    if (rule->skip) skip_continuation(search, lead_length, candidate);
    return TRUE;
}

/* As in "ssh: Could not resolve ..." and then "fatal: Could not read ...". */
static gboolean sums_up_complaint(const Candidate *candidate, const Candidate *waiting) {
    return candidate->rank == TM_RANK_ERROR && waiting->rank == TM_RANK_COMPLAINT &&
           candidate->line.data == waiting->message_line.data + waiting->message_line.length + 1;
}

static void consider(Search *search, const TmFoundLine *found) {
    const TmFingerprintRule *rule = found->rule;
    Candidate *waiting = search->waiting, *candidate = search->spare;
    if (rule->chain == TM_CHAIN_EFFECT_FOLLOWS) {
        search->effect_follows = waiting->rule != NULL;
        return;
    }
    if (!read_candidate(search, found, candidate)) return;
    if (search->effect_follows && (rule->rank == TM_RANK_EXCEPTION || rule->rank == TM_RANK_TEST ||
                                   candidate->rank == TM_RANK_RELAY)) {
        search->effect_follows = FALSE;
        return;
    }
    if (sums_up_complaint(candidate, waiting)) waiting->rank = TM_RANK_ERROR;
    if (rule->chain == TM_CHAIN_CAUSE && candidate->rank > TM_RANK_RELAY &&
        !(rule->then && waiting->rank > candidate->rank)) {
        candidate->rank = MAX(candidate->rank, waiting->rank);
    } else if (candidate->rank == waiting->rank && comes_in_any_order(waiting->rank)) {
        weigh_waiting(search);
    } else if (candidate->rank <= waiting->rank) {
        return;
    }
    search->waiting = candidate;
    search->spare = waiting;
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
    Candidate candidates[2];
    search.waiting = &candidates[0];
    search.spare = &candidates[1];
    search.waiting->rule = NULL;
    search.waiting->rank = TM_RANK_NONE;
    search.effect_follows = FALSE;
    tm_line_scan_start(&search.scan, rules, &rules->finders, text);
    for (TmFoundLine found; tm_line_scan_next(&search.scan, &found);) {
        if (!root->witness.data && tm_found_line_is_certain(&search.scan, &found))
            root->witness = found.raw;
        consider(&search, &found);
    }
    weigh_waiting(&search);
    if (root->rank <= TM_RANK_FRAMING || !root->cause.wording.length)
        take_last_words(rules, text, root);
}
