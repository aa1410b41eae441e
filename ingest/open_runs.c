#include "ingest/open_runs.h"

#include "base/time.h"
#include "store/events.h"

enum { MOST_FACTS = 500 * 1000, MOST_KNOWN_EVENTS = 4 * 1000 * 1000, MOST_RUNS = 100 * 1000 };

struct TmOpenRuns {
    TmStore *store;
    TmOrigins *origins;
    const char *batch;
    TmDeriver *deriver;
    TmArena *arena;
    GHashTable *by_id;
    GPtrArray *in_order;  /* NULL where one has been closed */
    GPtrArray *borrowing; /* those with facts that point into the batch */
    gint64 transaction, writer, last_key, first_own_key, arrived_ms;
};

static void open_run_free(TmOpenRun *run) {
    if (!run) return;
    g_array_unref(run->known);
    g_clear_pointer(&run->facts, g_array_unref);
    g_free((char *)run->run_id);
    g_free(run);
}

TmOpenRuns *tm_open_runs_new(TmStore *store, const TmRules *rules, TmOrigins *origins,
                             const char *batch) {
    TmOpenRuns *runs = g_new(TmOpenRuns, 1);
    *runs = (TmOpenRuns){.store = store,
                         .origins = origins,
                         .batch = batch,
                         .deriver = tm_deriver_new(store, rules),
                         .arena = tm_arena_new(),
                         .by_id = g_hash_table_new(g_str_hash, g_str_equal),
                         .borrowing = g_ptr_array_new(),
                         .in_order = g_ptr_array_new(),
                         .writer = g_random_int_range(1, G_MAXINT32),
                         .arrived_ms = tm_time_now()};
    return runs;
}

void tm_open_runs_free(TmOpenRuns *runs) {
    if (!runs) return;
    tm_deriver_free(runs->deriver);
    tm_arena_free(runs->arena);
    g_hash_table_unref(runs->by_id);
    for (guint i = 0; i < runs->in_order->len; i++) open_run_free(runs->in_order->pdata[i]);
    g_ptr_array_unref(runs->in_order);
    g_ptr_array_unref(runs->borrowing);
    g_free(runs);
}

TmArena *tm_open_runs_arena(TmOpenRuns *runs) {
    return runs->arena;
}

gboolean tm_open_runs_begin(TmOpenRuns *runs, GError **error) {
    g_autoptr(TmQuery) query = tm_query(runs->store, "ingest/last_run");
    if (!tm_query_integer(query, &runs->last_key, error)) return FALSE;
    if (!runs->transaction++) runs->first_own_key = runs->last_key + 1;
    if (!runs->in_order->len) runs->arrived_ms = tm_time_now();
    return TRUE;
}

static int by_sequence(const void *left, const void *right) {
    gint64 a = ((const TmKnownEvent *)left)->sequence, b = ((const TmKnownEvent *)right)->sequence;
    return (a > b) - (a < b);
}

/* Reads what the store has of the run, if anything. */
static gboolean load(TmOpenRuns *runs, TmOpenRun *run, GError **error) {
    g_autoptr(TmQuery) row = tm_query(runs->store, "ingest/run");
    tm_bind_string(row, ":run_id", run->run_id);
    g_array_set_size(run->known, 0);
    g_clear_pointer(&run->facts, g_array_unref);
    run->next_place = 0;
    if (!(run->has_row = tm_query_next(row))) return tm_query_finish(row, error);
    run->key = tm_column_integer(row, 0);
    run->rank = (int)tm_column_integer(row, 1);
    run->is_pruned |= tm_column_integer(row, 2) != 0;
    run->stored_batch = tm_arena_strdup(runs->arena, tm_column_string(row, 3));
    run->records = (guint)tm_column_integer(row, 4);
    run->has_case_by_path = tm_column_integer(row, 5) != 0;

    g_autoptr(TmQuery) events = tm_query(runs->store, "ingest/known_events");
    tm_bind_integer(events, ":run", run->key);
    while (tm_query_next(events)) {
        TmKnownEvent known = {tm_column_integer(events, 1), tm_column_integer(events, 2),
                              (guint32)tm_column_integer(events, 0)};
        g_array_append_val(run->known, known);
        run->next_place = known.place + 1;
    }
    g_array_sort(run->known, by_sequence);
    return tm_query_finish(events, error);
}

