#include "mine/timeline.h"

/* Further back than any agent has calls in flight; it keeps a run of stray results linear. */
enum { MOST_CALLS_BACK = 1024 };

/* An exit code alone does not decide: a search without a match has answered, a traceback that is
 * piped into `tail` exits with 0, and a file that is shown may be full of errors. */
static gboolean call_failed(const TmToolCall *call) {
    const TmFact *result = call->result;
    if (!result || !result->pattern) return FALSE;
    guint32 signs = result->signs;
    if (result->type == TM_EVENT_POLICY_DENIED || signs & (TM_SIGN_COMPLAINT | TM_SIGN_BAD_STATUS))
        return TRUE;
    const TmAction *action = tm_call_action(call);
    if (signs & TM_SIGN_ERROR_REPORT && !action->only_shows) return TRUE;
    if (!(signs & (TM_SIGN_STATUS_ONE | TM_SIGN_FLAGGED))) return FALSE;
    if (action->roles & TM_ROLE_ANSWERS)
        return signs & TM_SIGN_ERROR_TEXT && signs & TM_SIGN_BRIEF &&
               !(action->roles & TM_ROLE_COMPARES);
    return signs & TM_SIGN_FLAGGED || !(signs & TM_SIGN_SILENT) ||
           action->roles & (TM_ROLE_TEST | TM_ROLE_BUILD | TM_ROLE_INSTALL);
}

const TmAction *tm_call_action(const TmToolCall *call) {
    static const TmAction unknown = {0};
    return call->request ? call->request->action : &unknown;
}

/* Ids can repeat within a run, so a result belongs to the nearest earlier call with its id. Results
 * without an id answer the latest group of open calls in order. */
static TmToolCall *call_answered_by(const TmFact *result, TmToolCall *calls, guint count) {
    TmToolCall *found = NULL;
    for (guint back = 1; back <= MIN(count, MOST_CALLS_BACK); back++) {
        TmToolCall *call = &calls[count - back];
        guint64 id = (call->request ? call->request : call->result)->call;
        if (result->call && id) {
            if (id != result->call) continue;
            if (!call->result) return call;
            if (!found && (call->request || call->result->type != result->type)) found = call;
        } else if (call->result || (found && call->request + 1 != found->request)) {
            break;
        } else {
            found = call;
        }
    }
    return found;
}

void tm_timeline_match_calls(TmTimeline *timeline, TmArena *arena) {
    TmToolCall *calls = tm_arena_alloc(arena, timeline->fact_count * sizeof *calls);
    guint count = 0;
    for (guint i = 0; i < timeline->fact_count; i++) {
        const TmFact *fact = &timeline->facts[i];
        if (fact->type == TM_EVENT_TOOL_REQUESTED) calls[count++] = (TmToolCall){.request = fact};
        if (fact->type != TM_EVENT_TOOL_COMPLETED && fact->type != TM_EVENT_POLICY_DENIED) continue;
        TmToolCall *call = call_answered_by(fact, calls, count);
        if (!call)
            calls[count++] = (TmToolCall){.result = fact};
        else if (!call->result || call->result->type != TM_EVENT_POLICY_DENIED)
            call->result = fact; /* a denial says more than the result that echoes it */
    }
    for (guint i = 0; i < count; i++) calls[i].failed = call_failed(&calls[i]);
    timeline->calls = calls;
    timeline->call_count = count;
}
