#include "report/steps.h"

#include "base/error.h"
#include "report/step_words.h"

static const char *kept_column(TmQuery *query, int column, TmArena *arena) {
    return tm_arena_strdup(arena, tm_column_string(query, column));
}

static gboolean load_cause(TmStore *store, gint64 run, TmArena *arena, TmRunCause *cause,
                           GError **error) {
    g_autoptr(TmQuery) query = tm_query(store, "report/run");
    tm_bind_integer(query, ":run", run);
    if (!tm_query_next(query))
        return tm_query_finish(query, error) &&
               tm_fail(error, TM_ERROR_NOT_FOUND, "a run has no summary; run `tracemine reindex`");
    *cause = (TmRunCause){.run_id = kept_column(query, 0, arena),
                          .class = kept_column(query, 1, arena),
                          .second_class = kept_column(query, 2, arena),
                          .evidence = tm_column_json(query, 3, arena),
                          .superseded = tm_column_integer(query, 4) != 0};
    return TRUE;
}

TmStep *tm_steps_find(const TmSteps *steps, gint64 sequence) {
    for (guint i = 0; i < steps->steps->len; i++) {
        TmStep *step = &g_array_index(steps->steps, TmStep, i);
        if (step->sequence == sequence || step->result_sequence == sequence) return step;
    }
    return NULL;
}

static void mark(TmStep *step, TmArena *arena, const char *pattern_id, const char *title) {
    const TmMark **end = &step->marks;
    for (; *end; end = (const TmMark **)&(*end)->next)
        if (g_str_equal((*end)->pattern_id, pattern_id)) return;
    TmMark *added = tm_arena_new0(arena, TmMark, 1);
    *added = (TmMark){.pattern_id = pattern_id, .title = title};
    *end = added;
}

/* Returns where each event's step is in `steps`, plus one, by the event's id. */
static GHashTable *add_step_for_each(GArray *steps, const GArray *events, TmArena *arena) {
    GHashTable *places = g_hash_table_new(NULL, NULL);
    gint64 start_ms = TM_UNKNOWN;
    for (guint i = 0; i < events->len; i++) {
        const TmStoredEvent *stored = &g_array_index(events, TmStoredEvent, i);
        TmEvent *event = tm_arena_new0(arena, TmEvent, 1);
        *event = stored->event;
        if (start_ms == TM_UNKNOWN) start_ms = event->timestamp_ms;
        TmStep step = {.sequence = event->sequence,
                       .result_sequence = event->sequence,
                       .duration_ms = TM_UNKNOWN,
                       .exit_code = TM_UNKNOWN,
                       .event = event};
        if (event->timestamp_ms == TM_UNKNOWN ||
            __builtin_sub_overflow(event->timestamp_ms, start_ms, &step.elapsed_ms))
            step.elapsed_ms = TM_UNKNOWN;
        tm_step_describe(&step, arena);
        g_array_append_val(steps, step);
        g_hash_table_insert(places, GSIZE_TO_POINTER(stored->id), GUINT_TO_POINTER(steps->len));
    }
    return places;
}

static TmStep *step_of(GArray *steps, GHashTable *places, gint64 event_id) {
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, GSIZE_TO_POINTER(event_id)));
    return place ? &g_array_index(steps, TmStep, place - 1) : NULL;
}

/* A result's own step is left without an event. */
static gboolean join_calls(TmStore *store, gint64 run, GArray *steps, GHashTable *places,
                           TmArena *arena, GError **error) {
    g_autoptr(TmQuery) query = tm_query(store, "report/calls");
    tm_bind_integer(query, ":run", run);
    while (tm_query_next(query)) {
        TmStep *call = step_of(steps, places, tm_column_integer(query, 0));
        TmStep *result = step_of(steps, places, tm_column_integer(query, 1));
        if (!call) continue;
        if (result && result != call && result->event)
            tm_step_describe_result(call, g_steal_pointer(&result->event), arena);
        call->failed = tm_column_integer(query, 2) != 0;
        if (call->failed && tm_column_string(query, 3))
            mark(call, arena, kept_column(query, 3, arena), kept_column(query, 4, arena));
    }
    return tm_query_finish(query, error);
}

