#include "mine/drafts.h"

#include "base/time.h"
#include "mine/behaviour.h"
#include "mine/impact.h"
#include "mine/proposal.h"
#include "mine/remedy.h"
#include "mine/topics.h"

enum { EXAMPLES = 3, BYTES_PER_TOKEN = 4 };

static const char *const change_kinds[] = {"guide", "sensor", "tool", "policy", NULL};

static const char *slug_of(const TmMined *mined, TmArena *arena) {
    const char *slug = tm_slug(arena, mined->pattern.title);
    return *slug ? slug : mined->id;
}

static void add_identity(TmArena *arena, TmJson *body, const TmDraft *draft) {
    const TmMined *mined = draft->mined;
    tm_json_add_string(arena, body, "title", mined->pattern.title);
    tm_json_add_string(arena, body, "failurePattern", draft->slug);
    tm_json_add_string(arena, body, "class", tm_class_names[mined->pattern.class]);
    if (tm_pattern_shown_by(&mined->pattern) != TM_SHOWN_BY_VERDICT)
        tm_json_add_string(arena, body, "link", tm_link_names[mined->link]);
    tm_json_add_integer(arena, body, "occurrences", mined->runs);
    tm_json_add_integer(arena, body, "failedRuns", mined->outcomes[TM_OUTCOME_FAIL]);
}

/* A guide is paid for in every model call, of which a run makes about as many as tool calls. */
static double tokens_per_run(const TmRunSet *set, const char *guide) {
    if (!guide) return NAN;
    double calls = 0, runs = 0;
    for (guint i = 0; i < set->runs->len; i++) {
        if (tm_run_at(set, i)->tool_calls == TM_UNKNOWN) continue;
        calls += (double)tm_run_at(set, i)->tool_calls + 1;
        runs++;
    }
    return runs ? round((double)strlen(guide) / BYTES_PER_TOKEN * calls / runs) : NAN;
}

static void add_risk(const TmCatalog *catalog, TmJson *body, const TmMined *mined,
                     const TmJson *remedy, const TmImpact *impact) {
    TmArena *arena = catalog->arena;
    TmJson *risk = tm_json_add(arena, body, "risk", TM_JSON_OBJECT);
    double tokens = tokens_per_run(catalog->set, tm_json_string(body, "change.guide"));
    if (isnan(tokens))
        tm_json_add(arena, risk, "tokenDeltaPerRun", TM_JSON_NULL);
    else
        tm_json_add_integer(arena, risk, "tokenDeltaPerRun", (gint64)tokens);
    /* A check of the environment passes once that is mended, so today's runs say nothing of it. */
    gboolean measurable = tm_json_get(body, "change.sensor") && !tm_mined_is_environment(mined) &&
                          tm_pattern_shown_by(&mined->pattern) != TM_SHOWN_BY_VERDICT;
    tm_json_add_estimate(arena, risk, "falsePositive", measurable ? impact->share_of_passes : NAN);
    tm_json_add_string(arena, risk, "note", tm_json_string(remedy, "risk"));
}

static void add_rollback(TmArena *arena, TmJson *body, const TmCohort *cohort) {
    TmJson *rollback = tm_json_add(arena, body, "rollback", TM_JSON_OBJECT);
    const char *version = cohort->harness_version ? cohort->harness_version : cohort->harness;
    if (version)
        tm_json_add_string(arena, rollback, "policyVersion", version);
    else
        tm_json_add(arena, rollback, "policyVersion", TM_JSON_NULL);
    if (g_strcmp0(version, cohort->harness) != 0)
        tm_json_add_string(arena, rollback, "harness", cohort->harness);
    tm_json_add_string(arena, rollback, "workflowRev", cohort->workflow_rev);
}

static void add_evidence(TmArena *arena, TmJson *body, const GArray *examples) {
    TmJson *evidence = tm_json_add(arena, body, "evidence", TM_JSON_ARRAY);
    for (guint i = 0; i < examples->len; i++) {
        const TmExample *example = &g_array_index(examples, TmExample, i);
        TmJson *item = tm_json_add(arena, evidence, NULL, TM_JSON_OBJECT);
        tm_json_add_string(arena, item, "runId", example->run_id);
        tm_json_add_integer(arena, item, "sequence", example->sequence);
        tm_json_add_string(arena, item, "caseId", example->run->eval_case->case_id);
        tm_json_add_string(arena, item, "outcome", tm_outcome_names[example->run->outcome]);
        if (example->call != example->quote) tm_json_add_string(arena, item, "call", example->call);
        tm_json_add_string(arena, item, "quote", example->quote);
    }
}

