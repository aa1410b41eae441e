#include "mine/findings.h"

#include "mine/detectors.h"
#include "mine/naming.h"

enum { CHECKS = TM_ROLE_TEST | TM_ROLE_BUILD | TM_ROLE_RUN, MOST_EVIDENCE = 5 };

/* Read backwards, so that each failure knows what worked after it. */
static void find_errors(TmHits *hits) {
    const TmTimeline *timeline = hits->timeline;
    if (hits->summary->run.tool_errors <= 0) return;
    gboolean classed = hits->summary->run.outcome == TM_OUTCOME_FAIL;
    g_autoptr(GHashTable) worked = classed ? g_hash_table_new(NULL, NULL) : NULL;
    gboolean installed = FALSE, checked = FALSE;
    for (guint i = timeline->call_count; i--;) {
        const TmToolCall *call = &timeline->calls[i];
        guint roles = tm_call_action(call)->roles;
        void *request = GSIZE_TO_POINTER(call->request ? call->request->content : 0);
        if (call->failed) {
            const TmPattern *pattern = call->result->pattern;
            TmFound *found = tm_hits_add(hits, pattern, call->result->sequence, 1);
            gboolean recovered = (installed && pattern->class == TM_CLASS_TOOL_GAP) ||
                                 (worked && g_hash_table_contains(worked, request));
            if (found->hit.times == 1 && !recovered) found->when |= TM_WHEN_UNRECOVERED;
            if (!checked && !recovered && (roles & CHECKS || i + 1 == timeline->call_count))
                found->when |= TM_WHEN_LAST;
        } else if (worked && call->request && call->result) {
            g_hash_table_add(worked, request);
            installed |= (roles & TM_ROLE_INSTALL) != 0;
        }
        checked |= (roles & CHECKS) != 0;
    }
}

/* The checks, reviews and endings of the run and then of its later verdicts. */
static GPtrArray *judgements_of(const TmTimeline *timeline) {
    GPtrArray *judgements = g_ptr_array_new();
    for (guint part = 0; part <= timeline->verdict_count; part++) {
        const TmFact *facts = part ? timeline->verdicts[part - 1].evidence : timeline->facts;
        guint count = part ? timeline->verdicts[part - 1].evidence_count : timeline->fact_count;
        for (guint i = 0; i < count; i++)
            if (facts[i].payload) g_ptr_array_add(judgements, (void *)&facts[i]);
    }
    return judgements;
}

/* A check that failed and later passed is not what the judge rejected. Returns the first that is.
 */
static const TmFact *find_failed_checks(TmHits *hits, const GPtrArray *judgements) {
    g_autoptr(GHashTable) passed = g_hash_table_new(NULL, NULL);
    const TmFact *first = NULL;
    for (guint i = judgements->len; i--;) {
        const TmFact *fact = judgements->pdata[i];
        const TmJson *name = tm_json_member(fact->payload, "check");
        void *check = GSIZE_TO_POINTER(tm_json_hash(name));
        if (fact->type == TM_EVENT_VERIFICATION_PASSED && name) g_hash_table_add(passed, check);
        if (fact->type != TM_EVENT_VERIFICATION_FAILED || g_hash_table_contains(passed, check))
            continue;
        tm_hits_add(hits, fact->pattern, fact->sequence, 0)->gate =
            tm_json_string(fact->payload, "gate");
        first = fact;
    }
    return first;
}

/* Of one judge's reviews only the last counts. Its ideas count whatever the outcome. */
static void find_remarks(TmHits *hits, const GPtrArray *judgements) {
    g_autoptr(GHashTable) judges = NULL;
    for (guint i = judgements->len; i--;) {
        const TmFact *review = judgements->pdata[i];
        if (review->type != TM_EVENT_SEMANTIC_REVIEWED) continue;
        if (!judges) judges = g_hash_table_new(NULL, NULL);
        guint64 judge = tm_json_hash(tm_json_member(review->payload, "judge"));
        if (!g_hash_table_add(judges, GSIZE_TO_POINTER(judge))) continue;
        TM_JSON_EACH (finding, tm_json_member(review->payload, "findings")) {
            const TmPattern *pattern = tm_name_finding(hits->rules, finding, hits->arena);
            if (pattern) tm_hits_add(hits, pattern, review->sequence, 0);
        }
        TM_JSON_EACH (idea, tm_json_member(review->payload, "improvements")) {
            const TmPattern *pattern = tm_name_improvement(hits->rules, idea, hits->arena);
            if (pattern) tm_hits_add(hits, pattern, review->sequence, 0);
        }
    }
}

