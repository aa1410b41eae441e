/* The page's runs, and the timelines of as many as there is room for. */
#include "report/html_data.h"
#include "report/runs.h"
#include "report/steps.h"

/* The characters kept of a step. A small set of runs has room for more. */
enum { FEW_RUNS = 250, SHORT_TEXT = 160, LONG_TEXT = 800, TELLING_TEXT = 2400 };

/* So many timelines in a row that do not fit mean that the page is full. */
enum { MOST_MISFITS = 3 };

/* A passing trial of the same harness and model shows best where a failing one went astray. */
static void find_partners(TmPage *page) {
    const TmRunSet *set = page->morning->input.set;
    const TmRun *first = tm_run_at(set, 0);
    page->partner = tm_arena_new0(page->arena, gint64, set->runs->len);
    g_autoptr(GHashTable) passes = g_hash_table_new(NULL, NULL); /* of this case, by cohort */
    TmRunList rest = tm_run_list(page->arena, set, 0, set->runs->len);
    for (TmTrials trials; tm_next_case(&rest, &trials); g_hash_table_remove_all(passes)) {
        const TmRun **runs = trials.trials.runs, *any = NULL;
        for (guint i = 0; i < trials.trials.count; i++)
            if (runs[i]->outcome == TM_OUTCOME_PASS && runs[i]->tool_calls != TM_UNKNOWN)
                g_hash_table_insert(passes, (void *)runs[i]->cohort, (void *)(any = runs[i]));
        for (guint i = 0; i < trials.trials.count; i++) {
            const TmRun *alike = g_hash_table_lookup(passes, runs[i]->cohort);
            gboolean has_one = any && runs[i]->outcome != TM_OUTCOME_PASS;
            page->partner[runs[i] - first] = has_one ? (alike ? alike : any) - first : TM_UNKNOWN;
        }
    }
}

gboolean tm_page_add_runs(TmPage *page, GError **error) {
    static const TmColumn more[] = {{"side", NULL, TM_STYLE_TEXT, TM_IF_GIVEN},
                                    {"difficulty", NULL, TM_STYLE_TEXT, TM_IF_GIVEN},
                                    {"partner", NULL, TM_STYLE_TEXT, TM_FOR_SCRIPTS}};
    const TmMorningInput *input = &page->morning->input;
    g_autoptr(TmQuery) query = tm_runs_rows_of(input->store, input->set, error);
    if (!query) return FALSE;
    find_partners(page);
    g_autoptr(TmResult) result = tm_result_new();
    TmTable *table = tm_runs_new_table(result);
    for (gsize i = 0; i < G_N_ELEMENTS(more); i++) tm_table_add_column(table, more[i]);
    for (guint i = 0; i < input->set->runs->len; i++) {
        const TmRun *run = tm_run_at(input->set, i);
        if (!tm_runs_add_row(table, input->store, query, run, error)) return FALSE;
        tm_table_put_text(table, "side", page->morning->sides[i]);
        tm_table_put_text(table, "difficulty", run->eval_case->difficulty);
        tm_table_put_integer(table, "partner", page->partner[i]);
    }
    tm_page_add_result(page, "runs", result);
    return TRUE;
}

/* Its start and its end, where a cause is most often found, without harmful codes. */
static const char *excerpt(TmArena *arena, TmText text, gsize characters) {
    g_autoptr(GString) out = g_string_new(NULL);
    text = tm_text_trim(text);
    TmText head = tm_text_head(text, characters / 2), tail = tm_text_tail(text, characters / 2);
    gboolean cut = head.length + tail.length + TM_CUT_MARK_MAX_CHARACTERS < text.length;
    tm_text_append_harmless(out, cut ? head : text, TRUE);
    if (cut) {
        tm_append_cut_mark(out, text.length - head.length - tail.length);
        tm_text_append_harmless(out, tail, TRUE);
    }
    return tm_arena_strdup(arena, out->str);
}

static void add_step(TmArena *arena, TmJson *list, const TmStep *step, gsize characters) {
    gboolean telling = step->failed || step->is_evidence || step->marks ||
                       step->event->type == TM_EVENT_RUN_STARTED;
    if (telling) characters = TELLING_TEXT;
    TmJson *packed = tm_json_add(arena, list, NULL, TM_JSON_OBJECT);
    tm_json_add_integer(arena, packed, "at", step->sequence);
    if (step->result_sequence != step->sequence)
        tm_json_add_integer(arena, packed, "to", step->result_sequence);
    tm_json_add_string(arena, packed, "by", excerpt(arena, tm_text(step->actor), SHORT_TEXT));
    tm_json_add_string(arena, packed, "in", excerpt(arena, step->headline, characters));
    if (step->body.length)
        tm_json_add_string(arena, packed, "out", excerpt(arena, step->body, characters));
    if (step->exit_code) tm_json_add_integer(arena, packed, "exit", step->exit_code);
    if (step->event->type != TM_EVENT_TOOL_REQUESTED)
        tm_json_add_boolean(arena, packed, "prose", TRUE);
    if (step->failed) tm_json_add_boolean(arena, packed, "failed", TRUE);
    if (step->is_evidence) tm_json_add_boolean(arena, packed, "evidence", TRUE);
    TmJson *marks = step->marks ? tm_json_add(arena, packed, "marks", TM_JSON_ARRAY) : NULL;
    for (const TmMark *mark = step->marks; mark; mark = mark->next) {
        TmJson *entry = tm_json_add(arena, marks, NULL, TM_JSON_OBJECT);
        tm_json_add_string(arena, entry, "id", mark->pattern_id);
        tm_json_add_string(arena, entry, "title", mark->title);
    }
}

