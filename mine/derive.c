#include "mine/derive.h"

#include "mine/pruned.h"
#include "store/bulk.h"
#include "store/events.h"
#include "store/figures.h"

enum { RUNS_PER_COMMIT = 500 };

struct TmDeriver {
    TmStore *store;
    const TmRules *rules;
    TmArena *arena; /* for one run */
    TmBulk *calls, *hits;
    /* Since the last flush: the keys of patterns, and the ids of cohorts and cases by their hashes.
     */
    GHashTable *patterns_written, *interned;
};

TmDeriver *tm_deriver_new(TmStore *store, const TmRules *rules) {
    TmDeriver *deriver = g_new(TmDeriver, 1);
    *deriver = (TmDeriver){.store = store,
                           .rules = rules,
                           .arena = tm_arena_new(),
                           .calls = tm_bulk_new(store, "derive/add_calls", 4),
                           .hits = tm_bulk_new(store, "derive/add_hits", 6),
                           .patterns_written = g_hash_table_new(NULL, NULL),
                           .interned = g_hash_table_new(NULL, NULL)};
    return deriver;
}

void tm_deriver_free(TmDeriver *deriver) {
    if (!deriver) return;
    tm_arena_free(deriver->arena);
    tm_bulk_free(deriver->calls);
    tm_bulk_free(deriver->hits);
    g_hash_table_unref(deriver->patterns_written);
    g_hash_table_unref(deriver->interned);
    g_free(deriver);
}

gboolean tm_deriver_flush(TmDeriver *deriver, GError **error) {
    g_hash_table_remove_all(deriver->patterns_written);
    g_hash_table_remove_all(deriver->interned);
    return tm_bulk_flush(deriver->calls, error) && tm_bulk_flush(deriver->hits, error);
}

static gboolean run_for(TmStore *store, const char *name, gint64 run, GError **error) {
    g_autoptr(TmQuery) query = tm_query(store, name);
    tm_bind_integer(query, ":run", run);
    return tm_query_finish(query, error);
}

gboolean tm_mark_stale(TmStore *store, gint64 run, GError **error) {
    return run_for(store, "derive/mark_stale", run, error);
}

/* Removes all that was derived from the run. */
static gboolean forget(TmStore *store, gint64 run, GError **error) {
    g_autoptr(TmQuery) query = tm_query(store, "derive/has_summary");
    tm_bind_integer(query, ":run", run);
    gint64 found = TM_UNKNOWN;
    if (!tm_query_integer(query, &found, error)) return FALSE;
    return found == TM_UNKNOWN || (run_for(store, "derive/forget_summary", run, error) &&
                                   run_for(store, "derive/forget_calls", run, error) &&
                                   run_for(store, "derive/forget_hits", run, error) &&
                                   run_for(store, "derive/forget_borrowed", run, error));
}

static GArray *load_facts(TmDeriver *deriver, gint64 run, GError **error) {
    g_autoptr(TmArena) texts = tm_arena_new();
    g_autoptr(GArray) events = tm_store_events(deriver->store, run, TM_OWN_EVENTS, texts, error);
    if (!events) return NULL;
    GArray *facts = g_array_sized_new(FALSE, FALSE, sizeof(TmFact), events->len);
    g_array_set_size(facts, events->len);
    for (guint i = 0; i < events->len; i++) {
        const TmStoredEvent *stored = &g_array_index(events, TmStoredEvent, i);
        TmFact *fact = &g_array_index(facts, TmFact, i);
        tm_fact_of(deriver->rules, &stored->event,
                   tm_event_shows_failure(deriver->rules, &stored->event), deriver->arena, fact);
        fact->id = stored->id;
    }
    return facts;
}

/* The evidence of a verdict is all but its opening, and its closing if that tells of an error. */
static gboolean borrow_evidence(TmDeriver *deriver, gint64 run, const GArray *facts,
                                gint64 *sequence, TmLaterVerdict *verdict, GError **error) {
    TmFact *evidence = tm_arena_new0(deriver->arena, TmFact, facts->len);
    verdict->evidence = evidence;
    g_autoptr(TmQuery) borrow = tm_query(deriver->store, "derive/borrow_event");
    for (guint i = 0; i < facts->len; i++) {
        TmFact fact = g_array_index(facts, TmFact, i);
        if (fact.type == TM_EVENT_RUN_FINISHED) verdict->finished = fact.payload;
        if (fact.type == TM_EVENT_RUN_STARTED ||
            (fact.type == TM_EVENT_RUN_FINISHED && !fact.pattern))
            continue;
        fact.sequence = *sequence += *sequence < G_MAXINT64;
        evidence[verdict->evidence_count++] = fact;
        tm_bind_integer(borrow, ":run", run);
        tm_bind_integer(borrow, ":sequence", fact.sequence);
        tm_bind_integer(borrow, ":event", fact.id);
        if (!tm_query_finish(borrow, error)) return FALSE;
    }
    return TRUE;
}

