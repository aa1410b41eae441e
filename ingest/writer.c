#include "ingest/writer.h"

#include "ingest/extent.h"
#include "ingest/portable.h"
#include "ingest/same_event.h"
#include "store/events.h"

/* A step this size fits SQLite's cache (see sql/store/write_mode.sql), and its runs are settled
 * before the workers have filled the queue. */
enum { COMMIT_AFTER_BYTES = 12 << 20, COMMIT_AFTER_RUNS = 2000, COMMIT_AFTER_US = G_USEC_PER_SEC };

enum { EVENTS_AHEAD = 8 };

struct TmWriter {
    TmStore *store;
    const TmWriteOptions *options;
    TmOrigins *origins;
    TmOpenRuns *runs;
    TmEventRows *rows;
    TmArena *scratch;
    GHashTable *disputed; /* keys of runs that came again with another start or ending; or NULL */
    gint64 began_us;      /* 0 outside a transaction */
    gsize bytes, pieces;
};

/* One piece on its way in. */
typedef struct {
    TmBatch *batch;
    TmTally *tally;
    TmOpenRun *run;
    const TmReadyEvent *events;
    guint count;
} Arrival;

typedef enum { KEEP_STORED, ADD_WHAT_IS_NEW, OVERWRITE, CONTRADICTS } Policy;

TmWriter *tm_writer_new(TmStore *store, const TmRules *rules, const TmWriteOptions *options) {
    TmWriter *writer = g_new0(TmWriter, 1);
    writer->store = store;
    writer->options = options;
    writer->origins = tm_origins_new(store);
    writer->runs = tm_open_runs_new(store, rules, writer->origins,
                                    tm_json_string(options->overrides, "batch"));
    writer->rows = tm_event_rows_new(store);
    writer->scratch = tm_arena_new();
    return writer;
}

void tm_writer_free(TmWriter *writer) {
    if (!writer) return;
    tm_event_rows_free(writer->rows);
    tm_open_runs_free(writer->runs);
    tm_origins_free(writer->origins);
    tm_arena_free(writer->scratch);
    g_clear_pointer(&writer->disputed, g_hash_table_unref);
    g_free(writer);
}

TmOrigins *tm_writer_origins(TmWriter *writer) {
    return writer->origins;
}

static gboolean begin(TmWriter *writer, GError **error) {
    if (writer->began_us) return TRUE;
    if (!tm_store_begin(writer->store, error)) return FALSE;
    writer->began_us = g_get_monotonic_time();
    writer->bytes = writer->pieces = 0;
    return tm_event_rows_begin(writer->rows, error) && tm_open_runs_begin(writer->runs, error);
}

static gboolean commit(TmWriter *writer, gboolean last, GError **error) {
    writer->began_us = 0;
    return tm_event_rows_flush(writer->rows, error) &&
           tm_open_runs_settle(writer->runs, last, error) &&
           (!last || tm_event_rows_sweep(writer->rows, error)) &&
           tm_origins_flush(writer->origins, error) && tm_store_commit(writer->store, error);
}

gboolean tm_writer_commit(TmWriter *writer, GError **error) {
    return !writer->began_us || commit(writer, FALSE, error);
}

gboolean tm_writer_finish(TmWriter *writer, GError **error) {
    return begin(writer, error) && commit(writer, TRUE, error);
}

static TmEventRow row_of(const TmReadyEvent *event, gint64 id) {
    return (TmEventRow){.id = id,
                        .sequence = event->fact.sequence,
                        .timestamp_ms = event->fact.timestamp_ms,
                        .type = event->fact.type,
                        .digest = event->digest,
                        .other_type = event->other_type,
                        .payload = event->payload,
                        .text = event->text,
                        .text_hash = event->text_hash};
}

static gint64 id_at(const TmOpenRun *run, guint at) {
    return tm_event_id(run->key, g_array_index(run->known, TmKnownEvent, at).place);
}

