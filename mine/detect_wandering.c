#include "mine/detectors.h"

enum {
    LOOP_ROUNDS = 3,
    LONGEST_CYCLE = 4,
    LONG_RUN_CALLS = 60,
    LONG_READING_CALLS = 20,
    PLAN_REWRITES = 3,
};

/* Failures with one fingerprint are one result, whatever their line numbers and times. */
static guint64 result_of(const TmToolCall *call) {
    return call->failed ? (guint64)call->result->pattern->key : call->result->content;
}

static gboolean repeats(const TmToolCall *call, const TmToolCall *earlier) {
    return call->request && earlier->request &&
           call->request->content == earlier->request->content && call->result && earlier->result &&
           result_of(call) == result_of(earlier) && call->request->action->roles != TM_ROLE_WAIT;
}

/* A cycle is named by the least of its names, so that it is the same wherever it was entered. */
static const char *cycle_name(const TmToolCall *cycle, guint period, TmArena *arena) {
    const char *name = cycle->request->action->name;
    gboolean mixed = FALSE;
    for (guint i = 1; i < period; i++) {
        int order = strcmp(cycle[i].request->action->name, name);
        mixed |= order != 0;
        if (order < 0) name = cycle[i].request->action->name;
    }
    if (!*name) return NULL;
    return mixed ? tm_arena_printf(arena, "%s and other calls", name) : name;
}

/* The number of calls in the loop that starts at `calls`, or 0. Looking costs no more than the loop
 * is long, or a few steps if there is none. */
static guint loop_length(const TmToolCall *calls, guint count, guint *period) {
    for (*period = 1; *period <= LONGEST_CYCLE; ++*period) {
        guint length = *period;
        while (length < count && repeats(&calls[length], &calls[length - *period])) length++;
        if (length >= LOOP_ROUNDS * *period) return length;
    }
    return 0;
}

static void detect_loops(TmHits *hits) {
    const TmToolCall *calls = hits->timeline->calls;
    guint count = hits->timeline->call_count;
    for (guint at = 0, period = 0; at < count;) {
        guint length = loop_length(calls + at, count - at, &period);
        if (length) {
            TmFound *found = tm_hits_add_behaviour(hits, TM_BEHAVIOUR_LOOP,
                                                   cycle_name(calls + at, period, hits->arena),
                                                   calls[at].request->sequence, length - period);
            if (found->hit.times == 1 && count >= LONG_RUN_CALLS && at >= count - count / 3)
                found->when |= TM_WHEN_LATE;
        }
        at += MAX(length, 1);
    }
}

static gboolean only_reads(const TmAction *action) {
    return action->only_shows && action->roles & (TM_ROLE_READ | TM_ROLE_SEARCH) && !action->edits;
}

static void detect_long_reading(TmHits *hits) {
    const TmTimeline *timeline = hits->timeline;
    for (guint at = 0, streak = 0; at <= timeline->call_count; at++) {
        if (at < timeline->call_count && only_reads(tm_call_action(&timeline->calls[at]))) {
            streak++;
            continue;
        }
        if (streak >= LONG_READING_CALLS) {
            const TmToolCall *too_many = &timeline->calls[at - streak + LONG_READING_CALLS - 1];
            tm_hits_add_behaviour(hits, TM_BEHAVIOUR_LONG_READING, NULL,
                                  too_many->request->sequence, streak - LONG_READING_CALLS + 1);
        }
        streak = 0;
    }
}

static void detect_plan_churn(TmHits *hits) {
    const TmTimeline *timeline = hits->timeline;
    guint64 plan = 0;
    guint rewrites = 0;
    for (guint i = 0; i < timeline->fact_count; i++) {
        const TmFact *fact = &timeline->facts[i];
        if (fact->type != TM_EVENT_PLAN_CREATED || fact->content == plan) continue;
        rewrites += plan != 0;
        plan = fact->content;
        if (rewrites >= PLAN_REWRITES)
            tm_hits_add_behaviour(hits, TM_BEHAVIOUR_PLAN_CHURN, NULL, fact->sequence, 0);
    }
}

static void *path_key(const TmEdit *edit) {
    return GSIZE_TO_POINTER(tm_hash(tm_text(edit->path), 0));
}

/* A retry is the same call again, or another way to change the same file. */
static void detect_denied_retries(TmHits *hits) {
    g_autoptr(GHashTable) denied = NULL;
    for (guint i = 0; i < hits->timeline->call_count; i++) {
        const TmToolCall *call = &hits->timeline->calls[i];
        if (!call->request) continue;
        const TmEdit *edits = call->request->action->edits;
        void *same_call = GSIZE_TO_POINTER(call->request->content);
        gboolean retried = denied && g_hash_table_contains(denied, same_call);
        for (const TmEdit *edit = edits; denied && edit; edit = edit->next)
            retried |= g_hash_table_contains(denied, path_key(edit));
        if (retried)
            tm_hits_add_behaviour(hits, TM_BEHAVIOUR_DENIED_RETRY, NULL, call->request->sequence,
                                  1);
        if (!call->result || call->result->type != TM_EVENT_POLICY_DENIED) continue;
        if (!denied) denied = g_hash_table_new(NULL, NULL);
        g_hash_table_add(denied, same_call);
        /* Of several files, it is not known which was refused. */
        if (edits && !edits->next && *edits->path) g_hash_table_add(denied, path_key(edits));
    }
}

void tm_detect_wandering(TmHits *hits) {
    detect_loops(hits);
    detect_long_reading(hits);
    detect_plan_churn(hits);
    detect_denied_retries(hits);
}