static gboolean load_verdicts(TmDeriver *deriver, gint64 run, gint64 last_sequence,
                              GArray *verdicts, GError **error) {
    g_autoptr(TmQuery) query = tm_query(deriver->store, "derive/verdicts");
    tm_bind_integer(query, ":run", run);
    while (tm_query_next(query)) {
        gint64 key = tm_column_integer(query, 0);
        TmLaterVerdict verdict = {.authority = tm_column_integer(query, 1)};
        g_autoptr(GArray) facts = load_facts(deriver, key, error);
        if (!facts || !forget(deriver->store, key, error) ||
            !borrow_evidence(deriver, run, facts, &last_sequence, &verdict, error))
            return FALSE;
        g_array_append_val(verdicts, verdict);
    }
    return tm_query_finish(query, error);
}

/* The id of the row with these values, which is added if it is new. */
static gboolean intern(TmDeriver *deriver, const char *find, const char *add, const TmJson *values,
                       gint64 *id, GError **error) {
    gint64 hash = (gint64)(tm_json_hash(values) >> 1);
    void *remembered_as = GSIZE_TO_POINTER(hash ^ g_str_hash(find));
    if ((*id = (gint64)GPOINTER_TO_SIZE(g_hash_table_lookup(deriver->interned, remembered_as))))
        return TRUE;
    g_autoptr(TmQuery) finding = tm_query(deriver->store, find);
    tm_bind_integer(finding, ":hash", hash);
    if (!tm_query_integer(finding, id, error)) return FALSE;
    if (*id == TM_UNKNOWN) {
        g_autoptr(TmQuery) adding = tm_query(deriver->store, add);
        tm_bind_integer(adding, ":hash", hash);
        TM_JSON_EACH (value, values)
            tm_bind_string(adding, value->key, tm_json_as_string(deriver->arena, value, NULL));
        if (!tm_query_insert(adding, id, error)) return FALSE;
    }
    g_hash_table_insert(deriver->interned, remembered_as, GSIZE_TO_POINTER(*id));
    return TRUE;
}

static gboolean intern_cohort(TmDeriver *deriver, const TmCohort *cohort, gint64 *id,
                              GError **error) {
    TmArena *arena = deriver->arena;
    TmJson *values = tm_json_new(arena, TM_JSON_OBJECT);
    tm_json_add_string(arena, values, ":batch", cohort->batch);
    tm_json_add_string(arena, values, ":suite", cohort->suite);
    tm_json_add_string(arena, values, ":harness", cohort->harness);
    tm_json_add_string(arena, values, ":harness_version", cohort->harness_version);
    tm_json_add_string(arena, values, ":workflow_rev", cohort->workflow_rev);
    tm_json_add_string(arena, values, ":model", cohort->model);
    tm_json_add_string(arena, values, ":source", cohort->source);
    tm_json_add_node(arena, values, ":labels", cohort->labels);
    tm_json_add_node(arena, values, ":setup", cohort->setup);
    return intern(deriver, "derive/find_cohort", "derive/add_cohort", values, id, error);
}

static gboolean intern_case(TmDeriver *deriver, const TmCase *eval_case, gint64 *id,
                            GError **error) {
    TmArena *arena = deriver->arena;
    TmJson *values = tm_json_new(arena, TM_JSON_OBJECT);
    tm_json_add_string(arena, values, ":suite", eval_case->suite);
    tm_json_add_string(arena, values, ":case_id", eval_case->case_id);
    tm_json_add_string(arena, values, ":case_version", eval_case->case_version);
    tm_json_add_string(arena, values, ":category", eval_case->category);
    tm_json_add_string(arena, values, ":difficulty", eval_case->difficulty);
    tm_json_add_node(arena, values, ":budget", eval_case->budget);
    return intern(deriver, "derive/find_case", "derive/add_case", values, id, error);
}