/* An exported event has the stored bytes, but not the digest of the uncut original. One that other
 * rules redacted has neither, and that is a difference only where it is to be overwritten. */
static gboolean is_stored_at(TmWriter *writer, const TmOpenRun *run, guint at,
                             const TmReadyEvent *event, Policy policy, gboolean *same,
                             GError **error) {
    guint32 digest = g_array_index(run->known, TmKnownEvent, at).digest;
    if ((*same = run->is_pruned)) return TRUE; /* pruning rewrote it, and kept the digest */
    gboolean restores_text = policy == OVERWRITE && writer->options->keeps_full_texts;
    if ((*same = !restores_text && (digest == event->digest || !digest))) return TRUE;
    TmEventRow ours = row_of(event, 0), stored = {.id = id_at(run, at)};
    tm_arena_reset(writer->scratch);
    if (!tm_event_rows_load(writer->rows, writer->scratch, &stored, error)) return FALSE;
    *same = tm_same_event(&ours, &stored) ||
            (policy != OVERWRITE && run->key <= writer->options->last_run_of_other_rules &&
             tm_same_event_but_for_marks(writer->scratch, &ours, &stored));
    return TRUE;
}

static gboolean remove_at(TmWriter *writer, TmOpenRun *run, guint at, GError **error) {
    if (!tm_event_rows_remove(writer->rows, id_at(run, at), error)) return FALSE;
    tm_open_run_remove(run, at);
    return TRUE;
}

static void report(const TmWriter *writer, const Arrival *arrival, const TmReadyEvent *event,
                   const char *before_sequence, const char *after) {
    const char *advice = writer->options->advice;
    const char *cause = tm_arena_printf(arrival->batch->arena,
                                        "run %s already has %s sequence %" G_GINT64_FORMAT "%s%s%s",
                                        arrival->run->run_id, before_sequence, event->fact.sequence,
                                        after, advice ? ". " : "", advice ? advice : "");
    tm_batch_add_problem(arrival->batch, (TmProblem){TM_PROBLEM_LOSS, NULL, event->line, cause});
}

static void report_contradiction(const TmWriter *writer, const Arrival *arrival,
                                 const TmReadyEvent *event) {
    report(writer, arrival, event, "other content at", "; it was kept");
}

/* With another start or ending it is another run under the same id, and the two must not be
 * spliced: the longer one would give the other its outcome. */
static gboolean settle_difference(TmWriter *writer, const Arrival *arrival, guint at,
                                  const TmReadyEvent *event, Policy policy, GError **error) {
    TmOpenRun *run = arrival->run;
    TmEventRow stored = {.id = id_at(run, at)};
    if (!tm_event_rows_load(writer->rows, writer->scratch, &stored, error)) return FALSE;
    if (policy != OVERWRITE) {
        report_contradiction(writer, arrival, event);
        if (!writer->disputed) writer->disputed = g_hash_table_new(NULL, NULL);
        if (stored.type == TM_EVENT_RUN_STARTED || stored.type == TM_EVENT_RUN_FINISHED)
            g_hash_table_add(writer->disputed, GSIZE_TO_POINTER(run->key));
        return TRUE;
    }
    gboolean ends_sooner =
        event->fact.type == TM_EVENT_RUN_FINISHED && stored.type != TM_EVENT_RUN_FINISHED;
    while (ends_sooner && run->known->len > at + 1)
        if (!remove_at(writer, run, run->known->len - 1, error)) return FALSE;
    return remove_at(writer, run, at, error);
}

