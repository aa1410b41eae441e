#include "runner/regrade.h"

#include "runner/review.h"

/* A judge that is down would else cost its three attempts for every run of the store. */
enum { MOST_ERRORS_IN_A_ROW = 5 };

typedef struct {
    const TmRegrade *regrade;
    GHashTable *items; /* of the suite, by id */
    GMutex lock;       /* for the rest */
    TmArena *arena;
    guint done, total, errors_in_a_row;
    double cost_usd;
    GError *fault;
} Sitting;

static const TmRubric *rubric_for(const Sitting *sitting, const TmRun *run,
                                  const TmDossier *dossier) {
    const TmRegrade *regrade = sitting->regrade;
    if (regrade->rubric) return regrade->rubric;
    if (!regrade->suite) return tm_rubric_read(dossier->arena, dossier->started);
    const TmCase *eval_case = run->eval_case;
    if (!eval_case->case_id || (!regrade->any_suite && eval_case->suite &&
                                !g_str_equal(eval_case->suite, regrade->suite->name)))
        return NULL;
    const TmItem *item = g_hash_table_lookup(sitting->items, eval_case->case_id);
    return item ? tm_item_rubric(item, dossier->arena) : NULL;
}

static gboolean failed_a_gate(const TmDossier *dossier) {
    for (guint i = 0; i < dossier->events->len; i++) {
        const TmEvent *event = tm_dossier_event(dossier, i);
        if (event->type == TM_EVENT_VERIFICATION_FAILED && tm_event_is_check(event) &&
            !tm_json_member(event->payload, "weight"))
            return TRUE;
    }
    return FALSE;
}

/* A model never overrules the runner's gates, a limit or an outage. */
static const char *reason_to_leave(const TmRun *run, const TmDossier *dossier,
                                   const TmRubric *rubric) {
    gboolean ours = !g_strcmp0(run->cohort->source, "runner");
    gboolean invalid = run->outcome == TM_OUTCOME_INVALID ||
                       tm_json_equals(dossier->finished, "outcome", "invalid");
    if (invalid && !tm_json_true(dossier->finished, "judge_error"))
        return "invalid, and not through the judge";
    if (ours && !dossier->finished) return "never finished";
    if (run->outcome == TM_OUTCOME_FAIL && tm_json_member(dossier->finished, "limit"))
        return "the agent ran into its limit";
    gboolean is_review = rubric && rubric->kind == TM_RUBRIC_REVIEW;
    if (((ours || is_review) && failed_a_gate(dossier)) ||
        (is_review && !ours && run->outcome == TM_OUTCOME_FAIL && !dossier->reviews->count))
        return "a hard gate failed";
    return rubric ? NULL : "no rubric; name the suite, or give --rubric FILE";
}

static gboolean record(const TmRegrade *regrade, const TmDossier *dossier, TmGrading *grading,
                       GError **error) {
    tm_json_add_string(dossier->arena, grading->finished, "outcome",
                       tm_outcome_names[grading->outcome]);
    tm_json_add_real(dossier->arena, grading->finished, "score", grading->score);
    grading->events[grading->event_count] = (TmEvent){
        .timestamp_ms = TM_UNKNOWN, .type = TM_EVENT_RUN_FINISHED, .payload = grading->finished};
    tm_recorder_put_verdict(regrade->panel.recorder, dossier->run_id, TM_BY_REGRADE,
                            grading->events, grading->event_count + 1);
    return tm_recorder_flush(regrade->panel.recorder, error);
}

