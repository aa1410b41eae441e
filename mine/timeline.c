#include "mine/timeline.h"

/* Further back than any agent has calls in flight; it keeps a run of stray results linear. */
enum { MOST_CALLS_BACK = 1024 };

static gboolean call_failed(const TmToolCall *call) {
    const TmFact *result = call->result;
    if (!result || !result->pattern) return FALSE;
    if (result->type == TM_EVENT_POLICY_DENIED || result->signs & TM_SIGN_FLAGGED) return TRUE;
    if (!(result->signs & TM_SIGN_BAD_STATUS) && call->request &&
        call->request->signs & TM_SIGN_READS)
        return FALSE;
    return (result->signs & TM_SIGN_ERROR_TEXT) != 0;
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