static gboolean put_event(TmWriter *writer, const Arrival *arrival, const TmReadyEvent *event,
                          Policy policy, GError **error) {
    TmOpenRun *run = arrival->run;
    gboolean found = FALSE, same = FALSE;
    guint at = tm_open_run_find(run, event->fact.sequence, &found);
    if (found) {
        if (!is_stored_at(writer, run, at, event, policy, &same, error) ||
            (!same && !settle_difference(writer, arrival, at, event, policy, error)))
            return FALSE;
        if (same || policy != OVERWRITE) return TRUE;
    } else if (writer->disputed && policy != OVERWRITE &&
               g_hash_table_contains(writer->disputed, GSIZE_TO_POINTER(run->key))) {
        report(writer, arrival, event, "another start or ending, so", " was not added");
        return TRUE;
    }
    TmEventRow row = row_of(event, 0);
    tm_open_run_add(writer->runs, run, at, event, &row.id);
    tm_event_rows_add(writer->rows, &row);
    writer->bytes += sizeof row + row.payload.length + row.text.length;
    arrival->tally->events++;
    arrival->tally->redactions += event->redactions;
    return TRUE;
}

/* A file that holds a whole run is saved again as the run goes on, with new totals and a new
 * ending. If two accounts agree on the work that both have, the one that has come further wins. */
static gboolean compare_accounts(TmWriter *writer, const Arrival *arrival, guint records,
                                 Policy *policy, GError **error) {
    const TmOpenRun *run = arrival->run;
    guint shared = MIN(arrival->count, run->known->len), first_other = shared;
    gboolean all_same = arrival->count == run->known->len;
    for (guint i = 0; i < shared && first_other == shared; i++) {
        gboolean same = FALSE;
        if (!is_stored_at(writer, run, i, &arrival->events[i], *policy, &same, error)) return FALSE;
        all_same &= same;
        if (!same && i > 0) first_other = i;
    }
    *policy = KEEP_STORED;
    if (all_same) return TRUE;
    if (!tm_event_rows_flush(writer->rows, error)) return FALSE;
    g_autoptr(TmQuery) query = tm_query(writer->store, "ingest/extent");
    tm_bind_integer(query, ":run", run->key);
    if (!tm_query_next(query)) return tm_query_finish(query, error);
    TmExtent stored = {tm_column_integer(query, 0), tm_column_integer(query, 1)},
             ours = tm_extent_of(arrival->events, arrival->count);
    gint64 further = ours.work - stored.work;
    /* The last lines of a log add no work, but have its totals and how it ended. */
    if (!further && records && run->records) further = (gint64)records - run->records;
    gboolean under_way = further && (further > 0 ? stored : ours).ending < 2;
    if (!further) further = ours.ending - stored.ending;

    gboolean agree = first_other >= MIN(ours.work, stored.work) ||
                     (under_way && stored.work <= run->known->len &&
                      tm_work_fits(arrival->events, ours.work, run, stored.work));
    if (!further || !agree) {
        *policy = CONTRADICTS;
        report_contradiction(writer, arrival,
                             &arrival->events[first_other < shared ? first_other : 0]);
    } else if (further > 0) {
        *policy = OVERWRITE;
    }
    return TRUE;
}

static guint64 source_of(const TmRunHead *head) {
    return head->origin.key | 1;
}

static gboolean choose_policy(TmWriter *writer, const Arrival *arrival, const TmRunHead *head,
                              Policy *policy, GError **error) {
    const TmOpenRun *run = arrival->run;
    *policy = writer->options->replace ? OVERWRITE : ADD_WHAT_IS_NEW;
    /* What pruning left of a run's events would contradict the whole ones. */
    gboolean comes_pruned = run->pruned_source == source_of(head);
    if (run->is_pruned != comes_pruned || (head->whole && head->rank < run->rank))
        *policy = KEEP_STORED;
    if (*policy != ADD_WHAT_IS_NEW || !head->whole || !run->known->len) return TRUE;
    if (head->rank == run->rank)
        return compare_accounts(writer, arrival, head->records, policy, error);
    *policy = OVERWRITE;
    return TRUE;
}