/* The suite, where the affected cases have one in common, tells them from their namesakes. */
static void add_scope(const TmCatalog *catalog, TmJson *body, const TmMined *mined,
                      const TmImpact *impact) {
    TmArena *arena = catalog->arena;
    TmJson *ids = tm_json_add(arena, body, "patternIds", TM_JSON_ARRAY);
    for (guint i = 0; i < (mined->members ? mined->members->len : 1); i++)
        tm_json_add_string(arena, ids, NULL,
                           mined->members ? ((TmMined *)mined->members->pdata[i])->id : mined->id);
    const char *suite = tm_run_at(catalog->set, tm_meeting_at(mined, 0)->run)->cohort->suite;
    gint64 until_ms = TM_UNKNOWN;
    for (guint i = 0; i < mined->runs; i++) {
        const TmRun *run = tm_run_at(catalog->set, tm_meeting_at(mined, i)->run);
        if (g_strcmp0(suite, run->cohort->suite) != 0) suite = NULL;
        until_ms = MAX(until_ms, run->date_ms);
    }
    g_autofree char *last_seen = tm_time_format(until_ms, "%FT%TZ");
    tm_json_add_string(arena, body, "lastSeen", tm_arena_strdup(arena, last_seen));
    tm_json_add_string(arena, body, "suite", suite);
    tm_json_add_node(arena, body, "affectedCases", impact->cases);
}

static const char *cause_of(const TmCatalog *catalog, const TmMined *mined, const TmJson *remedy,
                            const TmExample *example) {
    const char *cause =
        tm_remedy_fill(tm_json_string(remedy, "cause"), mined, example, catalog->arena);
    guint shared = 0;
    const TmMined *companion =
        mined->pattern.kind == TM_PATTERN_VERDICT ? tm_companion_of(catalog, mined, &shared) : NULL;
    if (!companion) return cause;
    return tm_arena_printf(catalog->arena,
                           "%s %u of its %u runs also show \"%s\", which may lie behind it.", cause,
                           shared, mined->runs, companion->pattern.title);
}

static TmDraft draft_of(const TmCatalog *catalog, const TmMined *mined, const TmJson *remedy,
                        const GArray *examples) {
    TmArena *arena = catalog->arena;
    const TmExample *example = &g_array_index(examples, TmExample, 0);
    TmImpact impact = tm_impact_of(catalog, mined);
    TmJson *body = tm_json_new(arena, TM_JSON_OBJECT);
    TmDraft draft = {
        .mined = mined, .slug = slug_of(mined, arena), .gain = impact.in_words, .body = body};
    add_identity(arena, body, &draft);
    tm_json_add_string(arena, body, "rootCause", cause_of(catalog, mined, remedy, example));
    TmJson *change = tm_json_add(arena, body, "change", TM_JSON_OBJECT);
    TM_JSON_EACH (entry, remedy)
        if (g_strv_contains(change_kinds, entry->key))
            tm_json_add_string(arena, change, entry->key,
                               tm_remedy_fill(entry->as.string.data, mined, example, arena));
    draft.change = tm_json_string(tm_json_first(change), NULL);
    tm_json_add_node(arena, body, "expectedImpact", impact.expected);
    add_risk(catalog, body, mined, remedy, &impact);
    add_rollback(arena, body, impact.newest->cohort);
    add_evidence(arena, body, examples);
    add_scope(catalog, body, mined, &impact);
    return draft;
}

GArray *tm_draft_proposals(TmStore *store, TmRanking *ranking, TmDraftLimits limits,
                           GError **error) {
    const TmCatalog *catalog = ranking->catalog;
    g_autoptr(TmConfig) remedies = tm_config_builtin("mine/remedies.yaml");
    g_autoptr(GPtrArray) topics = tm_topics(ranking, remedies, limits);
    g_autoptr(GArray) drafts = g_array_new(FALSE, FALSE, sizeof(TmDraft));
    for (guint i = 0; i < topics->len; i++) {
        const TmMined *mined = topics->pdata[i];
        g_autoptr(GArray) examples =
            tm_examples(store, catalog->set, mined, EXAMPLES, catalog->arena, error);
        if (!examples) return NULL;
        const TmJson *remedy =
            tm_json_copy(catalog->arena, tm_remedy_for(remedies, &mined->pattern,
                                                       &g_array_index(examples, TmExample, 0)));
        TmDraft draft = draft_of(catalog, mined, remedy, examples);
        g_array_append_val(drafts, draft);
    }
    return g_steal_pointer(&drafts);
}