/* Fills `row`, with texts in the dossier's arena. */
static gboolean grade(const Sitting *sitting, const TmDossier *dossier, TmRegraded *row,
                      double *cost_usd, GError **error) {
    const TmRegrade *regrade = sitting->regrade;
    const TmRubric *rubric = rubric_for(sitting, row->run, dossier);
    row->status = TM_REGRADE_LEFT;
    if ((row->note = reason_to_leave(row->run, dossier, rubric))) return TRUE;
    TmTranscript transcript = tm_transcript_for(dossier, rubric);
    if (!transcript.text) return row->note = "no transcript or diff is stored", TRUE;

    TmGrading grading;
    g_autoptr(GError) fault = NULL;
    tm_grade(&regrade->panel, rubric, transcript.text, dossier->arena, &grading, &fault);
    row->input_tokens = tm_json_integer(grading.finished, "judge_input_tokens");
    row->output_tokens = tm_json_integer(grading.finished, "judge_output_tokens");
    *cost_usd = fmax(tm_json_real(grading.finished, "judge_cost_usd"), 0);
    if (fault) {
        row->status = TM_REGRADE_BROKE;
        row->note = tm_arena_strdup(dossier->arena, fault->message);
        return TRUE;
    }
    TM_JSON_EACH (review, grading.reviews)
        if (transcript.lost_text && tm_json_equals(review, "decision", "fail"))
            row->note = "not met, but stored text was cut and may have held the evidence; "
                        "store runs with --keep full";
    if (row->note) return TRUE;
    if (rubric->kind == TM_RUBRIC_REVIEW && grading.outcome != TM_OUTCOME_FAIL)
        grading.score = tm_json_real(dossier->finished, "score");
    row->status = TM_REGRADED;
    row->verdict = grading.outcome;
    row->score = grading.score;
    row->opinions = tm_opinions_of(grading.reviews, dossier->arena);
    row->note = tm_json_string(grading.finished, "review_reason");
    if (!row->note) row->note = tm_json_string(grading.reviews, "0.summary");
    if (!row->note) row->note = tm_json_string(grading.reviews, "0.findings.0.required_fix");
    return !regrade->records || record(regrade, dossier, &grading, error);
}

static TmDossier *load(const TmStore *shared, gint64 run, GError **error) {
    g_autoptr(TmStore) store = tm_store_open_again(shared, error);
    return store ? tm_dossier_load(store, run, error) : NULL;
}

static void work(void *job, void *data) {
    TmRegraded *row = job;
    Sitting *sitting = data;
    const TmRegrade *regrade = sitting->regrade;
    g_mutex_lock(&sitting->lock);
    gboolean gave_up = sitting->fault || sitting->errors_in_a_row >= MOST_ERRORS_IN_A_ROW;
    g_mutex_unlock(&sitting->lock);
    g_autoptr(GError) error = NULL;
    g_autoptr(TmDossier) dossier = load(regrade->store, row->run->key, &error);
    double cost_usd = 0;
    if (dossier && !gave_up) grade(sitting, dossier, row, &cost_usd, &error);

    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&sitting->lock);
    if (error && !sitting->fault) sitting->fault = g_steal_pointer(&error);
    sitting->cost_usd += cost_usd;
    if (row->status == TM_REGRADED) sitting->errors_in_a_row = 0;
    sitting->errors_in_a_row += row->status == TM_REGRADE_BROKE;
    row->run_id = tm_arena_strdup(sitting->arena, dossier ? dossier->run_id : NULL);
    if (row->note) row->note = tm_redacted(regrade->panel.recorder, sitting->arena, row->note);
    if (row->opinions) row->opinions = tm_json_copy(sitting->arena, row->opinions);
    regrade->progress("judging", ++sitting->done, sitting->total);
}

GArray *tm_regrade(const TmRegrade *regrade, const GPtrArray *runs, TmArena *arena,
                   double *cost_usd, GError **error) {
    g_autoptr(GHashTable) items = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; regrade->suite && i < regrade->suite->items->len; i++) {
        TmItem *item = regrade->suite->items->pdata[i];
        g_hash_table_insert(items, (char *)item->id, item);
    }
    Sitting sitting = {.regrade = regrade, .items = items, .arena = arena, .total = runs->len};
    g_mutex_init(&sitting.lock);
    g_autoptr(GArray) rows = g_array_new(FALSE, TRUE, sizeof(TmRegraded));
    g_array_set_size(rows, runs->len);
    GThreadPool *pool = g_thread_pool_new(work, &sitting, (int)regrade->jobs, FALSE, NULL);
    for (guint i = 0; i < runs->len; i++) {
        TmRegraded *row = &g_array_index(rows, TmRegraded, i);
        *row = (TmRegraded){.run = runs->pdata[i],
                            .status = TM_REGRADE_BROKE,
                            .note = "not asked, since the judge kept failing",
                            .score = NAN,
                            .input_tokens = TM_UNKNOWN,
                            .output_tokens = TM_UNKNOWN};
        g_thread_pool_push(pool, row, NULL);
    }
    g_thread_pool_free(pool, FALSE, TRUE);
    g_mutex_clear(&sitting.lock);
    if (sitting.fault) return g_propagate_error(error, sitting.fault), NULL;
    *cost_usd = sitting.cost_usd;
    return g_steal_pointer(&rows);
}