/* What the store holds of a run beside its events follows the account that wins. */
static gboolean take_over(TmWriter *writer, TmOpenRun *run, const TmRunHead *head, GError **error) {
    const TmJson *overrides = writer->options->replace ? writer->options->overrides : NULL;
    gboolean outranks = head->whole && head->rank != run->rank;
    if (outranks && !run->has_row) {
        TmArena *arena = tm_open_runs_arena(writer->runs);
        run->record.source = head->source;
        run->record.defaults =
            tm_json_overlay(arena, run->record.defaults, tm_json_copy(arena, head->defaults));
    }
    if (head->whole) run->rank = head->rank, run->records = head->records;
    if (!run->has_row || (!outranks && !overrides && !head->records)) return TRUE;
    g_clear_pointer(&run->facts, g_array_unref);
    run->changed = run->needs_derivation = TRUE;
    g_autoptr(TmQuery) query = tm_query(writer->store, "ingest/take_over");
    tm_bind_integer(query, ":run", run->key);
    tm_bind_integer(query, ":rank", run->rank);
    tm_bind_integer(query, ":records", run->records);
    tm_bind_string(query, ":source", outranks ? head->source : NULL);
    tm_bind_json(query, ":defaults", outranks ? head->defaults : NULL);
    tm_bind_json(query, ":overrides", overrides);
    return tm_query_finish(query, error);
}

/* An account that does not replace the stored one's defaults still adds to them: the file of a
 * stream names the case, and that of its log does not. */
static gboolean add_defaults(TmWriter *writer, TmOpenRun *run, const TmJson *defaults,
                             GError **error) {
    if (!tm_json_first(defaults)) return TRUE;
    if (!run->has_row) {
        TmArena *arena = tm_open_runs_arena(writer->runs);
        TmJson *latest = tm_json_new(arena, TM_JSON_OBJECT);
        defaults = tm_json_copy(arena, defaults);
        tm_json_add_node(arena, latest, "stream_end", tm_json_member(defaults, "stream_end"));
        run->record.defaults =
            tm_json_overlay(arena, tm_json_overlay(arena, defaults, run->record.defaults), latest);
        return TRUE;
    }
    g_autoptr(TmQuery) query = tm_query(writer->store, "ingest/add_defaults");
    tm_bind_integer(query, ":run", run->key);
    tm_bind_json(query, ":defaults", defaults);
    if (tm_query_next(query)) {
        g_clear_pointer(&run->facts, g_array_unref);
        run->changed = run->needs_derivation = TRUE;
    }
    return tm_query_finish(query, error);
}

/* A copy changes nothing, but only the name of one may say which attempt the run was. */
static const TmJson *defaults_to_add(TmWriter *writer, const TmOpenRun *run, const TmRunHead *head,
                                     Policy policy) {
    if (head->rank < run->rank || policy == OVERWRITE) return head->defaults;
    tm_arena_reset(writer->scratch);
    TmJson *attempt = tm_json_new(writer->scratch, TM_JSON_OBJECT);
    tm_json_add_node(writer->scratch, attempt, "attempt",
                     tm_json_member(head->defaults, "attempt"));
    return attempt;
}

static gboolean describe_new_run(TmWriter *writer, TmOpenRun *run, const TmRunHead *head,
                                 GError **error) {
    TmArena *arena = tm_open_runs_arena(writer->runs);
    const TmWriteOptions *options = writer->options;
    if (head->exported)
        run->pruned_source = tm_json_member(head->exported, "pruned") ? source_of(head) : 0;
    if (run->has_row || (run->known->len && !head->exported)) return TRUE;
    if (head->exported) {
        tm_portable_read(tm_json_copy(arena, head->exported), arena, &run->record, &run->rank,
                         &run->verdict);
        run->is_pruned = run->record.pruned != NULL;
    }
    if (options->defaults)
        run->record.defaults = tm_json_overlay(arena, run->record.defaults, options->defaults);
    if (options->overrides)
        run->record.overrides = tm_json_overlay(arena, run->record.overrides, options->overrides);
    return !head->exported || tm_portable_add_labels(writer->store, head->exported, error);
}

