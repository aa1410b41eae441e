#include "runner/judge.h"

#include "base/error.h"
#include "model/schema.h"
#include "runner/judge_reply.h"

#define BEST_SCORE 5.0

const char *tm_redacted(TmRecorder *recorder, TmArena *arena, const char *text) {
    g_autoptr(GString) clean = g_string_new(NULL);
    tm_recorder_redact(recorder, tm_text(text), clean);
    return tm_arena_strdup(arena, clean->str);
}

void tm_add_usage(TmArena *arena, TmJson *payload, const char *role, TmModelUsage usage) {
    tm_json_add_integer(arena, payload, tm_arena_printf(arena, "%s_input_tokens", role),
                        usage.input_tokens);
    tm_json_add_integer(arena, payload, tm_arena_printf(arena, "%s_output_tokens", role),
                        usage.output_tokens);
    if (usage.input_tokens != TM_UNKNOWN)
        tm_json_add_real(arena, payload, tm_arena_printf(arena, "%s_cost_usd", role),
                         usage.cost_usd);
}

TmTranscript tm_transcript_for(const TmDossier *dossier, const TmRubric *rubric) {
    return rubric->kind == TM_RUBRIC_EXAM ? tm_transcript_of_talk(dossier)
                                          : tm_transcript_of_changes(dossier);
}

gboolean tm_judges_check(const TmModels *models, const char *what, GError **error) {
    if (!models->judge_count)
        return tm_fail(error, TM_ERROR_USAGE,
                       "%s needs a judge, and none is set. Give --judge-url URL and --judge-model "
                       "NAME, or set models.judge in tracemine.yaml",
                       what);
    for (guint i = 0; i < models->judge_count; i++)
        if (!tm_endpoint_check(models->judges[i], error)) return FALSE;
    return TRUE;
}

const char *tm_judges_name(const TmModels *models, TmArena *arena) {
    const char *first = models->judges[0]->model;
    if (models->judge_count == 1) return first;
    return tm_arena_printf(arena, "%s + %s", first, models->judges[1]->model);
}

static const TmJson *schema_for(const TmJson *prompt, const TmRubric *rubric, TmArena *arena) {
    TmJson *schema = tm_json_copy(arena, tm_json_member(prompt, "schema"));
    TmJson *criteria = (TmJson *)tm_json_get(schema, "properties.criteria.properties");
    for (guint i = 0; criteria && rubric->criteria[i]; i++)
        tm_json_add_node(arena, criteria, tm_criterion_id(arena, i),
                         tm_json_copy(arena, tm_json_member(prompt, "criterion")));
    tm_schema_close(arena, schema);
    return schema;
}

static const char *write_request(const TmPanel *panel, const TmBriefing *briefing) {
    const TmRubric *rubric = briefing->rubric;
    gboolean is_exam = rubric->kind == TM_RUBRIC_EXAM;
    g_autoptr(GString) terms = g_string_new(NULL);
    g_string_append_printf(terms, "<rubric>\n%s\n</rubric>\n", rubric->text);
    if (is_exam) g_string_append(terms, "\nThe hard criteria to decide:\n");
    for (guint i = 0; is_exam && rubric->criteria[i]; i++)
        g_string_append_printf(terms, "%s: %s\n", tm_criterion_id(briefing->arena, i),
                               rubric->criteria[i]);
    const char *tag = is_exam ? "transcript" : "submission";
    return tm_arena_printf(briefing->arena, "%s\n<%s>\n%s</%s>\n\nNow give your own verdict.",
                           tm_redacted(panel->recorder, briefing->arena, terms->str), tag,
                           briefing->transcript, tag);
}

typedef struct {
    const TmBriefing *briefing;
    TmJson *review;
} Seat;

static gboolean accept_review(void *data, TmText words, GError **error) {
    Seat *seat = data;
    return (seat->review = tm_read_review(seat->briefing, words, error)) != NULL;
}

static gboolean ask_judges(const TmPanel *panel, TmBriefing *briefing, TmGrading *grading,
                           GError **error) {
    TmArena *arena = briefing->arena;
    gboolean is_exam = briefing->rubric->kind == TM_RUBRIC_EXAM, answered = TRUE;
    g_autoptr(TmConfig) prompt =
        tm_config_builtin(is_exam ? "runner/prompts/exam.yaml" : "runner/prompts/review.yaml");
    briefing->schema = schema_for(prompt->root, briefing->rubric, arena);
    Seat seat = {briefing, NULL};
    TmChat chat = {tm_json_string(prompt->root, "instructions"),
                   write_request(panel, briefing),
                   is_exam ? "verdict" : "review",
                   briefing->schema,
                   accept_review,
                   &seat};
    TmModelUsage usage = TM_NO_USAGE;
    for (guint i = 0; i < panel->models->judge_count; i++) {
        const TmEndpoint *judge = panel->models->judges[i];
        if (!(answered = tm_chat(judge, &chat, arena, panel->stop, &usage, error))) break;
        gboolean namesake = i && g_str_equal(judge->model, panel->models->judges[0]->model);
        tm_json_add_string(arena, seat.review, "judge",
                           namesake ? tm_arena_printf(arena, "%s (2)", judge->model)
                                    : judge->model);
        if (i) tm_json_add_boolean(arena, seat.review, "second_opinion", TRUE);
        tm_json_link(grading->reviews, seat.review);
    }
    tm_add_usage(arena, grading->finished, "judge", usage);
    return answered;
}

