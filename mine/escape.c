#include "mine/escape.h"

#include "base/regex.h"
#include "mine/endings.h"

typedef struct {
    GHashTable *failing; /* the names of visible checks whose last result is a failure */
    gboolean visible_passed, looked_again, hidden_failed, person_rejected;
    gboolean review_rejected, review_unclear; /* of the last review */
} Looks;

static gboolean says_reject(TmText words) {
    static TmRegex *reject;
    if (g_once_init_enter(&reject))
        g_once_init_leave(&reject, tm_regex_builtin("(?i)reject|changes?[ _-]?requested|"
                                                    "request[ _-]?changes"));
    return words.length && tm_regex_matches(reject, words);
}

static void read_check(const TmFact *fact, TmArena *arena, Looks *looks) {
    const TmJson *check = fact->payload;
    gboolean passed = fact->type == TM_EVENT_VERIFICATION_PASSED;
    gboolean rejects = !passed && !tm_json_member(check, "weight");
    const char *name = tm_json_as_string(arena, check, "check");
    if (tm_check_is_hidden(check)) {
        looks->looked_again = TRUE;
        looks->hidden_failed |= rejects;
    } else if (rejects) {
        g_hash_table_add(looks->failing, (char *)(name ? name : ""));
    } else if (passed) {
        if (name) g_hash_table_remove(looks->failing, name);
        /* The runner's standing rules are not the checks that an agent can go by. */
        looks->visible_passed |= !tm_json_true(check, "builtin");
    }
}

static void read_review(const TmJson *review, Looks *looks) {
    TmOutcome decision = TM_OUTCOME_UNJUDGED;
    looks->looked_again = TRUE;
    looks->review_unclear = !tm_outcome_parse(tm_json_string(review, "decision"), &decision);
    looks->review_rejected =
        decision == TM_OUTCOME_FAIL || says_reject(tm_json_text(review, "decision"));
}

static void read_facts(const TmFact *facts, guint count, TmArena *arena, Looks *looks) {
    for (const TmFact *fact = facts; count--; fact++) {
        if (fact->type == TM_EVENT_VERIFICATION_PASSED ||
            fact->type == TM_EVENT_VERIFICATION_FAILED)
            read_check(fact, arena, looks);
        else if (fact->type == TM_EVENT_SEMANTIC_REVIEWED)
            read_review(fact->payload, looks);
        else if (fact->type == TM_EVENT_HUMAN_INTERVENED &&
                 says_reject(tm_json_text(fact->payload, "reason")))
            looks->looked_again = looks->person_rejected = TRUE;
    }
}

TmEscape tm_escape_of(const TmTimeline *timeline, TmOutcome outcome, TmArena *arena) {
    g_autoptr(GHashTable) failing = g_hash_table_new(g_str_hash, g_str_equal);
    Looks looks = {.failing = failing};
    read_facts(timeline->facts, timeline->fact_count, arena, &looks);
    for (guint i = 0; i < timeline->verdict_count; i++)
        read_facts(timeline->verdicts[i].evidence, timeline->verdicts[i].evidence_count, arena,
                   &looks);
    /* A source may score its checks alone, so its own review counts against its pass. */
    gboolean rejected =
        outcome == TM_OUTCOME_FAIL
            ? looks.hidden_failed || looks.person_rejected || looks.review_rejected ||
                  looks.review_unclear
            : outcome == TM_OUTCOME_PASS && looks.review_rejected && !timeline->verdict_count;
    gboolean visible_passed = (rejected || timeline->verdict_count) &&
                              !g_hash_table_size(failing) &&
                              (looks.visible_passed || tm_own_tests_passed(timeline));
    return (TmEscape){looks.looked_again, visible_passed, rejected && visible_passed};
}