static gboolean pin_verdict(TmWriter *writer, const TmOpenRun *run, GError **error) {
    g_autoptr(TmQuery) query = tm_query(writer->store, "join/pin");
    tm_bind_integer(query, ":run", run->key);
    tm_bind_string(query, ":batch", writer->options->verdicts_for);
    return tm_query_finish(query, error);
}

static gboolean add_piece(TmWriter *writer, Arrival *arrival, const TmRunHead *head,
                          GError **error) {
    TmOpenRun *run = arrival->run = tm_open_run(writer->runs, head, error);
    Policy policy = KEEP_STORED;
    if (!run || !describe_new_run(writer, run, head, error) ||
        !choose_policy(writer, arrival, head, &policy, error))
        return FALSE;
    if (head->whole && run->known->len &&
        !add_defaults(writer, run, defaults_to_add(writer, run, head, policy), error))
        return FALSE;
    gint64 events_before = arrival->tally->events;
    for (guint i = 0; i < arrival->count; i++) {
        tm_event_rows_expect(writer->rows,
                             arrival->events[MIN(i + EVENTS_AHEAD, arrival->count - 1)].text_hash);
        run->finished |= head->whole || arrival->events[i].fact.type == TM_EVENT_RUN_FINISHED;
        if ((policy == ADD_WHAT_IS_NEW || policy == OVERWRITE) &&
            !put_event(writer, arrival, &arrival->events[i], policy, error))
            return FALSE;
    }
    while (policy == OVERWRITE && head->whole && run->known->len > arrival->count)
        if (!remove_at(writer, run, run->known->len - 1, error)) return FALSE;
    if (policy == OVERWRITE && !take_over(writer, run, head, error)) return FALSE;

    gboolean grew = arrival->tally->events > events_before;
    if (!run->counted) {
        arrival->tally->runs += grew;
        arrival->tally->verdicts +=
            grew && run->verdict && (run->verdict->run_name || run->verdict->judges);
        arrival->tally->known_runs += grew ? -run->counted_as_known : !run->counted_as_known;
        run->counted = grew, run->counted_as_known = TRUE;
    }
    writer->pieces += head->whole;
    return !head->verdict || !writer->options->verdicts_for || pin_verdict(writer, run, error);
}

gboolean tm_writer_add(TmWriter *writer, TmBatch *batch, TmTally *tally, GError **error) {
    if (batch->pieces->len && !begin(writer, error)) return FALSE;
    for (guint i = 0; i < batch->pieces->len; i++) {
        const TmPiece *piece = &g_array_index(batch->pieces, TmPiece, i);
        Arrival arrival = {.batch = batch,
                           .tally = tally,
                           .events = &g_array_index(batch->events, TmReadyEvent, piece->first),
                           .count = piece->count};
        if (!add_piece(writer, &arrival, &piece->head, error)) return FALSE;
    }
    gboolean written = FALSE;
    if (!tm_event_rows_release(writer->rows, &written, error) ||
        !tm_open_runs_release(writer->runs, written, error))
        return FALSE;
    gboolean due = writer->bytes >= COMMIT_AFTER_BYTES || writer->pieces >= COMMIT_AFTER_RUNS ||
                   g_get_monotonic_time() >= writer->began_us + COMMIT_AFTER_US;
    return !due || tm_writer_commit(writer, error);
}

gboolean tm_writer_add_table(TmWriter *writer, const TmTableFile *table, GError **error) {
    if (!begin(writer, error)) return FALSE;
    g_autoptr(TmQuery) query = tm_query(writer->store, "ingest/add_table_file");
    tm_bind_integer(query, ":name", table->name);
    tm_bind_json(query, ":sample", table->sample);
    tm_bind_integer(query, ":content", table->content);
    tm_bind_integer(query, ":lineage", table->lineage);
    return tm_query_finish(query, error);
}