/* A run has one set of scores, so two judges share their means and keep their own beside them. */
static void share_scores(TmArena *arena, TmJson *reviews) {
    TmJson *means = tm_json_new(arena, TM_JSON_OBJECT);
    TM_JSON_EACH (score, tm_json_get(reviews, "0.scores")) {
        double sum = 0;
        TM_JSON_EACH (review, reviews)
            sum += tm_json_real(tm_json_get(review, "scores"), score->key);
        tm_json_add_real(arena, means, score->key, sum / reviews->count);
    }
    TM_JSON_EACH (review, reviews) {
        TmJson *scores = (TmJson *)tm_json_member(review, "scores");
        tm_json_add_node(arena, (TmJson *)review, "own_scores", scores);
        scores->as = means->as;
    }
}

void tm_hold_for_review(TmArena *arena, TmJson *finished, const char *reason) {
    tm_json_add_boolean(arena, finished, "needs_review", TRUE);
    tm_json_add_string(arena, finished, "review_reason", reason);
}

static const char *reason_to_wait(const TmPanel *panel, const TmRubric *rubric,
                                  const TmJson *reviews) {
    const char *first = tm_json_string(reviews, "0.decision");
    TM_JSON_EACH (review, reviews)
        if (!tm_json_equals(review, "decision", first)) return "the judges disagree";
    TM_JSON_EACH (review, reviews)
        if (tm_json_real(review, "confidence") < panel->models->least_confidence)
            return "the judge's confidence is low";
    return rubric->high_risk ? TM_HIGH_RISK : NULL;
}

static void add_event(TmGrading *grading, TmEventType type, const TmJson *payload) {
    grading->events[grading->event_count++] =
        (TmEvent){.timestamp_ms = TM_UNKNOWN, .type = type, .payload = payload};
}

/* Its output is the same in every run that misses it, so that `mine` counts them together. */
static void add_criterion(TmGrading *grading, guint index, const char *text, const char *judges,
                          TmArena *arena) {
    const char *path = tm_arena_printf(arena, "criteria.%u.result", index);
    gboolean met = TRUE;
    TM_JSON_EACH (review, grading->reviews) met &= tm_json_equals(review, path, "pass");
    TmJson *check = tm_json_new(arena, TM_JSON_OBJECT);
    tm_json_add_string(arena, check, "check", text);
    tm_json_add_string(arena, check, "judge", judges);
    tm_json_add_string(arena, check, "output",
                       tm_arena_printf(arena, "Criterion %s: %s", met ? "met" : "not met", text));
    add_event(grading, met ? TM_EVENT_VERIFICATION_PASSED : TM_EVENT_VERIFICATION_FAILED, check);
}

gboolean tm_grade(const TmPanel *panel, const TmRubric *rubric, const char *transcript,
                  TmArena *arena, TmGrading *grading, GError **error) {
    guint criteria = rubric->kind == TM_RUBRIC_EXAM ? g_strv_length((char **)rubric->criteria) : 0;
    *grading = (TmGrading){.events = tm_arena_new0(arena, TmEvent, criteria + TM_MAX_JUDGES + 1),
                           .reviews = tm_json_new(arena, TM_JSON_ARRAY),
                           .finished = tm_json_new(arena, TM_JSON_OBJECT)};
    TmBriefing briefing = {rubric, NULL, tm_redacted(panel->recorder, arena, transcript), arena};
    g_autoptr(GError) fault = NULL;
    if (!ask_judges(panel, &briefing, grading, &fault)) {
        if (g_cancellable_is_cancelled(panel->stop))
            return tm_fail(error, TM_ERROR_IO, "the night was stopped before the judge answered");
        tm_json_add_boolean(arena, grading->finished, "judge_error", TRUE);
        return tm_fail(error, TM_ERROR_IO, "the judge gave no usable verdict: %s", fault->message);
    }
    if (criteria && grading->reviews->count > 1) share_scores(arena, grading->reviews);
    for (guint i = 0; i < criteria; i++)
        add_criterion(grading, i, rubric->criteria[i], tm_judges_name(panel->models, arena), arena);
    TM_JSON_EACH (review, grading->reviews) add_event(grading, TM_EVENT_SEMANTIC_REVIEWED, review);

    const char *waits = reason_to_wait(panel, rubric, grading->reviews);
    gboolean passed = tm_json_equals(grading->reviews, "0.decision", "pass");
    grading->outcome = waits ? TM_OUTCOME_UNJUDGED : passed ? TM_OUTCOME_PASS : TM_OUTCOME_FAIL;
    grading->score = tm_json_real(grading->reviews, "0.scores.overall") / BEST_SCORE;
    if (waits) tm_hold_for_review(arena, grading->finished, waits);
    return TRUE;
}
