#include "ingest/batch.h"

enum { FULL_BATCH_BYTES = 1 << 20 };

TmBatch *tm_batch_new(void) {
    TmBatch *batch = g_new(TmBatch, 1);
    *batch = (TmBatch){.arena = tm_arena_new(),
                       .events = g_array_new(FALSE, FALSE, sizeof(TmReadyEvent)),
                       .pieces = g_array_new(FALSE, FALSE, sizeof(TmPiece)),
                       .problems = g_array_new(FALSE, FALSE, sizeof(TmProblem))};
    return batch;
}

void tm_batch_free(TmBatch *batch) {
    if (!batch) return;
    tm_arena_free(batch->arena);
    g_array_unref(batch->events);
    g_array_unref(batch->pieces);
    g_array_unref(batch->problems);
    g_free(batch);
}

void tm_batch_clear(TmBatch *batch) {
    tm_arena_reset(batch->arena);
    g_array_set_size(batch->events, 0);
    g_array_set_size(batch->pieces, 0);
    g_array_set_size(batch->problems, 0);
}

gsize tm_batch_bytes(const TmBatch *batch) {
    return tm_arena_used(batch->arena) + batch->events->len * sizeof(TmReadyEvent) +
           batch->pieces->len * sizeof(TmPiece) + batch->problems->len * sizeof(TmProblem);
}

void tm_batch_add_problem(TmBatch *batch, TmProblem problem) {
    problem.path = tm_arena_strdup(batch->arena, problem.path);
    problem.cause = tm_arena_strdup(batch->arena, problem.cause);
    g_array_append_val(batch->problems, problem);
}

/* Where the events start that no piece has yet. */
static guint first_open_event(const TmBatch *batch) {
    if (!batch->pieces->len) return 0;
    const TmPiece *last = &g_array_index(batch->pieces, TmPiece, batch->pieces->len - 1);
    return last->first + last->count;
}

static TmText kept(TmArena *arena, TmText text) {
    return text.data ? tm_text_of(tm_arena_copy(arena, text.data, text.length), text.length) : text;
}

static void take_event(TmSink *sink, const TmEvent *event, gint64 line) {
    TmPreparer *preparer = (TmPreparer *)sink;
    TmArena *arena = preparer->batch->arena;
    TmCleanEvent clean;
    tm_clean_event(preparer->cleaner, event, preparer->keep, &clean);
    TmText text;
    tm_split_event(&clean.event, g_string_truncate(preparer->payload, 0), &text);
    TmReadyEvent ready = {.payload = kept(arena, tm_text_in(preparer->payload)),
                          .text = kept(arena, text),
                          .other_type = tm_arena_strdup(arena, clean.event.other_type),
                          .text_hash = text.data ? tm_hash(text, 0) : 0,
                          .digest = clean.digest,
                          .redactions = clean.redactions,
                          .line = line};
    tm_fact_of(preparer->rules, &clean.event, clean.shows_failure, arena, &ready.fact);
    g_array_append_val(preparer->batch->events, ready);
}

static TmRunHead clean_head(TmCleaner *cleaner, const TmRunHead *head, TmArena *arena) {
    TmRunHead clean = *head;
    clean.run_id = tm_arena_strdup(arena, tm_clean_id(cleaner, head->run_id));
    clean.origin.name = tm_arena_strdup(arena, tm_clean_string(cleaner, head->origin.name));
    clean.defaults = tm_json_copy(arena, tm_clean_json(cleaner, head->defaults));
    clean.exported = tm_json_copy(arena, tm_clean_json(cleaner, head->exported));
    if (!head->verdict) return clean;
    TmVerdictHead *verdict = tm_arena_alloc(arena, sizeof *verdict);
    *verdict = *head->verdict;
    verdict->form = tm_arena_strdup(arena, verdict->form);
    verdict->basis = tm_arena_strdup(arena, verdict->basis);
    verdict->run_name = tm_arena_strdup(arena, tm_clean_string(cleaner, verdict->run_name));
    verdict->judges = tm_arena_strdup(arena, tm_clean_id(cleaner, verdict->judges));
    clean.verdict = verdict;
    return clean;
}

static void hand_over_if_full(TmPreparer *preparer) {
    const TmBatch *batch = preparer->batch;
    if (preparer->hand_over && tm_batch_bytes(batch) >= FULL_BATCH_BYTES &&
        first_open_event(batch) == batch->events->len)
        preparer->hand_over(preparer);
}

static void close_run(TmSink *sink, const TmRunHead *head) {
    TmPreparer *preparer = (TmPreparer *)sink;
    TmBatch *batch = preparer->batch;
    guint first = first_open_event(batch), count = batch->events->len - first;
    if (!head || !count) {
        g_array_set_size(batch->events, first);
        return;
    }
    if (head->whole) {
        /* run_started comes last from a reader, which only then knows all the labels. */
        TmReadyEvent *events = &g_array_index(batch->events, TmReadyEvent, first);
        TmReadyEvent opening = events[count - 1];
        memmove(events + 1, events, (count - 1) * sizeof *events);
        events[0] = opening;
    }
    TmPiece piece = {clean_head(preparer->cleaner, head, batch->arena), first, count};
    g_array_append_val(batch->pieces, piece);
    hand_over_if_full(preparer);
}

static void take_problem(TmSink *sink, TmProblemLevel level, const char *path, gint64 line,
                         const char *cause) {
    TmPreparer *preparer = (TmPreparer *)sink;
    tm_batch_add_problem(preparer->batch, (TmProblem){level, path, line, cause});
    hand_over_if_full(preparer);
}

void tm_preparer_init(TmPreparer *preparer, const TmSecretRules *secrets, const TmRules *rules) {
    *preparer = (TmPreparer){.sink = {take_event, close_run, take_problem},
                             .batch = tm_batch_new(),
                             .cleaner = tm_cleaner_new(secrets, rules),
                             .rules = rules,
                             .payload = g_string_new(NULL)};
}

void tm_preparer_clear(TmPreparer *preparer) {
    g_clear_pointer(&preparer->batch, tm_batch_free);
    g_clear_pointer(&preparer->cleaner, tm_cleaner_free);
    if (preparer->payload) g_string_free(g_steal_pointer(&preparer->payload), TRUE);
}