static gint64 last_sequence(const TmTimeline *timeline) {
    return timeline->fact_count ? timeline->facts[timeline->fact_count - 1].sequence : 0;
}

/* The latest error that an ending gives; else what a check that broke said; else nothing. */
static void find_outage(TmHits *hits, const GPtrArray *judgements) {
    const TmFact *shown = NULL;
    for (guint i = 0; i < judgements->len; i++) {
        const TmFact *fact = judgements->pdata[i];
        if (fact->pattern && (!shown || fact->pattern->kind >= shown->pattern->kind)) shown = fact;
    }
    const TmPattern *pattern = shown ? shown->pattern : NULL;
    if (!pattern || pattern->kind != TM_PATTERN_OUTAGE)
        pattern = tm_name_outage(hits->rules, tm_text(pattern ? pattern->title : NULL), FALSE,
                                 hits->arena);
    tm_hits_add(hits, pattern, shown ? shown->sequence : last_sequence(hits->timeline), 0);
}

static void find_hits(TmHits *hits) {
    const TmRun *run = &hits->summary->run;
    g_autoptr(GPtrArray) judgements = judgements_of(hits->timeline);
    find_errors(hits);
    const TmFact *rejection = NULL;
    if (run->outcome == TM_OUTCOME_FAIL) rejection = find_failed_checks(hits, judgements);
    if (run->outcome == TM_OUTCOME_FAIL && tm_json_equals(run->detail, "judge_outcome", "pass"))
        tm_hits_add(hits, tm_name_overruling(hits->rules, hits->arena),
                    last_sequence(hits->timeline), 0);
    if (run->outcome == TM_OUTCOME_INVALID)
        find_outage(hits, judgements);
    else
        find_remarks(hits, judgements);
    tm_detect_wandering(hits);
    tm_detect_bad_edits(hits);
    tm_detect_bad_endings(hits, rejection);
}

typedef struct {
    TmSuspicion suspicion;
    gint64 sequence;
} Clue;

static int by_strength(const void *left, const void *right) {
    const Clue *a = left, *b = right;
    if (a->suspicion.rank != b->suspicion.rank)
        return a->suspicion.rank < b->suspicion.rank ? -1 : 1;
    return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

static void classify(const TmHits *hits, TmFindings *findings) {
    gboolean invalid = hits->summary->run.outcome == TM_OUTCOME_INVALID;
    Clue *clues = tm_arena_new0(hits->arena, Clue, hits->found->len + 1);
    guint count = 0;
    for (guint i = 0; i < hits->found->len; i++) {
        const TmFound *found = &g_array_index(hits->found, TmFound, i);
        if (invalid && found->hit.pattern->kind != TM_PATTERN_OUTAGE) continue;
        TmSuspicion suspicion =
            tm_suspect(hits->rules->taxonomy, found->hit.pattern, found->when, found->gate);
        if (suspicion.class != TM_CLASS_UNCLASSIFIED)
            clues[count++] = (Clue){suspicion, found->hit.sequence};
    }
    qsort(clues, count, sizeof *clues, by_strength);
    findings->class = tm_class_names[clues[0].suspicion.class];
    if (!count) return;
    TmJson *evidence = tm_json_new(hits->arena, TM_JSON_ARRAY);
    for (guint i = 0; i < count; i++) {
        TmClass class = clues[i].suspicion.class;
        if (class != clues[0].suspicion.class && !findings->second_class)
            findings->second_class = tm_class_names[class];
        if (class == clues[0].suspicion.class && evidence->count < MOST_EVIDENCE &&
            tm_json_integer(tm_json_last(evidence), NULL) != clues[i].sequence)
            tm_json_add_integer(hits->arena, evidence, NULL, clues[i].sequence);
    }
    findings->class_evidence = evidence;
}

void tm_find(const TmRules *rules, const TmTimeline *timeline, const TmSummary *summary,
             TmArena *arena, TmFindings *findings) {
    g_auto(TmHits) hits = {.rules = rules,
                           .timeline = timeline,
                           .summary = summary,
                           .arena = arena,
                           .found = g_array_sized_new(FALSE, FALSE, sizeof(TmFound), 8)};
    find_hits(&hits);
    TmHit *kept = tm_arena_new0(arena, TmHit, hits.found->len + 1);
    for (guint i = 0; i < hits.found->len; i++) kept[i] = g_array_index(hits.found, TmFound, i).hit;
    *findings = (TmFindings){.hits = kept, .hit_count = hits.found->len};
    if (summary->run.outcome == TM_OUTCOME_FAIL || summary->run.outcome == TM_OUTCOME_INVALID)
        classify(&hits, findings);
}