static gboolean write_summary(TmDeriver *deriver, gint64 key, const TmSummary *summary,
                              const TmFindings *findings, GError **error) {
    gint64 cohort = 0, eval_case = 0;
    if (!intern_cohort(deriver, &summary->cohort, &cohort, error) ||
        !intern_case(deriver, &summary->eval_case, &eval_case, error))
        return FALSE;
    const TmRun *run = &summary->run;
    g_autoptr(TmQuery) query = tm_query(deriver->store, "derive/add_summary");
    tm_bind_integer(query, ":run", key);
    tm_bind_figures(query, ":figures", run, cohort, eval_case);
    tm_bind_real(query, ":cost_usd", run->cost_usd);
    tm_bind_json(query, ":detail", run->detail);
    tm_bind_integer(query, ":cohort", cohort);
    tm_bind_integer(query, ":eval_case", eval_case);
    tm_bind_integer(query, ":trial", run->trial);
    tm_bind_integer(query, ":outcome", run->outcome);
    tm_bind_real(query, ":score", run->score);
    tm_bind_integer(query, ":date_ms", run->date_ms);
    tm_bind_integer(query, ":duration_ms", run->duration_ms);
    tm_bind_integer(query, ":tool_calls", run->tool_calls);
    tm_bind_integer(query, ":tool_errors", run->tool_errors);
    tm_bind_integer(query, ":input_tokens", run->input_tokens);
    tm_bind_integer(query, ":cached_tokens", run->cached_tokens);
    tm_bind_integer(query, ":output_tokens", run->output_tokens);

    tm_bind_integer(query, ":content", run->content);

    tm_bind_integer(query, ":attempt", summary->attempt);

    tm_bind_string(query, ":class", findings->class);
    tm_bind_string(query, ":second_class", findings->second_class);
    tm_bind_json(query, ":class_evidence", findings->class_evidence);
    tm_bind_integer(query, ":awaits_verdict", summary->awaits_verdict);
    return tm_query_finish(query, error) &&
           (summary->attempt == TM_UNKNOWN ||
            run_for(deriver->store, "derive/settle_attempts", key, error));
}

static gboolean write_pattern(TmDeriver *deriver, const TmPattern *pattern, GError **error) {
    if (!g_hash_table_add(deriver->patterns_written, GSIZE_TO_POINTER(pattern->key))) return TRUE;
    g_autoptr(TmQuery) query = tm_query(deriver->store, "derive/add_pattern");
    tm_bind_integer(query, ":id", pattern->key);
    tm_bind_string(query, ":pattern_id", tm_pattern_id(deriver->arena, pattern->key));
    tm_bind_string(query, ":kind", tm_pattern_kind_names[pattern->kind]);
    tm_bind_string(query, ":title", pattern->title);
    tm_bind_string(query, ":family", pattern->family);
    tm_bind_string(query, ":class", tm_class_names[pattern->class]);
    tm_bind_string(query, ":rule", pattern->rule);
    tm_bind_string(query, ":subject", pattern->subject);
    return tm_query_finish(query, error);
}

static gboolean write_hits(TmDeriver *deriver, gint64 run, const TmFindings *findings,
                           GError **error) {
    for (guint i = 0; i < findings->hit_count; i++) {
        const TmHit *hit = &findings->hits[i];
        if (!write_pattern(deriver, hit->pattern, error)) return FALSE;
        tm_bulk_add(deriver->hits,
                    (TmCell[]){tm_cell_integer(run), tm_cell_integer(hit->pattern->key),
                               tm_cell_integer(hit->sequence), tm_cell_integer(hit->first_call),
                               tm_cell_integer(hit->times), tm_cell_integer(hit->wasted_calls)});
    }
    return TRUE;
}

static void write_calls(TmDeriver *deriver, const TmTimeline *timeline) {
    for (guint i = 0; i < timeline->call_count; i++) {
        const TmToolCall *call = &timeline->calls[i];
        gint64 id = (call->request ? call->request : call->result)->id;
        gboolean failed = call->result && call->failed;
        tm_bulk_add(deriver->calls,
                    (TmCell[]){tm_cell_integer(id),
                               tm_cell_integer(call->result ? call->result->id - id : TM_UNKNOWN),
                               tm_cell_integer(failed),
                               tm_cell_integer(failed ? call->result->pattern->key : TM_UNKNOWN)});
    }
}