static gboolean write_timeline(GString *out, const TmMorningInput *input, guint run, TmArena *arena,
                               GError **error) {
    g_autoptr(TmSteps) steps =
        tm_steps_load(input->store, tm_run_at(input->set, run)->key, arena, error);
    if (!steps) return FALSE;
    gsize characters = input->set->runs->len <= FEW_RUNS ? LONG_TEXT : SHORT_TEXT;
    TmJson *list = tm_json_new(arena, TM_JSON_ARRAY);
    for (guint i = 0; i < steps->steps->len; i++)
        add_step(arena, list, tm_step_at(steps, i), characters);
    g_string_append_printf(out, "\n\"%u\":", run);
    tm_page_write_json(out, list);
    return TRUE;
}

static void queue_with_partner(const TmPage *page, GArray *queue, gboolean *queued, gint64 run) {
    for (; run != TM_UNKNOWN && !queued[run]; run = page->partner[run]) {
        guint place = run;
        g_array_append_val(queue, place);
        queued[run] = TRUE;
    }
}

static int largest_fall_first(const void *left, const void *right) {
    double a = (*(const TmPair *const *)left)->delta, b = (*(const TmPair *const *)right)->delta;
    return (a > b) - (a < b);
}

/* One failing trial of B for each case that fell. The pairing has a set of its own. */
static void queue_regressions(const TmPage *page, GArray *queue, gboolean *queued) {
    const TmMorningInput *input = &page->morning->input;
    const TmPairing *pairing = input->comparison->pairing;
    g_autoptr(GPtrArray) fallen = g_ptr_array_new();
    for (guint i = 0; i < pairing->paired; i++)
        if (pairing->pairs[i].kind == TM_PAIR_REGRESSION)
            g_ptr_array_add(fallen, &pairing->pairs[i]);
    g_ptr_array_sort(fallen, largest_fall_first);
    for (guint i = 0; i < fallen->len; i++) {
        const TmRun *const *trial = ((const TmPair *)fallen->pdata[i])->sides[TM_B].trials.runs;
        while ((*trial)->outcome != TM_OUTCOME_FAIL) trial++;
        guint place = 0;
        if (g_array_binary_search(input->set->runs, *trial, tm_compare_run_keys, &place))
            queue_with_partner(page, queue, queued, place);
    }
}

/* The examples, the regressions, B's other runs that did not pass, A's, and the rest. */
static GArray *runs_by_use(const TmPage *page) {
    enum { FAILURES_OF_B, FAILURES, THE_REST, ROUNDS };
    const TmRunSet *set = page->morning->input.set;
    GArray *queue = g_array_new(FALSE, FALSE, sizeof(guint));
    gboolean *queued = tm_arena_new0(page->arena, gboolean, set->runs->len);
    for (guint i = 0; i < page->wanted->len; i++)
        queue_with_partner(page, queue, queued, g_array_index(page->wanted, guint, i));
    if (page->morning->input.comparison) queue_regressions(page, queue, queued);
    for (int round = FAILURES_OF_B; round < ROUNDS; round++)
        for (guint i = 0; i < set->runs->len; i++) {
            gboolean passed = tm_run_at(set, i)->outcome == TM_OUTCOME_PASS;
            gboolean of_a = !g_strcmp0(page->morning->sides[i], "A");
            if (round >= (passed ? THE_REST : of_a ? FAILURES : FAILURES_OF_B))
                queue_with_partner(page, queue, queued, i);
        }
    return queue;
}

gboolean tm_page_write_timelines(const TmPage *page, GString *out, gsize most_bytes, guint *kept,
                                 GError **error) {
    g_autoptr(GArray) queue = runs_by_use(page);
    g_autoptr(TmArena) arena = tm_arena_new();
    gsize end = out->len + most_bytes;
    g_string_append_c(out, '{');
    *kept = 0;
    for (guint i = 0, misfits = 0; i < queue->len && misfits < MOST_MISFITS; i++) {
        gsize before = out->len;
        if (*kept) g_string_append_c(out, ',');
        tm_arena_reset(arena);
        if (!write_timeline(out, &page->morning->input, g_array_index(queue, guint, i), arena,
                            error))
            return FALSE;
        misfits = out->len < end ? 0 : misfits + 1;
        if (misfits)
            g_string_truncate(out, before);
        else
            ++*kept;
    }
    g_string_append_c(out, '}');
    return TRUE;
}
