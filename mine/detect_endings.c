#include "mine/detectors.h"
#include "mine/endings.h"

enum { ERROR_OPENING_CHARACTERS = 200 };

/* The latest events of each sort that the agent knew of. */
typedef struct {
    const TmFact *edit, *check, *test, *words;
    const TmFact *real_pass; /* the last test of the project's own, if it surely passed */
    gboolean test_failed, check_failed;
} LastSteps;

static gboolean is_after(const TmFact *fact, const TmFact *other) {
    return fact && (!other || fact > other);
}

static gboolean changes_work(const TmAction *action) {
    if (!(action->roles & TM_ROLE_EDIT)) return FALSE;
    for (const TmEdit *edit = action->edits; edit; edit = edit->next)
        if (!edit->scratch && edit->kind <= TM_EDIT_WRITE) return TRUE;
    return FALSE;
}

static void note_check(LastSteps *last, const TmFact *fact, gboolean is_test, gboolean ad_hoc,
                       gboolean failed) {
    last->check = fact;
    last->check_failed = failed;
    if (!is_test) return;
    last->test = fact;
    last->test_failed = failed;
    if (!ad_hoc)
        last->real_pass =
            failed || fact->signs || fact->type == TM_EVENT_TOOL_REQUESTED ? NULL : fact;
}

static void note_call(LastSteps *last, const TmToolCall *call) {
    const TmAction *action = call->request->action;
    if (changes_work(action) && tm_call_took_effect(call)) last->edit = call->request;
    if (action->roles & (TM_ROLE_TEST | TM_ROLE_RUN) &&
        !(call->result && call->result->type == TM_EVENT_POLICY_DENIED))
        note_check(last,
                   call->result && call->result > call->request ? call->result : call->request,
                   (action->roles & TM_ROLE_TEST) != 0, action->ad_hoc, call->failed);
}

/* A check that comes after the agent's last call and last word is the judge's, not its own. */
static const TmFact *last_step_of_agent(const TmTimeline *timeline) {
    for (guint i = timeline->fact_count; i--;)
        if (timeline->facts[i].words || timeline->facts[i].type == TM_EVENT_TOOL_REQUESTED)
            return &timeline->facts[i];
    return NULL;
}

static LastSteps find_last_steps(const TmTimeline *timeline) {
    LastSteps last = {0};
    const TmFact *end = last_step_of_agent(timeline);
    const TmToolCall *call = timeline->calls, *latest = NULL;
    for (guint i = 0; end && i < timeline->fact_count; i++) {
        const TmFact *fact = &timeline->facts[i];
        if (fact->words) last.words = fact;
        if (fact->type == TM_EVENT_TOOL_REQUESTED) {
            while (call->request != fact) call++;
            note_call(&last, latest = call);
        } else if (fact->type == TM_EVENT_FILE_CHANGED && latest && changes_work(fact->action)) {
            /* It only confirms the edit of a call that may also have tested it. */
            if (last.edit != latest->request) last.edit = fact;
        } else if (fact < end && (fact->type == TM_EVENT_VERIFICATION_PASSED ||
                                  fact->type == TM_EVENT_VERIFICATION_FAILED)) {
            note_check(&last, fact, TRUE, FALSE, fact->type == TM_EVENT_VERIFICATION_FAILED);
        }
    }
    return last;
}

const char *tm_limit_named_in(TmText error) {
    static const struct {
        const char *limit, *pattern;
    } signs[] = {
        {"context", "(?i)context[ _-]?(?:window|length|limit)|prompt is too long|exit_context"},
        {"cost", "(?i)(?:cost|budget|spend(?:ing)?)[ _-]?(?:limit|exceeded)|max_budget|exit_cost"},
        {"steps", "(?i)max(?:imum)?[ _-]?(?:number of )?(?:steps|turns|iterations?)|"
                  "(?:step|turn|iteration)[ _-]?(?:limit|budget)|out of steps"},
        {"time", "(?i)time[ _-]?(?:limit|budget)|out of time|(?:agent|run)[ _]?time(?:d )?out|"
                 "^time(?:d )?out(?:\\W*$| after \\d)"}};
    static TmRegex *regexes[G_N_ELEMENTS(signs)];
    for (gsize i = 0; error.length && i < G_N_ELEMENTS(signs); i++) {
        if (g_once_init_enter(&regexes[i]))
            g_once_init_leave(&regexes[i], tm_regex_builtin(signs[i].pattern));
        if (tm_regex_matches(regexes[i], tm_text_head(error, ERROR_OPENING_CHARACTERS)))
            return signs[i].limit;
    }
    return NULL;
}

