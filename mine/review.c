#include "mine/review.h"

#include "base/event.h"
#include "mine/population.h"
#include "mine/ranking.h"
#include "mine/run_rows.h"
#include "stats/percentile.h"

static const char GUIDE[] = "guide", POLICY_RULE[] = "policy rule";

void tm_harness_review_clear(TmHarnessReview *review) {
    g_clear_pointer(&review->classes, g_array_unref);
    g_clear_pointer(&review->checks, g_array_unref);
    g_clear_pointer(&review->declared, g_array_unref);
    g_clear_pointer(&review->cases, g_array_unref);
}

static void add_if_known(double *sum, double value) {
    if (!isnan(value) && value != (double)TM_UNKNOWN) *sum = fmax(*sum, 0) + value;
}

/* The greater first, and unknown last. */
static int descending(double a, double b) {
    return (fmax(a, -1) < fmax(b, -1)) - (fmax(a, -1) > fmax(b, -1));
}

static int by_cost(const void *left, const void *right) {
    const TmClassCost *a = left, *b = right;
    int order = descending(a->cost_usd, b->cost_usd);
    if (!order) order = descending(a->tokens, b->tokens);
    return order ? order : descending(a->runs, b->runs);
}

static gboolean add_class_costs(TmStore *store, const TmRunSet *set, TmClassCost *costs,
                                GError **error) {
    g_autofree TmClass *classes = tm_load_classes(store, set, error);
    for (guint i = 0; classes && i < set->runs->len; i++) {
        const TmRun *run = tm_run_at(set, i);
        TmClassCost *cost = &costs[classes[i]];
        cost->runs++;
        add_if_known(&cost->cost_usd, run->cost_usd);
        add_if_known(&cost->tokens, (double)run->input_tokens);
        add_if_known(&cost->tokens, (double)run->output_tokens);
        add_if_known(&cost->duration_ms, (double)run->duration_ms);
    }
    return classes != NULL;
}

typedef struct {
    TmHarnessReview *review;
    TmArena *arena, *scratch;
    GHashTable *check_numbers, *declared_numbers;
    GPtrArray *durations; /* of GArray of double, for each check */
    struct {
        guint run, check;
        gint64 time_ms;
    } started;
} Reader;

static TmDeclared *declared_for(Reader *reader, const char *kind, const char *name) {
    GArray *list = reader->review->declared;
    guint number =
        tm_number_of(reader->declared_numbers, tm_hash(tm_text(name), kind == GUIDE ? 1 : 2));
    if (number == list->len)
        g_array_append_vals(list, &(TmDeclared){kind, tm_arena_strdup(reader->arena, name), 0, 0},
                            1);
    return &g_array_index(list, TmDeclared, number);
}

static void note_declared(Reader *reader, const char *kind, const TmJson *names) {
    TM_JSON_EACH (name, names)
        if (name->type == TM_JSON_STRING)
            declared_for(reader, kind, name->as.string.data)->declared++;
}

static void note_fired(Reader *reader, const char *kind, const char *name) {
    if (name) declared_for(reader, kind, name)->fired++;
}

static void note_check(Reader *reader, TmEventType type, const TmJson *payload, guint run,
                       gint64 time_ms) {
    const char *name = tm_json_as_string(reader->scratch, payload, "check");
    if (!name) name = "(unnamed)";
    GArray *checks = reader->review->checks;
    guint number = tm_number_of(reader->check_numbers, tm_hash(tm_text(name), 0));
    if (number == checks->len) {
        TmCheckUse fresh = {tm_arena_strdup(reader->arena, name), 0, 0, NAN, NAN};
        g_array_append_val(checks, fresh);
        g_ptr_array_add(reader->durations, g_array_new(FALSE, FALSE, sizeof(double)));
    }
    gboolean follows_start = reader->started.run == run && reader->started.check == number &&
                             reader->started.time_ms != TM_UNKNOWN && time_ms != TM_UNKNOWN;
    double duration_ms = tm_json_real(payload, "duration_ms");
    if (isnan(duration_ms) && follows_start)
        duration_ms = (double)time_ms - (double)reader->started.time_ms;
    reader->started.run = run;
    reader->started.check = number;
    reader->started.time_ms = type == TM_EVENT_VERIFICATION_STARTED ? time_ms : TM_UNKNOWN;
    if (type == TM_EVENT_VERIFICATION_STARTED) return;
    TmCheckUse *check = &g_array_index(checks, TmCheckUse, number);
    ++*(type == TM_EVENT_VERIFICATION_PASSED ? &check->passed : &check->failed);
    if (!(duration_ms >= 0)) return;
    add_if_known(&check->total_ms, duration_ms);
    g_array_append_val(reader->durations->pdata[number], duration_ms);
}

