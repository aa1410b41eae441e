#include "runner/review.h"

#include "runner/case.h"
#include "runner/judge.h"
#include "runner/question.h"
#include "store/shared_diff.h"

const TmRubric *tm_item_rubric(const TmItem *item, TmArena *arena) {
    if (item->kind == &tm_question_kind) return ((const TmQuestion *)item)->rubric;
    const TmSuiteCase *entry = (const TmSuiteCase *)item;
    return *entry->rubric ? tm_rubric_of_points(arena, entry->rubric, entry->high_risk) : NULL;
}

static gboolean is_reviewed_case(const TmItem *item) {
    return item->kind == &tm_case_kind && *((const TmSuiteCase *)item)->rubric;
}

/* The first of `items` that needs a judge, or NULL. */
static const TmItem *first_judged(const TmModels *models, const GPtrArray *items) {
    for (guint i = 0; i < items->len; i++) {
        const TmItem *item = items->pdata[i];
        if (item->kind == &tm_question_kind || (models->review_share > 0 && is_reviewed_case(item)))
            return item;
    }
    return NULL;
}

static gboolean needs_examiner(const GPtrArray *items) {
    for (guint i = 0; i < items->len; i++) {
        const TmItem *item = items->pdata[i];
        if (item->kind == &tm_question_kind && !((const TmQuestion *)item)->user.replies)
            return TRUE;
    }
    return FALSE;
}

gboolean tm_night_check_models(const TmModels *models, const GPtrArray *items, GError **error) {
    const TmItem *item = first_judged(models, items);
    if (!item) return TRUE;
    g_autofree char *what =
        item->kind == &tm_question_kind
            ? g_strdup_printf("the question %s", item->id)
            : g_strdup_printf("the semanticRubric of %s (unless --review-sample is 0)", item->id);
    return tm_judges_check(models, what, error) &&
           (!needs_examiner(items) || tm_endpoint_check(models->examiner, error));
}

void tm_night_name_models(const TmModels *models, const GPtrArray *items, TmArena *arena,
                          TmJson *setup) {
    if (!first_judged(models, items)) return;
    tm_json_add_string(arena, setup, "judge", tm_judges_name(models, arena));
    if (needs_examiner(items))
        tm_json_add_string(arena, setup, "examiner", models->examiner->model);
    if (models->review_share < 1)
        tm_json_add_real(arena, setup, "review_sample", models->review_share);
}

/* It is stored whole, for `judge` to start from, and as run_started, which no agent can write. */
static void record_rubric(TmTrial *trial, const TmRubric *rubric) {
    TmJson *started = tm_json_new(trial->arena, TM_JSON_OBJECT);
    tm_rubric_write(trial->arena, rubric, started);
    if (rubric->kind == TM_RUBRIC_REVIEW && trial->journal.keep != TM_KEEP_FULL)
        tm_json_add_string(trial->arena, started, "task", trial->item->task);
    TmKeep keep = trial->journal.keep;
    trial->journal.keep = TM_KEEP_FULL;
    tm_journal_put(&trial->journal, TM_EVENT_RUN_STARTED, started);
    trial->journal.keep = keep;
}

/* Read back from the store, the run is redacted exactly as it is there. Only its end is to come. */
static TmDossier *dossier_so_far(TmTrial *trial, GError **error) {
    const TmNight *night = trial->night;
    if (!tm_recorder_flush(night->recorder, error)) return NULL;
    g_autoptr(TmStore) store = tm_store_open_again(night->store, error);
    gint64 run = 0;
    if (!store || !tm_store_find_run(store, trial->journal.run_id, &run, error)) return NULL;
    TmDossier *dossier = tm_dossier_load(store, run, error);
    if (!dossier) return NULL;
    TmJson *finished = tm_json_new(dossier->arena, TM_JSON_OBJECT);
    tm_json_add_string(dossier->arena, finished, "limit", trial->agent.limit);
    tm_json_add_string(dossier->arena, finished, "diff",
                       tm_redacted(night->recorder, dossier->arena, trial->changes->diff));
    dossier->finished = finished;
    return dossier;
}

/* Where the store would keep only the ends of the diff, it gets what the judge was given. */
static void keep_shared_diff(TmTrial *trial, const TmDossier *dossier, TmJson *finished) {
    if (trial->journal.keep == TM_KEEP_FULL) return;
    g_autoptr(GString) diff = g_string_new(NULL);
    tm_append_shared_diff(diff, tm_json_text(dossier->finished, "diff"));
    tm_json_add_string(trial->arena, finished, "diff", tm_arena_strdup(trial->arena, diff->str));
}

gboolean tm_trial_grade(TmTrial *trial, const TmRubric *rubric, GError **error) {
    const TmNight *night = trial->night;
    record_rubric(trial, rubric);
    g_autoptr(TmDossier) dossier = dossier_so_far(trial, error);
    if (!dossier) return FALSE;
    TmGrading grading;
    gboolean graded =
        tm_grade(&(TmPanel){night->models, night->recorder, night->isolation.stop}, rubric,
                 tm_transcript_for(dossier, rubric).text, trial->arena, &grading, error);
    keep_shared_diff(trial, dossier, grading.finished);
    trial->finished = tm_json_overlay(trial->arena, trial->finished, grading.finished);
    if (!graded) return FALSE;
    for (guint i = 0; i < grading.event_count; i++)
        tm_journal_add(&trial->journal, &grading.events[i]);
    trial->outcome = grading.outcome;
    /* A case that passes its review keeps its soft score. */
    if (rubric->kind == TM_RUBRIC_EXAM || grading.outcome == TM_OUTCOME_FAIL)
        trial->score = grading.score;
    return TRUE;
}

/* Steps of the golden ratio spread evenly, so the sample is close to its share even in a small
 * night. It depends on neither harness nor shard: both sides have the same trials reviewed. */
static gboolean is_in_sample(const TmTrial *trial) {
    const GPtrArray *items = trial->night->suite->items;
    guint place = 0, count = 0;
    for (guint i = 0; i < items->len; i++) {
        const TmItem *item = items->pdata[i];
        if (item == trial->item) place = count;
        count += is_reviewed_case(item);
    }
    guint64 step = (guint64)(trial->number - 1) * count + place;
    guint64 point = tm_hash(tm_text(trial->night->batch), 0) + step * 0x9E3779B97F4A7C15U;
    return ldexp((double)(point >> 11), -53) < trial->night->models->review_share;
}

gboolean tm_trial_review(TmTrial *trial, const char *const *points, gboolean high_risk,
                         GError **error) {
    const TmRubric *rubric = tm_rubric_of_points(trial->arena, points, high_risk);
    if (high_risk ? trial->night->models->review_share > 0 : is_in_sample(trial))
        return tm_trial_grade(trial, rubric, error);
    record_rubric(trial, rubric);
    if (!high_risk) return TRUE;
    trial->outcome = TM_OUTCOME_UNJUDGED;
    tm_hold_for_review(trial->arena, trial->finished, TM_HIGH_RISK);
    return TRUE;
}