/* Between two of our transactions another writer may have changed the run. */
static gboolean check(TmOpenRuns *runs, TmOpenRun *run, GError **error) {
    if (run->checked_in == runs->transaction) return TRUE;
    run->checked_in = runs->transaction;
    g_autoptr(TmQuery) query = tm_query(runs->store, "ingest/last_writer");
    tm_bind_integer(query, ":run", run->key);
    gint64 writer = TM_UNKNOWN;
    return tm_query_integer(query, &writer, error) &&
           (writer == runs->writer || load(runs, run, error));
}

static const TmVerdictHead *copy_verdict(TmArena *arena, const TmVerdictHead *verdict) {
    if (!verdict) return NULL;
    TmVerdictHead *copy = tm_arena_alloc(arena, sizeof *copy);
    *copy = (TmVerdictHead){verdict->authority,
                            tm_arena_strdup(arena, verdict->form),
                            tm_arena_strdup(arena, verdict->run_name),
                            verdict->report,
                            tm_arena_strdup(arena, verdict->judges),
                            tm_arena_strdup(arena, verdict->basis)};
    return copy;
}

static void make_new(TmOpenRuns *runs, TmOpenRun *run, const TmRunHead *head) {
    run->key = ++runs->last_key;
    run->rank = head->rank;
    run->records = head->records;
    run->has_case_by_path = tm_json_has(head->defaults, "case_id");
    run->record = (TmRunRecord){.source = head->source,
                                .arrived_ms = runs->arrived_ms,
                                .defaults = tm_json_copy(runs->arena, head->defaults)};
    run->verdict = copy_verdict(runs->arena, head->verdict);

    run->facts = g_array_new(FALSE, FALSE, sizeof(TmFact));
    run->kept_facts = 0;
    run->origin = head->origin.name ? tm_origins_get(runs->origins, head) : NULL;
    if (run->origin) tm_origins_note_new(runs->origins, run->origin);
}

static gboolean move_to_origin(TmOpenRuns *runs, TmOpenRun *run, TmOriginState *origin,
                               GError **error) {
    run->has_case_by_path = TRUE;
    run->origin = origin;
    tm_origins_note_new(runs->origins, origin);
    if (!run->has_row) return TRUE;
    run->stored_batch = runs->batch ? runs->batch : tm_origins_batch(runs->origins, origin, error);
    if (!run->stored_batch) return FALSE;
    g_clear_pointer(&run->facts, g_array_unref);
    run->changed = run->needs_derivation = TRUE;
    g_autoptr(TmQuery) query = tm_query(runs->store, "ingest/set_batch");
    tm_bind_integer(query, ":run", run->key);
    tm_bind_string(query, ":batch", run->stored_batch);
    return tm_query_finish(query, error);
}

/* Another file tells of the run. A CLI's own folder of logs has the sessions of every night, so
 * where only one of two accounts is named after the case, that one's folder is the batch. */
static gboolean meet_again(TmOpenRuns *runs, TmOpenRun *run, const TmRunHead *head,
                           GError **error) {
    TmOriginState *origin = tm_origins_get(runs->origins, head);
    if (head->records && tm_json_has(head->defaults, "case_id") != run->has_case_by_path) {
        if (run->has_case_by_path) return TRUE;
        if (head->rank != run->rank) return move_to_origin(runs, run, origin, error);
    }
    if (run->has_row)
        tm_origins_note_stored(runs->origins, origin, run->stored_batch,
                               run->key < runs->first_own_key);
    else if (run->origin)
        tm_origins_note_shared(origin, run->origin);
    return TRUE;
}

TmOpenRun *tm_open_run(TmOpenRuns *runs, const TmRunHead *head, GError **error) {
    TmOpenRun *run = g_hash_table_lookup(runs->by_id, head->run_id);
    if (!run) {
        run = g_new0(TmOpenRun, 1);
        run->run_id = g_strdup(head->run_id);
        run->known = g_array_new(FALSE, FALSE, sizeof(TmKnownEvent));
        run->checked_in = runs->transaction;
        g_hash_table_insert(runs->by_id, (char *)run->run_id, run);
        run->place = runs->in_order->len;
        g_ptr_array_add(runs->in_order, run);
        if (!load(runs, run, error)) return NULL;
        run->counted = run->has_row && run->key >= runs->first_own_key;
    } else if (!check(runs, run, error)) {
        return NULL;
    }
    if (!run->has_row && !run->known->len)
        make_new(runs, run, head);
    else if (head->origin.name && !meet_again(runs, run, head, error))
        return NULL;
    return run;
}