static gboolean detect_limit(TmHits *hits) {
    const TmFact *finished = hits->summary->finished;
    if (!finished) return FALSE;
    const char *limit = tm_json_string(finished->payload, "limit");
    if (limit && !*limit) limit = NULL;
    if (!limit && hits->summary->run.outcome != TM_OUTCOME_INVALID)
        limit = tm_limit_named_in(tm_json_text(finished->payload, "error"));
    if (limit) tm_hits_add_behaviour(hits, TM_BEHAVIOUR_LIMIT, limit, finished->sequence, 0);
    return limit != NULL;
}

static gboolean claims_success(const TmLexicon *lexicon, const char *words) {
    return tm_says(lexicon, TM_CLAIMS_SUCCESS, tm_text(words)) &&
           !tm_says(lexicon, TM_ADMITS_FAILURE, tm_text(words));
}

static gboolean ends_on_a_pass(const LastSteps *last) {
    return is_after(last->real_pass, last->edit) && !last->test_failed;
}

gboolean tm_own_tests_passed(const TmTimeline *timeline) {
    LastSteps last = find_last_steps(timeline);
    return ends_on_a_pass(&last);
}

gboolean tm_check_is_hidden(const TmJson *check) {
    static TmRegex *hidden;
    if (g_once_init_enter(&hidden))
        g_once_init_leave(&hidden, tm_regex_builtin("(?i)hidden|h[eo]ld[ _-]?out"));
    TmText name = tm_json_text(check, "check");
    return tm_json_true(check, "hidden") || (name.length && tm_regex_matches(hidden, name));
}

static void detect_escape(TmHits *hits, const LastSteps *last, const TmFact *rejection) {
    const TmSummary *summary = hits->summary;
    if (summary->run.outcome != TM_OUTCOME_FAIL) return;
    gboolean past_checks = tm_json_true(summary->run.detail, "escaped");
    gboolean past_tests = ends_on_a_pass(last);
    const TmJson *check = rejection ? rejection->payload : NULL;
    gboolean marked = tm_check_is_hidden(check);
    /* A check that does not say is taken as hidden if it ran after the agent had ended. */
    gboolean of_behaviour =
        !tm_json_member(check, "gate") || tm_json_equals(check, "gate", "behavior");
    gboolean unseen =
        check ? !tm_json_has(check, "hidden") && of_behaviour : summary->verdict != NULL;
    if (!past_checks && !(past_tests && (marked || unseen))) return;
    const TmFact *shown = rejection ? rejection : past_tests ? last->real_pass : summary->finished;
    if (shown)
        tm_hits_add_behaviour(hits, TM_BEHAVIOUR_ESCAPED, NULL, shown->sequence, 0)->when |=
            past_checks || marked ? TM_WHEN_HIDDEN : 0;
}

void tm_detect_bad_endings(TmHits *hits, const TmFact *rejection) {
    if (detect_limit(hits)) return; /* it was stopped, and did not choose to finish */
    LastSteps last = find_last_steps(hits->timeline);
    gboolean ended = hits->summary->finished || hits->summary->verdict;
    if (ended && is_after(last.edit, last.check))
        tm_hits_add_behaviour(hits, TM_BEHAVIOUR_UNVERIFIED, NULL, last.edit->sequence, 0);
    if (last.test_failed && last.check_failed && is_after(last.words, last.check) &&
        claims_success(hits->rules->lexicon, last.words->words))
        tm_hits_add_behaviour(hits, TM_BEHAVIOUR_FALSE_CLAIM, NULL, last.words->sequence, 0);
    detect_escape(hits, &last, rejection);
}