static void read_event(TmQuery *row, guint run, void *data) {
    Reader *reader = data;
    tm_arena_reset(reader->scratch);
    TmEventType type = tm_column_integer(row, 1);
    const TmJson *payload = tm_column_json(row, 3, reader->scratch);
    if (type == TM_EVENT_RUN_STARTED) {
        note_declared(reader, GUIDE, tm_json_member(payload, "guides"));
        note_declared(reader, POLICY_RULE, tm_json_member(payload, "policy_rules"));
    } else if (type == TM_EVENT_CONTEXT_LOADED) {
        note_fired(reader, GUIDE, tm_json_string(payload, "name"));
    } else if (type == TM_EVENT_POLICY_DENIED) {
        note_fired(reader, POLICY_RULE, tm_json_string(payload, "rule"));
    } else {
        note_check(reader, type, payload, run, tm_column_integer(row, 2));
    }
}

static int by_time(const void *left, const void *right) {
    const TmCheckUse *a = left, *b = right;
    int order = descending(a->median_ms, b->median_ms);
    return order ? order : tm_compare_names(a->name, b->name);
}

static int by_kind_and_name(const void *left, const void *right) {
    const TmDeclared *a = left, *b = right;
    return a->kind != b->kind ? strcmp(a->kind, b->kind) : tm_compare_names(a->name, b->name);
}

static gboolean read_events(TmStore *store, const TmRunSet *set, Reader *reader, GError **error) {
    reader->started.time_ms = TM_UNKNOWN;
    return tm_read_run_rows(store, "review/own_events", set, read_event, reader, error) &&
           tm_read_run_rows(store, "review/borrowed_events", set, read_event, reader, error);
}

static int by_failures(const void *left, const void *right) {
    const TmCaseRecord *a = left, *b = right;
    int order = descending(a->failed, b->failed);
    return order ? order : tm_compare_cases(a->eval_case, b->eval_case);
}

static void add_cases(const TmRunSet *set, GArray *cases) {
    enum { PASSED = 1 << TM_OUTCOME_PASS, FAILED = 1 << TM_OUTCOME_FAIL };
    g_autofree guint *groups = tm_group_trials(set);
    g_autofree guint8 *seen = g_new0(guint8, set->runs->len + 1);
    for (guint i = 0; i < set->runs->len; i++) {
        const TmRun *run = tm_run_at(set, i);
        TmCaseRecord *record = &g_array_index(cases, TmCaseRecord, run->eval_case->number);
        record->eval_case = run->eval_case;
        if (!tm_run_judged(run)) continue;
        ++*(run->outcome == TM_OUTCOME_PASS ? &record->passed : &record->failed);
        guint8 before = seen[groups[i]], after = seen[groups[i]] |= 1 << run->outcome;
        record->setups += !before;
        record->mixed_setups += after != before && after == (PASSED | FAILED);
    }
}

static void add_samples(const TmRunSet *set, TmArena *arena, TmRunList *samples, gboolean *met) {
    for (guint i = 0; i < set->runs->len; i++) {
        const TmRun *run = tm_run_at(set, i);
        if (!met[run->cohort->number]) samples->runs[samples->count++] = tm_copy_run(arena, run);
        met[run->cohort->number] = TRUE;
    }
}

static void put_in_order(TmHarnessReview *review, const TmClassCost *costs,
                         const GPtrArray *durations) {
    for (TmClass class = 0; class < TM_CLASSES; class ++)
        if (costs[class].runs) g_array_append_val(review->classes, costs[class]);
    for (guint i = 0; i < durations->len; i++) {
        GArray *times = durations->pdata[i];
        g_array_index(review->checks, TmCheckUse, i).median_ms =
            tm_median((double *)(void *)times->data, times->len);
    }
    g_array_sort(review->classes, by_cost);
    g_array_sort(review->checks, by_time);
    g_array_sort(review->declared, by_kind_and_name);
    g_array_sort(review->cases, by_failures);
}

gboolean tm_review_harness(TmStore *store, const TmParts *parts, TmArena *arena,
                           TmHarnessReview *review, GError **error) {
    const TmRunSet *set = parts->set;
    *review = (TmHarnessReview){g_array_new(FALSE, FALSE, sizeof(TmClassCost)),
                                g_array_new(FALSE, FALSE, sizeof(TmCheckUse)),
                                g_array_new(FALSE, FALSE, sizeof(TmDeclared)),
                                g_array_new(FALSE, TRUE, sizeof(TmCaseRecord)),
                                {tm_arena_new0(arena, const TmRun *, set->cohorts->len), 0},
                                parts->run_count};
    g_array_set_size(review->cases, set->case_count);
    TmClassCost costs[TM_CLASSES + 1];
    for (TmClass class = 0; class <= TM_CLASSES; class ++)
        costs[class] = (TmClassCost){class, 0, NAN, NAN, NAN};
    g_autofree gboolean *sampled = g_new0(gboolean, set->cohorts->len + 1);
    g_autoptr(TmArena) scratch = tm_arena_new();
    g_autoptr(GHashTable) checks = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) declared = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) durations = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    Reader reader = {review, arena, scratch, checks, declared, durations, {0}};
    for (guint part = 0; part < parts->count; part++) {
        if (!tm_parts_load(parts, part, error) || !add_class_costs(store, set, costs, error) ||
            !read_events(store, set, &reader, error))
            return FALSE;
        add_cases(set, review->cases);
        add_samples(set, arena, &review->samples, sampled);
    }
    put_in_order(review, costs, durations);
    return TRUE;
}