static gboolean is_answered_start(const TmStep *step, const TmStep *next) {
    TmEventType after = next && next->event ? next->event->type : TM_EVENT_OTHER;
    return step->event->type == TM_EVENT_VERIFICATION_STARTED &&
           (after == TM_EVENT_VERIFICATION_PASSED || after == TM_EVENT_VERIFICATION_FAILED);
}

/* Drops the results that went into their calls, the start of a check that its end follows, and any
 * start of the run but the first: a grading adds one for its rubric. */
static void compact(GArray *steps) {
    guint kept = 0;
    gboolean started = FALSE;
    for (guint i = 0; i < steps->len; i++) {
        TmStep *step = &g_array_index(steps, TmStep, i),
               *next = i + 1 < steps->len ? step + 1 : NULL;
        if (!step->event || (started && step->event->type == TM_EVENT_RUN_STARTED)) continue;
        started |= step->event->type == TM_EVENT_RUN_STARTED;
        if (is_answered_start(step, next))
            next->sequence = step->sequence;
        else
            g_array_index(steps, TmStep, kept++) = *step;
    }
    g_array_set_size(steps, kept);
}

static gboolean add_patterns(TmStore *store, gint64 run, TmSteps *steps, TmArena *arena,
                             GError **error) {
    g_autoptr(TmQuery) query = tm_query(store, "report/hits");
    tm_bind_integer(query, ":run", run);
    while (tm_query_next(query)) {
        TmRunPattern pattern = {.sequence = tm_column_integer(query, 0),
                                .pattern_id = kept_column(query, 1, arena),
                                .kind = kept_column(query, 2, arena),
                                .title = kept_column(query, 3, arena),
                                .times = tm_column_integer(query, 4),
                                .wasted_calls = tm_column_integer(query, 5)};
        g_array_append_val(steps->patterns, pattern);
        TmStep *step = tm_steps_find(steps, pattern.sequence);
        if (step) mark(step, arena, pattern.pattern_id, pattern.title);
    }
    return tm_query_finish(query, error);
}

TmSteps *tm_steps_load(TmStore *store, gint64 run, TmArena *arena, GError **error) {
    g_autoptr(TmSteps) steps = g_new0(TmSteps, 1);
    steps->steps = g_array_new(FALSE, FALSE, sizeof(TmStep));
    steps->patterns = g_array_new(FALSE, FALSE, sizeof(TmRunPattern));
    if (!load_cause(store, run, arena, &steps->cause, error)) return NULL;
    g_autoptr(GArray) events = tm_store_events(store, run, TM_WITH_VERDICTS, arena, error);
    if (!events) return NULL;
    g_autoptr(GHashTable) places = add_step_for_each(steps->steps, events, arena);
    if (!join_calls(store, run, steps->steps, places, arena, error)) return NULL;
    compact(steps->steps);
    if (!add_patterns(store, run, steps, arena, error)) return NULL;
    TM_JSON_EACH (sequence, steps->cause.evidence) {
        TmStep *step = tm_steps_find(steps, tm_json_integer(sequence, NULL));
        if (step) step->is_evidence = TRUE;
    }
    for (guint i = 0; i < steps->steps->len && !steps->diff.data; i++)
        if (tm_step_at(steps, i)->event->type == TM_EVENT_RUN_FINISHED)
            steps->diff = tm_json_text(tm_step_at(steps, i)->event->payload, "diff");
    return g_steal_pointer(&steps);
}

void tm_steps_free(TmSteps *steps) {
    if (!steps) return;
    g_array_unref(steps->steps);
    g_array_unref(steps->patterns);
    g_free(steps);
}