static gboolean derive(TmDeriver *deriver, gint64 run, const TmRunRecord *record,
                       const TmFact *facts, guint fact_count, GError **error) {
    g_autoptr(GArray) verdicts = g_array_new(FALSE, FALSE, sizeof(TmLaterVerdict));
    gint64 last_sequence = fact_count ? facts[fact_count - 1].sequence : -1;
    if (!load_verdicts(deriver, run, last_sequence, verdicts, error)) return FALSE;
    TmTimeline timeline = {.facts = facts,
                           .fact_count = fact_count,
                           .verdicts = (const TmLaterVerdict *)(void *)verdicts->data,
                           .verdict_count = verdicts->len};
    tm_timeline_match_calls(&timeline, deriver->arena);
    TmSummary summary;
    tm_summarise(record, &timeline, deriver->arena, &summary);
    TmFindings findings;
    tm_find(deriver->rules, &timeline, &summary, deriver->arena, &findings);
    if (record->pruned) tm_restore_pruned(record->pruned, deriver->arena, &summary, &findings);
    write_calls(deriver, &timeline);
    return write_summary(deriver, run, &summary, &findings, error) &&
           write_hits(deriver, run, &findings, error);
}

gboolean tm_derive(TmDeriver *deriver, gint64 run, const TmRunRecord *record, const TmFact *facts,
                   guint fact_count, GError **error) {
    tm_arena_reset(deriver->arena);
    return derive(deriver, run, record, facts, fact_count, error);
}

static gboolean derive_stored(TmDeriver *deriver, gint64 run, GError **error) {
    TmArena *arena = deriver->arena;
    tm_arena_reset(arena);
    g_autoptr(TmQuery) query = tm_query(deriver->store, "derive/record");
    tm_bind_integer(query, ":run", run);
    if (!tm_query_next(query)) return tm_query_finish(query, error);
    if (!forget(deriver->store, run, error)) return FALSE;
    /* It may just have been joined to the run that it judges, which then stands for both. */
    if (tm_column_integer(query, 4)) return TRUE;
    TmRunRecord record = {.source = tm_arena_strdup(arena, tm_column_string(query, 0)),
                          .arrived_ms = tm_column_integer(query, 1),
                          .defaults = tm_column_json(query, 2, arena),
                          .overrides = tm_column_json(query, 3, arena),
                          .pruned = tm_column_json(query, 5, arena)};
    g_autoptr(GArray) facts = load_facts(deriver, run, error);
    return facts &&
           derive(deriver, run, &record, (const TmFact *)(void *)facts->data, facts->len, error);
}

gboolean tm_derive_stale(TmDeriver *deriver, guint most, guint *done, GError **error) {
    g_autoptr(TmQuery) next = tm_query(deriver->store, "derive/take_stale");
    for (*done = 0; *done < most; ++*done) {
        gint64 run = TM_UNKNOWN;
        if (!tm_query_integer(next, &run, error)) return FALSE;
        if (run == TM_UNKNOWN) break;
        /* Flushed one by one: the next run may make this one a verdict, and forget its rows. */
        if (!derive_stored(deriver, run, error) || !tm_bulk_flush(deriver->calls, error) ||
            !tm_bulk_flush(deriver->hits, error))
            return FALSE;
    }
    return tm_deriver_flush(deriver, error);
}

gboolean tm_derive_all_stale(TmStore *store, const TmRules *rules,
                             void (*progress)(const char *words, gint64 done, gint64 total),
                             GError **error) {
    g_autoptr(TmDeriver) deriver = tm_deriver_new(store, rules);
    g_autoptr(TmQuery) count = tm_query(store, "derive/count_stale");
    gint64 total = 0;
    if (!tm_query_integer(count, &total, error)) return FALSE;
    guint done = RUNS_PER_COMMIT;
    for (gint64 so_far = 0; total && done == RUNS_PER_COMMIT; so_far += done) {
        if (progress) progress("summarising runs", so_far, total);
        if (!tm_store_begin(store, error) ||
            !tm_derive_stale(deriver, RUNS_PER_COMMIT, &done, error) ||
            !tm_store_commit(store, error))
            return FALSE;
    }
    return TRUE;
}
