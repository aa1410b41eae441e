#include "ingest/join_facts.h"

static const char *interned(TmJoinFacts *facts, const char *string) {
    return string ? g_string_chunk_insert_const(facts->strings, string) : NULL;
}

static const char *column(TmJoinFacts *facts, TmQuery *query, int index) {
    return interned(facts, tm_column_string(query, index));
}

/* Both queries start with the key, the run_id and then these. */
enum { KEY, RUN_ID, SUITE, CASE_ID, HARNESS, MODEL, TRIAL, BATCH, STEM, OWN_COLUMNS };

static TmJoinLabels labels_in(TmJoinFacts *facts, TmQuery *query) {
    return (TmJoinLabels){column(facts, query, SUITE), column(facts, query, CASE_ID),
                          column(facts, query, HARNESS), column(facts, query, MODEL),
                          tm_column_integer(query, TRIAL)};
}

void tm_join_run_take(TmJoinFacts *facts, TmJoinRun *run, const char *form) {
    GSList *link = tm_arena_alloc(facts->arena, sizeof *link);
    *link = (GSList){(char *)form, run->forms};
    run->forms = link;
}

static gboolean load_batches(TmJoinFacts *facts, TmStore *store, gint64 seen_through,
                             GError **error) {
    enum { AWAITS = OWN_COLUMNS, HAS_MADE_NAME, FORMS };
    g_autoptr(GHashTable) by_name = g_hash_table_new(NULL, NULL);
    g_autoptr(TmQuery) query = tm_query(store, "join/runs");
    while (tm_query_next(query)) {
        TmJoinRun *run = tm_arena_new0(facts->arena, TmJoinRun, 1);
        run->run_id = column(facts, query, RUN_ID);
        run->labels = labels_in(facts, query);
        run->awaits = tm_column_integer(query, AWAITS) != 0;
        TM_JSON_EACH (form, tm_column_json(query, FORMS, facts->arena))
            tm_join_run_take(facts, run, interned(facts, tm_json_string(form, NULL)));
        const char *name = column(facts, query, BATCH);
        TmJoinBatch *batch = g_hash_table_lookup(by_name, name);
        if (!batch) {
            batch = tm_arena_alloc(facts->arena, sizeof *batch);
            *batch = (TmJoinBatch){
                name,
                column(facts, query, STEM),
                &run->labels,
                g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
                FALSE,
                tm_column_integer(query, HAS_MADE_NAME) != 0};
            g_hash_table_insert(by_name, (char *)name, batch);
            g_ptr_array_add(facts->batches, batch);
        }
        batch->is_new |= tm_column_integer(query, KEY) > seen_through;
        GPtrArray *trials = g_hash_table_lookup(batch->runs_by_case, run->labels.case_id);
        if (!trials)
            g_hash_table_insert(batch->runs_by_case, (char *)run->labels.case_id,
                                trials = g_ptr_array_new());
        g_ptr_array_add(trials, run);
    }
    return tm_query_finish(query, error);
}

static gboolean load_reports(TmJoinFacts *facts, TmStore *store, gint64 seen_through,
                             GError **error) {
    enum {
        GROUP = OWN_COLUMNS,
        FORM,
        RUN_NAME,
        FILE_NAME,
        JUDGES,
        BASIS,
        JUDGED_BATCH,
        PIN,
        ADOPTED,
        CONTENT,
        MAY_BE_COPY
    };
    g_autoptr(GHashTable) by_group = g_hash_table_new(NULL, NULL);
    g_autoptr(TmQuery) query = tm_query(store, "join/verdicts");
    tm_bind_integer(query, ":with_tables", facts->batches->len > 0);
    while (tm_query_next(query)) {
        TmJoinVerdict *verdict = tm_arena_alloc(facts->arena, sizeof *verdict);
        *verdict = (TmJoinVerdict){.key = tm_column_integer(query, KEY),
                                   .run_id = column(facts, query, RUN_ID),
                                   .labels = labels_in(facts, query),
                                   .judges = column(facts, query, JUDGES),
                                   .basis = column(facts, query, BASIS),
                                   .adopted_batch = column(facts, query, ADOPTED)};
        const char *group = column(facts, query, GROUP), *pin = column(facts, query, PIN);
        TmJoinReport *report = g_hash_table_lookup(by_group, group);
        if (!report) {
            report = tm_arena_alloc(facts->arena, sizeof *report);
            *report = (TmJoinReport){.together = group,
                                     .form = column(facts, query, FORM),
                                     .run_name = column(facts, query, RUN_NAME),
                                     .file_name = column(facts, query, FILE_NAME),
                                     .batch = column(facts, query, BATCH),
                                     .stem = column(facts, query, STEM),
                                     .labels = &verdict->labels,
                                     .verdicts = g_ptr_array_new(),
                                     .ids_by_case = g_hash_table_new(NULL, NULL),
                                     .content = column(facts, query, CONTENT),
                                     .may_be_copy = tm_column_integer(query, MAY_BE_COPY) != 0};
            g_hash_table_insert(by_group, (char *)group, report);
            g_ptr_array_add(facts->reports, report);
        }
        g_hash_table_insert(report->ids_by_case, (char *)verdict->labels.case_id,
                            (char *)verdict->run_id);
        report->is_new |= verdict->key > seen_through;
        if (pin) report->pinned_batch = pin;
        gboolean by_case = g_strcmp0(verdict->basis, "case") == 0;
        gboolean for_good = verdict->judges && !by_case && g_strcmp0(verdict->basis, "twin") != 0;
        if (by_case) report->tentative_batch = column(facts, query, JUDGED_BATCH);
        if (for_good) report->settled_batch = column(facts, query, JUDGED_BATCH);
        if (!for_good || pin) g_ptr_array_add(report->verdicts, verdict);
    }
    return tm_query_finish(query, error);
}

gboolean tm_join_facts_load(TmJoinFacts *facts, TmStore *store, gint64 seen_through,
                            GError **error) {
    *facts = (TmJoinFacts){g_ptr_array_new(), g_ptr_array_new(), tm_arena_new(),
                           g_string_chunk_new(64 << 10)};
    return load_batches(facts, store, seen_through, error) &&
           load_reports(facts, store, seen_through, error);
}

void tm_join_facts_clear(TmJoinFacts *facts) {
    if (!facts->arena) return;
    for (guint i = 0; i < facts->reports->len; i++) {
        const TmJoinReport *report = facts->reports->pdata[i];
        g_ptr_array_unref(report->verdicts);
        g_hash_table_unref(report->ids_by_case);
    }
    for (guint i = 0; i < facts->batches->len; i++)
        g_hash_table_unref(((TmJoinBatch *)facts->batches->pdata[i])->runs_by_case);
    g_ptr_array_unref(facts->reports);
    g_ptr_array_unref(facts->batches);
    tm_arena_free(facts->arena);
    g_string_chunk_free(facts->strings);
}