guint tm_open_run_find(const TmOpenRun *run, gint64 sequence, gboolean *found) {
    const TmKnownEvent *known = (TmKnownEvent *)(void *)run->known->data;
    guint low = 0, high = run->known->len;
    if (high && known[high - 1].sequence < sequence) low = high;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (known[middle].sequence < sequence)
            low = middle + 1;
        else
            high = middle;
    }
    *found = low < run->known->len && known[low].sequence == sequence;
    return low;
}

void tm_open_run_add(TmOpenRuns *runs, TmOpenRun *run, guint at, const TmReadyEvent *event,
                     gint64 *id) {
    TmKnownEvent known = {event->fact.sequence, event->digest, run->next_place++};
    g_array_insert_val(run->known, at, known);
    *id = tm_event_id(run->key, known.place);
    run->changed = run->needs_derivation = TRUE;
    if (!run->facts) return;
    if (run->kept_facts == run->facts->len) g_ptr_array_add(runs->borrowing, run);
    g_array_append_val(run->facts, event->fact);
    g_array_index(run->facts, TmFact, run->facts->len - 1).id = *id;
}

void tm_open_run_remove(TmOpenRun *run, guint at) {
    g_array_remove_index(run->known, at);
    g_clear_pointer(&run->facts, g_array_unref);
    run->changed = run->needs_derivation = TRUE;
}

static gboolean needs_a_batch(const TmOpenRun *run) {
    if (!run->origin || tm_json_has(run->record.defaults, "batch") ||
        tm_json_has(run->record.overrides, "batch"))
        return FALSE;
    for (guint i = 0; run->facts && i < run->facts->len; i++) {
        const TmFact *fact = &g_array_index(run->facts, TmFact, i);
        if (fact->type != TM_EVENT_RUN_STARTED) continue;
        return !tm_json_get(fact->payload, "batch") || tm_json_equals(fact->payload, "batch", "");
    }
    return TRUE;
}

static gboolean add_verdict_row(TmOpenRuns *runs, const TmOpenRun *run, GError **error) {
    const TmVerdictHead *verdict = run->verdict;
    g_autoptr(TmQuery) query = tm_query(runs->store, "ingest/add_verdict");
    tm_bind_integer(query, ":run", run->key);
    tm_bind_integer(query, ":authority", verdict->authority);
    tm_bind_string(query, ":form", verdict->form);
    tm_bind_string(query, ":run_name", verdict->run_name);
    tm_bind_integer(query, ":report", (gint64)(verdict->report & G_MAXINT64));
    tm_bind_string(query, ":judges", verdict->judges);
    tm_bind_string(query, ":basis", verdict->judges && !verdict->basis ? "id" : verdict->basis);
    return tm_query_finish(query, error);
}

static gboolean add_row(TmOpenRuns *runs, TmOpenRun *run, GError **error) {
    TmRunRecord *record = &run->record;
    TmJson *defaults = tm_json_overlay(runs->arena, record->defaults, NULL);
    if (needs_a_batch(run)) {
        if (!(run->stored_batch = tm_origins_batch(runs->origins, run->origin, error)))
            return FALSE;
        tm_json_add_string(runs->arena, defaults, "batch", run->stored_batch);
    }
    if (run->records) tm_json_add_integer(runs->arena, defaults, "records", run->records);
    record->defaults = defaults;
    g_autoptr(TmQuery) query = tm_query(runs->store, "ingest/add_run");
    tm_bind_integer(query, ":id", run->key);
    tm_bind_string(query, ":run_id", run->run_id);
    tm_bind_string(query, ":source", record->source);
    tm_bind_integer(query, ":rank", run->rank);
    tm_bind_integer(query, ":arrived_ms", record->arrived_ms);
    tm_bind_json(query, ":defaults", defaults);
    tm_bind_json(query, ":overrides", record->overrides);
    tm_bind_json(query, ":pruned", record->pruned);
    run->has_row = TRUE;
    if (run->verdict && run->verdict->judges) g_clear_pointer(&run->facts, g_array_unref);
    return tm_query_finish(query, error) && (!run->verdict || add_verdict_row(runs, run, error));
}

static gboolean looks_complete(const TmOpenRun *run) {
    const TmKnownEvent *known = (TmKnownEvent *)(void *)run->known->data;
    guint count = run->known->len;
    return !count || (run->finished && known[0].sequence >= 0 && known[0].sequence <= 1 &&
                      known[count - 1].sequence - known[0].sequence == count - 1);
}

static int fact_by_sequence(const void *left, const void *right) {
    gint64 a = ((const TmFact *)left)->sequence, b = ((const TmFact *)right)->sequence;
    return (a > b) - (a < b);
}

static gboolean derive_or_mark(TmOpenRuns *runs, TmOpenRun *run, gboolean closes, GError **error) {
    if (closes && run->facts && !check(runs, run, error)) return FALSE;
    gboolean derives = closes && run->facts;
    if (!derives && !run->changed) return TRUE;
    if (!derives || run->marked_stale) {
        g_autoptr(TmQuery) query =
            tm_query(runs->store, derives ? "ingest/mark_fresh" : "ingest/mark_stale");
        tm_bind_integer(query, ":run", run->key);
        if (!derives) tm_bind_integer(query, ":writer", runs->writer);
        if (!tm_query_finish(query, error)) return FALSE;
        run->marked_stale = TRUE;
    }
    if (!derives) return TRUE;
    TmFact *facts = (TmFact *)(void *)run->facts->data;
    guint sorted = 1;
    while (sorted < run->facts->len && facts[sorted - 1].sequence < facts[sorted].sequence)
        sorted++;
    if (sorted < run->facts->len) g_array_sort(run->facts, fact_by_sequence);
    return tm_derive(runs->deriver, run->key, &run->record, facts, run->facts->len, error);
}

static void close_run(TmOpenRuns *runs, TmOpenRun *run) {
    g_hash_table_remove(runs->by_id, run->run_id);
    runs->in_order->pdata[run->place] = NULL;
    open_run_free(run);
}

gboolean tm_open_runs_release(TmOpenRuns *runs, gboolean written, GError **error) {
    g_autoptr(GPtrArray) borrowing = runs->borrowing;
    runs->borrowing = g_ptr_array_new();
    for (guint i = 0; i < borrowing->len; i++) {
        TmOpenRun *run = borrowing->pdata[i];
        if (!run->facts) continue;
        /* A batch's name waits for the commit, when most is known of its files. */
        if (written && looks_complete(run) && (run->has_row || !needs_a_batch(run))) {
            if (!(run->has_row || add_row(runs, run, error)) ||
                !derive_or_mark(runs, run, TRUE, error))
                return FALSE;
            close_run(runs, run);
            continue;
        }
        for (; run->kept_facts < run->facts->len; run->kept_facts++)
            tm_fact_keep(&g_array_index(run->facts, TmFact, run->kept_facts), runs->arena);
    }
    return TRUE;
}

/* What the run holds moves to a new arena, so that the old one can go. */
static void keep_open(TmOpenRun *run, TmArena *arena) {
    run->changed = FALSE;
    run->verdict = NULL;
    run->stored_batch = tm_arena_strdup(arena, run->stored_batch);
    run->record.source = tm_arena_strdup(arena, run->record.source);
    run->record.defaults = tm_json_copy(arena, run->record.defaults);
    run->record.overrides = tm_json_copy(arena, run->record.overrides);
    run->record.pruned = tm_json_copy(arena, run->record.pruned);
    for (guint i = 0; run->facts && i < run->facts->len; i++)
        tm_fact_keep(&g_array_index(run->facts, TmFact, i), arena);
}

gboolean tm_open_runs_settle(TmOpenRuns *runs, gboolean last, GError **error) {
    GPtrArray *all = runs->in_order;
    for (guint i = 0; i < all->len; i++) {
        TmOpenRun *run = all->pdata[i];
        if (run && !run->has_row && run->changed && !add_row(runs, run, error)) return FALSE;
    }
    g_autoptr(TmArena) old_arena G_GNUC_UNUSED = runs->arena;
    runs->arena = tm_arena_new();
    guint kept = 0, facts = 0, known = 0;
    for (guint i = 0; i < all->len; i++) {
        TmOpenRun *run = all->pdata[i];
        if (!run) continue;
        gboolean closes =
            last || looks_complete(run) || known > MOST_KNOWN_EVENTS || kept > MOST_RUNS;
        if (run->needs_derivation && !derive_or_mark(runs, run, closes, error)) return FALSE;
        if (closes) {
            close_run(runs, run);
            continue;
        }
        known += run->known->len;
        if (run->facts && (facts += run->facts->len) > MOST_FACTS)
            g_clear_pointer(&run->facts, g_array_unref);
        keep_open(run, runs->arena);
        all->pdata[i] = NULL;
        all->pdata[run->place = kept++] = run;
    }
    g_ptr_array_set_size(all, (int)kept);
    return tm_deriver_flush(runs->deriver, error);
}
